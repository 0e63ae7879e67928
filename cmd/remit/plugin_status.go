package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/decisions"
	"github.com/remit/remit/internal/enforcement"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/term"
)

func newPluginStatusCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Say whether the running Gateway asks remit before a worker runs",
		Long: `Says "in force" only when the running Gateway proves that the hook is registered and that it
can run remit. Otherwise it says "configured, unverified" or "not installed", and exits 1.
It also names each agent whose runner does not call the hook.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			inst, err := openclaw.Open(cmd.Context(), a.location(), "")
			if err != nil {
				return err
			}
			defer inst.Close()
			a.note(inst.Notes...)
			status := enforcement.Verify(cmd.Context(), inst)
			if err := a.print(status, func(w io.Writer) { writePluginStatus(w, status) }); err != nil || status.InForce {
				return err
			}
			return errFindings
		},
	}
}

func writePluginStatus(w io.Writer, status enforcement.Status) {
	line := func(label, text string) {
		if text != "" {
			fmt.Fprintf(w, "  %-8s %s\n", label, term.Clean(text))
		}
	}
	if status.InForce && status.Mode == decisions.ModeObserve {
		fmt.Fprintln(w, status.State+", observing only: verdicts are recorded and nothing is blocked")
	} else {
		fmt.Fprintln(w, status.State)
	}
	line("mode", status.Mode)
	line("policy", status.PolicyDigest)
	line("binary", status.Binary)
	for _, cause := range status.Causes {
		line("cause", cause.Message)
		line("fix", cause.Fix)
	}
	for _, warning := range status.Warnings {
		line("warning", warning.Message)
		line("fix", warning.Fix)
	}
	if len(status.Ungated) > 0 {
		fmt.Fprintln(w, "\nThese agents can start a worker without the hook being called:")
		for _, runner := range status.Ungated {
			line(runner.Agent, runner.Message)
		}
		fmt.Fprintln(w, `To gate one, set agentRuntime.id to "openclaw" for that model or its provider.`)
	}
}
