package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/internal/upgrade"
	"github.com/remit/remit/migrate"
	"github.com/remit/remit/policy"
)

func newDoctorCommand(a *app) *cobra.Command {
	var fix bool
	var repairs []string
	var target string
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Migrate legacy cards, flows and tasks, and find and repair damage",
		Long: `Without --fix, doctor shows the plan and any damage, and changes nothing. It exits 1 if there
is work, or damage that stops OpenClaw. It also lists the errors of remit tasks audit.

With --fix it backs up, writes, reads back, and only then retires the legacy records.
A record that cannot be migrated is held and stops nothing else. Stop the Gateway first.

With --repair it backs up, then mends the damage that a finding names by its code.
With --target it also says whether that OpenClaw release can open the state, and what it
would refuse, deny or replace.`,
		Example: `  remit doctor                          the plan
  remit doctor --fix                    migrate
  remit doctor --target 2026.9.6        what happens if I upgrade?
  remit doctor --repair claim.no_owner  mend one kind of damage`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("target") {
				rehearsal, err := upgrade.Rehearse(command.Context(), a.location(), target)
				if err != nil {
					return err
				}
				return a.report(rehearsal, !rehearsal.Smooth(), func(w io.Writer) { render.Rehearsal(w, a.shell(), rehearsal) })
			}
			examine := doctor.Check
			if fix {
				collectLazily() // a migration streams, so a late first collection would only raise its peak
				examine = doctor.Fix
			} else if command.Flags().Changed("repair") {
				examine = func(ctx context.Context, options doctor.Options) (doctor.Report, error) {
					return doctor.Repair(ctx, options, repairs...)
				}
			}
			options := doctor.Options{StateDir: a.stateDir, Profile: a.profile}
			if term.Attached(os.Stderr) {
				options.Progress = func(p migrate.Progress) { render.Progress(a.stderr, p) }
			}
			report, err := examine(command.Context(), options)
			if options.Progress != nil {
				options.Progress(migrate.Progress{})
			}
			if err != nil {
				return a.withStopHint(err)
			}
			a.note(report.Notes...)
			if err := a.print(report, func(w io.Writer) { render.Doctor(w, a.shell(), report) }); err != nil {
				return err
			}
			return doctorOutcome(report, fix)
		},
	}
	command.Flags().BoolVar(&fix, "fix", false, "back up, then migrate")
	command.Flags().StringSliceVar(
		&repairs, "repair", nil, "back up, then mend the finding with this `code` (repeat it, or join codes with commas)",
	)
	command.Flags().StringVar(&target, "target", "", "rehearse a move to this OpenClaw `version`")
	command.MarkFlagsMutuallyExclusive("fix", "repair", "target")
	command.AddCommand(newDoctorRestoreCommand(a), newDoctorHeldCommand(a), newDoctorResolveCommand(a))
	return command
}

func doctorOutcome(report doctor.Report, fix bool) error {
	var unused []error
	for _, problem := range report.Migration.Problems {
		unused = append(unused, fmt.Errorf("could not use %s: %s", problem.File, problem.Message))
	}
	if fix { // what only --repair mends, or the task audit finds, is no work that --fix took on
		report.Findings = slices.DeleteFunc(slices.Clone(report.Findings), func(f policy.Finding) bool {
			return slices.Contains(doctor.RepairCodes(), f.Code) || strings.HasPrefix(f.Code, "tasks.")
		})
	}
	switch {
	case report.Repair != nil: // all that was named is mended, or Repair would have failed
		return nil
	case fix && len(unused) > 0:
		return errors.Join(unused...)
	case !report.OK():
		return errFindings
	}
	return nil
}

func (a *app) withStopHint(err error) error {
	if errors.Is(err, migrate.ErrInUse) {
		return fmt.Errorf("%w\nStop it (a Gateway: %s), then run this again", err, a.shell().OpenClaw("gateway stop"))
	}
	return err
}
