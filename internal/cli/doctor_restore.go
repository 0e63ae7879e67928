package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/render"
)

func newDoctorRestoreCommand(a *app) *cobra.Command {
	var yes bool
	var keep string
	command := &cobra.Command{
		Use:   "restore [ID]",
		Short: "List the backups, put one back, or prune them",
		Long: `Without --yes, restore lists the backups, says what it would do, and changes nothing.

With --yes it undoes the newest --fix, --repair, resolve or workboard narrow that is not undone yet,
or puts back the backup with that ID. It first keeps the present state as a backup. Stop the Gateway first.`,
		Example: "  remit doctor restore --yes\n  remit doctor restore --prune 30d --yes",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			options := doctor.Options{StateDir: a.stateDir, Profile: a.profile}
			if command.Flags().Changed("prune") {
				if len(args) > 0 {
					return errors.New("--prune takes no backup ID")
				}
				return a.withStopHint(prune(command.Context(), a, options, keep, yes))
			}
			restore := doctor.PlanRestore
			if yes {
				restore = doctor.Restore
			}
			result, err := restore(command.Context(), options, strings.Join(args, ""))
			if err != nil {
				if !yes && !a.json {
					render.Backups(a.stdout, result.Backups)
				}
				return a.withStopHint(err)
			}
			return a.print(result, func(w io.Writer) { render.Restoration(w, a.shell(), result) })
		},
	}
	command.Flags().BoolVar(&yes, "yes", false, "restore or prune, rather than say what would happen")
	command.Flags().StringVar(
		&keep, "prune", "", "delete the backups beyond this `limit`: a count (5) or an age (30d, 12h)",
	)
	return command
}

func parseRetention(text string) (doctor.Retention, error) {
	if count, err := strconv.Atoi(text); err == nil {
		return doctor.Retention{Count: count}, nil
	}
	age, err := param.ParseAge(text)
	if err != nil {
		err = fmt.Errorf("--prune wants a count (5) or an age (30d, 12h) to keep, not %q", text)
	}
	return doctor.Retention{Age: age}, err
}

func prune(ctx context.Context, a *app, options doctor.Options, text string, yes bool) error {
	keep, err := parseRetention(text)
	if err != nil {
		return err
	}
	result := struct {
		Surplus []doctor.Backup `json:"surplus"`
		Deleted bool            `json:"deleted"`
	}{Deleted: yes}
	if yes {
		result.Surplus, err = doctor.Prune(ctx, options, keep)
	} else {
		result.Surplus, err = doctor.PlanPrune(options, keep)
	}
	if err != nil {
		return err
	}
	return a.print(result, func(w io.Writer) { render.Pruned(w, result.Surplus, yes) })
}
