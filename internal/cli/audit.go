package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/moby/sys/atomicwriter"
	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

type auditFlags struct {
	options                                                   audit.Options
	format, output, failOn, baseline, suppressions, unusedFor string
	inputs                                                    []string
	allowPartial, withSuppressed                              bool
}

func newAuditCommand(a *app) *cobra.Command {
	var f auditFlags
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Review who can reach which host path",
		Long: `Maps every host path that an agent, card, board or container can read or write, by itself or
through another, and reports what is unsafe. It changes nothing. It exits 1 for a finding at or above
--fail-on that is neither suppressed nor in the baseline, and for a partial review, such as one without
the container engine that an agent uses. Grants count only while the kernel or the plugin enforces them.`,
		Example: `  remit audit                                     the review
  remit audit --path ~/.ssh                       who can touch this?
  remit audit --holder agent:front                what can this one reach, and how?
  remit audit --format html --output review.html  a page to hand in
  remit audit --baseline accepted.json            fail only on new access and new findings
  remit audit --input a.json --input b.json       saved reports, as one review by host
  remit audit --input all.json --path '~/.ssh'    who can touch this, on each of those hosts?`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.settle(a, cmd); err != nil {
				return err
			}
			review := f.review
			if len(f.inputs) > 0 {
				review = f.saved
			}
			results, err := review(cmd.Context(), a)
			if err != nil {
				return err
			}
			if err := f.write(a, results); err != nil {
				return err
			}
			return f.verdict(a, results)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.options.Path, "path", "",
		"review only the holders of this `path`, of a folder above it, or of something inside it")
	flags.StringVar(&f.format, "format", "", "the report's `format`: text (the default), json, sarif, html or mermaid")
	flags.StringVar(
		&f.options.Holder, "holder", "", "review only this `holder`: agent:ID, card:ID, board:ID or container:NAME",
	)
	flags.StringVar(&f.options.Proposed, "config", "", "review this config `file` in place of the installation's")
	flags.StringVar(&f.options.ProposedGrants, "grants", "", "review this grants `file` in place of the installation's")
	flags.StringArrayVar(
		&f.inputs, "input", nil, "show this saved JSON report `file` in place of a new review; repeat it for each host",
	)
	flags.BoolVar(
		&f.withSuppressed, "include-suppressed", false, "keep suppressed findings in SARIF, where GitHub shows them as open",
	)
	flags.StringVarP(&f.output, "output", "o", "", "write the report to this `file`, readable by you alone")
	flags.StringVar(&f.failOn, "fail-on", "warning", "the lowest `severity` that exits 1: info, warning, error or none")
	flags.StringVar(
		&f.baseline, "baseline", "", "fail only for access and findings that are not in this `file`, an earlier report",
	)
	flags.StringVar(
		&f.suppressions, "suppressions", "", "the `file` of accepted findings (default <state>/remit/suppressions.json5)",
	)
	flags.BoolVar(
		&f.allowPartial, "allow-partial", false, "do not fail because something, such as the engine, was out of reach",
	)
	flags.StringVar(&f.unusedFor, "unused-for", "30d",
		"note the access that no recorded run has used since this `time`: 90d or 2026-10-01")
	addPathMapFlag(cmd, &f.options.PathMap)
	addReleaseFlag(cmd, &f.options.OpenClawVersion)
	for _, name := range []string{"config", "grants", "baseline", "suppressions", "path-map", "openclaw-version"} {
		cmd.MarkFlagsMutuallyExclusive("input", name)
	}
	return cmd
}

