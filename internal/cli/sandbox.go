package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/sandbox"
)

func newSandboxCommand(a *app) *cobra.Command {
	var opts sandbox.Options
	cmd := &cobra.Command{
		Use:   "sandbox [--agent A --session KEY]",
		Short: "List OpenClaw's containers, or show one, expected against live",
		Long: `With no arguments, lists every OpenClaw container with its agent, card and state.

For a session, shows the container that OpenClaw would use beside the live one, field by
field, and the command that recreates it. The expected values need no engine.
"remit check --json" gives a card's session key. Nothing is changed or removed.

Exit status is 1 when the live container's hash or settings are not the expected ones.`,
		Example: "  remit sandbox\n  remit sandbox --agent main --session agent:main:main",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts.StateDir, opts.Profile = a.stateDir, a.profile
			if !cmd.Flags().Changed("agent") {
				list, err := sandbox.List(cmd.Context(), opts)
				if err != nil {
					return err
				}
				a.note(list.Notes...)
				return a.print(list, func(w io.Writer) { render.SandboxList(w, list) })
			}
			report, err := sandbox.Describe(cmd.Context(), opts)
			if err != nil {
				return err
			}
			a.note(report.Notes...)
			return a.report(report, report.Stale || report.Drifted, func(w io.Writer) { render.Sandbox(w, report) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Agent, "agent", "", "the agent's `id`")
	flags.StringVar(&opts.Session, "session", "", "the session's `key`")
	addReleaseFlag(cmd, &opts.OpenClawVersion)
	addPathMapFlag(cmd, &opts.PathMap)
	cmd.MarkFlagsRequiredTogether("agent", "session")
	return cmd
}
