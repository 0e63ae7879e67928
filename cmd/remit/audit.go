package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/report"
	"github.com/remit/remit/internal/term"
)

type auditFlags struct {
	options                                        audit.Options
	format, output, failOn, baseline, suppressions string
	allowPartial                                   bool
}

func newAuditCommand(a *app) *cobra.Command {
	var f auditFlags
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Review who can reach which host path",
		Long: `Maps every host path that an agent, card, board or container can read or write, and reports
what is unsafe. It changes nothing. It exits 1 for a finding at or above --fail-on that is neither
suppressed nor in the baseline, and for a partial review, such as one without a container engine.`,
		Example: `  remit audit                                     the review
  remit audit --path ~/.ssh                       who can touch this?
  remit audit --format html --output review.html  a page to hand in
  remit audit --baseline accepted.json            fail only on what is new`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.settle(a, cmd); err != nil {
				return err
			}
			// A review makes short-lived garbage, and the process ends soon after.
			debug.SetGCPercent(400)
			result, err := f.review(cmd.Context(), a)
			if err != nil {
				return err
			}
			if err := f.write(a, result); err != nil {
				return err
			}
			return f.verdict(a, result)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.options.Path, "path", "", "review only the holders of this `path`, of a folder above it, or of something inside it")
	flags.StringVar(&f.format, "format", "", "the report's `format`: text (the default), json, sarif or html")
	flags.StringVarP(&f.output, "output", "o", "", "write the report to this `file`, readable by you alone")
	flags.StringVar(&f.failOn, "fail-on", "warning", "the lowest `severity` that exits 1: info, warning, error or none")
	flags.StringVar(&f.baseline, "baseline", "", "do not fail for the findings in this `file`, an earlier JSON or SARIF report")
	flags.StringVar(&f.suppressions, "suppressions", "", "the `file` of accepted findings (default <state>/remit/suppressions.json5)")
	flags.BoolVar(&f.allowPartial, "allow-partial", false, "do not fail because something, such as the engine, was out of reach")
	addPathMapFlag(cmd, &f.options.PathMap)
	return cmd
}

// settle checks the flags, and makes --json and --format json one thing.
func (f *auditFlags) settle(a *app, cmd *cobra.Command) error {
	if a.json {
		if f.format = cmp.Or(f.format, "json"); f.format != "json" {
			return fmt.Errorf("--json and --format %s conflict; give one", f.format)
		}
	}
	f.format = cmp.Or(f.format, "text")
	a.json = f.format == "json"
	// An unset variable in a script must not quietly change what is reviewed.
	for _, name := range []string{"path", "format", "output", "baseline", "suppressions"} {
		if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	if !slices.Contains([]string{"text", "json", "sarif", "html"}, f.format) {
		return fmt.Errorf("--format %q is not one of text, json, sarif and html", f.format)
	}
	if f.failOn != "none" && audit.SeverityRank(f.failOn) < 0 {
		return fmt.Errorf("--fail-on %q is not one of info, warning, error and none", f.failOn)
	}
	return nil
}

func (f *auditFlags) review(ctx context.Context, a *app) (result audit.Result, err error) {
	var baseline *audit.Baseline
	if f.baseline != "" {
		if baseline, err = audit.ReadBaseline(f.baseline); err != nil {
			return result, err
		}
	}
	f.options.StateDir, f.options.Profile = a.stateDir, a.profile
	if result, err = audit.Run(ctx, f.options); err != nil {
		return result, err
	}
	var suppressions audit.Suppressions
	if f.suppressions != "" {
		suppressions, err = audit.ReadSuppressions(f.suppressions)
	} else {
		suppressions, err = audit.DefaultSuppressions(result.Evidence.StateDir)
	}
	if err != nil {
		return result, err
	}
	result.Triage(suppressions, baseline)
	a.note(result.Notes...)
	for _, use := range result.Evidence.Suppressions {
		// A review of one path leaves most suppressions unused.
		if use.Status == "expired" || use.Status == "unused" && f.options.Path == "" {
			a.note("suppression " + report.SuppressionUse(use))
		}
	}
	return result, nil
}

func (f *auditFlags) verdict(a *app, result audit.Result) error {
	var err error
	if f.failOn != "none" && result.Failing(f.failOn) > 0 {
		err = errFindings
	}
	if result.Evidence.Partial && !f.allowPartial {
		fmt.Fprintf(a.stderr, "remit: the review is partial, which fails without --allow-partial. Not seen: %s\n",
			term.Clean(strings.Join(result.Evidence.NotSeen, "; ")))
		err = errFindings
	}
	return err
}
