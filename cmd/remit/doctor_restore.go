package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/docker/go-units"
	"github.com/spf13/cobra"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/migrate"
)

// workShown is how many newer records the text lists. The JSON has them all.
const workShown = 20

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
	command.Flags().BoolVar(&yes, "yes", false, "do it")
	command.Flags().StringVar(&keep, "prune", "", "delete all backups but those to `KEEP`: a count (5) or an age (30d, 12h)")
	return command
}

func withStopHint(err error) error {
	if errors.Is(err, migrate.ErrInUse) {
		return fmt.Errorf("%w\nStop it (a Gateway: openclaw gateway stop), then run this again", err)
	}
	return err
}

func parseRetention(text string) (doctor.Retention, error) {
	if count, err := strconv.Atoi(text); err == nil {
		return doctor.Retention{Count: count}, nil
	}
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil {
		return doctor.Retention{Age: time.Duration(days) * 24 * time.Hour}, nil
	}
	age, err := time.ParseDuration(text)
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
	verb := "With --yes, this deletes"
	if yes {
		verb = "Deleted"
		result.Surplus, err = doctor.Prune(ctx, options, keep)
	} else {
		result.Surplus, err = doctor.PlanPrune(options, keep)
	}
	if err != nil {
		return err
	}
	return a.print(result, func(w io.Writer) {
		printBackups(w, result.Surplus)
		fmt.Fprintf(w, "%s %s.\n", verb, term.Count(len(result.Surplus), "backup"))
	})
}

func printBackups(w io.Writer, backups []doctor.Backup) {
	var rows [][]string
	for _, b := range backups {
		var note string
		switch {
		case b.Problem != "":
			note = "unusable: " + b.Problem
		case b.Undone:
			note = "undone"
		case b.Restored != "":
			note = "put back " + b.Restored
		case b.Action == "restore":
			note = "did not finish"
		}
		rows = append(rows, []string{term.Clean(b.ID), term.Clean(b.Action), units.HumanSize(float64(b.Size)), term.Clean(note)})
	}
	if len(rows) > 0 {
		term.Table(w, "", []string{"BACKUP", "TAKEN BEFORE", "SIZE", ""}, rows)
		fmt.Fprintln(w)
	}
}

func printRestoration(w io.Writer, r doctor.Restoration) {
	id, done := term.Clean(r.Backup), r.Kept != ""
	if done {
		fmt.Fprintln(w, term.Good("Restored"), id)
	} else {
		printBackups(w, r.Backups)
		if id == "" {
			fmt.Fprintln(w, "Nothing to undo.")
			return
		}
		fmt.Fprintln(w, term.Bold("Plan"), "for", id+", whose checksums match")
	}
	var rows [][]string
	for _, file := range r.Files {
		what := map[string]string{"rewind": "rewind the tables that remit changed", "bring_back": "bring back", "set_aside": "set aside"}[file.Action]
		if file.Aside != "" {
			what += " as " + file.Aside
		}
		rows = append(rows, []string{file.File, what})
	}
	term.Table(w, "  ", nil, rows)
	printNewerWork(w, r.NewerWork)
	if !done {
		fmt.Fprintf(w, "\nNothing has been changed. %s remit doctor restore %s --yes\n", term.Bold("Next:"), id)
		return
	}
	fmt.Fprintf(w, "\nThe state that this replaced is a backup too, and holds secrets. To return to it:\n  remit doctor restore %s --yes\n", r.Kept)
	for _, b := range r.Backups {
		if b.Action != "restore" && !b.Undone {
			fmt.Fprintf(w, "Another restore --yes goes further back, and undoes the %s %s.\n", term.Clean(b.Action), term.Clean(b.ID))
			return
		}
	}
	fmt.Fprintln(w, "Every run is undone, so another restore --yes changes nothing.")
}

func printNewerWork(w io.Writer, work []doctor.Work) {
	if len(work) == 0 {
		fmt.Fprintln(w, "\nNo newer work was found, going by each record's time of update.")
		return
	}
	var rows [][]string
	for _, record := range work[:min(len(work), workShown)] {
		rows = append(rows, []string{record.Kind, term.Clean(record.ID), record.Change, term.Cut(term.Clean(record.Title), 48)})
	}
	fmt.Fprintf(w, "\n%s that this undoes: %s\n", term.Warn("Newer work"), term.Count(len(work), "record"))
	term.Table(w, "  ", nil, rows)
	if more := len(work) - workShown; more > 0 {
		fmt.Fprintf(w, "  and %d more, which --json lists\n", more)
	}
}
