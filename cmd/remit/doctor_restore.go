package main

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remit/remit/doctor"
)

func newDoctorRestoreCommand(a *app) *cobra.Command {
	var yes bool
	var keep string
	command := &cobra.Command{
		Use:   "restore [ID]",
		Short: "List the backups, put one back, or prune them",
		Long: `Without --yes, restore lists the backups, says what it would do, and changes nothing.

With --yes it undoes the newest --fix, --repair or resolve that is not undone yet, or puts back the
backup with that ID. It first keeps the present state as a backup. Stop the Gateway first.`,
		Example: "  remit doctor restore --yes\n  remit doctor restore --prune 30d --yes",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			options := doctor.Options{StateDir: a.stateDir, Profile: a.profile}
			if command.Flags().Changed("prune") {
				if len(args) > 0 {
					return errors.New("--prune takes no backup ID")
				}
				return withStopHint(prune(command.Context(), a, options, keep, yes))
			}
			restore := doctor.PlanRestore
			if yes {
				restore = doctor.Restore
			}
			result, err := restore(command.Context(), options, strings.Join(args, ""))
			if err != nil {
				if !yes && !a.json {
					printBackups(a.stdout, result.Backups)
				}
				return withStopHint(err)
			}
			return a.print(result, func(w io.Writer) { printRestoration(w, result) })
		},
	}
	command.Flags().BoolVar(&yes, "yes", false, "restore or prune, rather than say what would happen")
	command.Flags().StringVar(&keep, "prune", "", "delete the backups beyond this `limit`: a count (5) or an age (30d, 12h)")
	return command
}
