package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/migrate"
)

func newDoctorCommand(a *app) *cobra.Command {
	var fix bool
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Show, or do, the migration of legacy cards, flows and tasks",
		Long: `Without --fix, doctor shows the plan and changes nothing. It exits 1 if there is work.

With --fix it backs up, writes, reads back, and only then retires the legacy records.
A record that cannot be migrated is held and stops nothing else. Stop the Gateway first.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			examine := doctor.Check
			if fix {
				examine = doctor.Fix
			}
			report, err := examine(command.Context(), doctor.Options{StateDir: a.stateDir, Profile: a.profile})
			if errors.Is(err, migrate.ErrInUse) {
				return fmt.Errorf("%w\nStop it (a Gateway: openclaw gateway stop), then run this again", err)
			}
			if err != nil {
				return err
			}
			a.note(report.Notes...)
			if err := a.print(report, func(w io.Writer) { printDoctor(w, report) }); err != nil {
				return err
			}
			return doctorOutcome(report, fix)
		},
	}
	command.Flags().BoolVar(&fix, "fix", false, "back up, then migrate")
	return command
}

func doctorOutcome(report doctor.Report, fix bool) error {
	var unused []error
	for _, problem := range report.Migration.Problems {
		unused = append(unused, fmt.Errorf("could not use %s: %s", problem.File, problem.Message))
	}
	switch {
	case fix && len(unused) > 0:
		return errors.Join(unused...)
	case !report.OK():
		return errFindings
	}
	return nil
}