// settle checks the flags, and makes --json and --format json one thing.
func (f *auditFlags) settle(a *app, cmd *cobra.Command) error {
	if a.json {
		f.format = cmp.Or(f.format, "json")
		if f.format != "json" {
			return fmt.Errorf("--json and --format %s conflict; give one", f.format)
		}
	}
	f.format = cmp.Or(f.format, "text")
	a.json = f.format == "json"
	// An unset variable in a script must not quietly change what is reviewed.
	for _, name := range []string{
		"path", "holder", "config", "grants", "format", "output", "baseline", "suppressions", "openclaw-version",
	} {
		if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	if !slices.Contains(render.AuditFormats, f.format) {
		return fmt.Errorf("--format %q is not one of text, json, sarif, html and mermaid", f.format)
	}
	if f.failOn != "none" && policy.Severity(f.failOn).Rank() < 0 {
		return fmt.Errorf("--fail-on %q is not one of info, warning, error and none", f.failOn)
	}
	return nil
}

func (f *auditFlags) review(ctx context.Context, a *app) (_ []audit.Result, err error) {
	if f.baseline != "" {
		f.options.Baseline, err = audit.ReadBaseline(f.baseline)
		if err != nil {
			return nil, err
		}
	}
	f.options.UsedSince, err = param.ParseMoment("--unused-for", f.unusedFor, time.Now())
	if err != nil {
		return nil, err
	}
	f.options.StateDir, f.options.Profile = a.stateDir, a.profile
	result, err := audit.Run(ctx, f.options)
	if err != nil {
		return nil, err
	}
	var suppressions audit.Suppressions
	if f.suppressions != "" {
		suppressions, err = audit.ReadSuppressions(f.suppressions)
	} else {
		suppressions, err = audit.DefaultSuppressions(result.Evidence.StateDir)
	}
	if err != nil {
		return nil, err
	}
	result.Triage(suppressions, f.options.Baseline)
	a.note(result.Notes...)
	for _, use := range result.Evidence.Suppressions {
		// A review of one path or holder leaves most suppressions unused.
		if use.Status == "expired" || use.Status == "unused" && f.options.Path+f.options.Holder == "" {
			a.note("suppression " + render.SuppressionUse(use))
		}
	}
	if b := result.Evidence.Baseline; b != nil && len(b.Uncompared) > 0 {
		a.note("the baseline cannot be compared on " + strings.Join(b.Uncompared, "; nor on "))
	}
	return []audit.Result{result}, nil
}

func (f *auditFlags) saved(context.Context, *app) (results []audit.Result, err error) {
	for _, file := range f.inputs {
		reports, err := audit.ReadReports(file)
		if err != nil {
			return nil, err
		}
		results = append(results, reports...)
	}
	slices.SortStableFunc(results, func(a, b audit.Result) int { return cmp.Compare(a.Evidence.Host, b.Evidence.Host) })
	if f.options.Path != "" || f.options.Holder != "" {
		err = audit.Ask(results, f.options.Path, f.options.Holder)
	}
	return results, err
}

func (f *auditFlags) verdict(a *app, results []audit.Result) (err error) {
	for _, result := range results {
		if f.failOn != "none" && result.Failing(policy.Severity(f.failOn)) > 0 {
			err = errFindings
		}
		if result.Evidence.Partial && !f.allowPartial {
			fmt.Fprintf(a.stderr, "remit: the review is partial, which fails without --allow-partial. Not seen: %s\n",
				term.Clean(strings.Join(result.Evidence.NotSeen, "; ")))
			err = errFindings
		}
	}
	return err
}

// write gives stdout a receipt when the report goes to a file.
func (f *auditFlags) write(a *app, results []audit.Result) error {
	if f.output != "" || f.format != "text" {
		render.Colors(false)
	}
	var summaries []string
	for i, result := range results {
		summaries = append(summaries, render.AuditSummary(result))
		if f.format == "sarif" && !f.withSuppressed {
			results[i].Findings = slices.DeleteFunc(result.Findings, func(f audit.Finding) bool { return f.Suppression != nil })
		}
	}
	if f.output == "" {
		return a.write(func(w io.Writer) error { return render.Audit(w, f.format, results...) })
	}
	var file bytes.Buffer
	if err := render.Audit(&file, f.format, results...); err != nil {
		return err
	}
	if err := atomicwriter.WriteFile(f.output, file.Bytes(), 0o600); err != nil {
		return fmt.Errorf("write %s: %w", f.output, err)
	}
	receipt := render.AuditReceipt{Output: f.output, Summary: strings.Join(summaries, " | ")}
	return a.print(receipt, receipt.Write)
}
