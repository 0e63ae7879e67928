package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/sandbox"
)

func newSandboxCommand(a *app) *cobra.Command {
	var opts sandbox.Options
	cmd := &cobra.Command{
		Use:   "sandbox [--agent A [--session KEY]]",
		Short: "List OpenClaw's containers, or show one, expected against live",
		Long: `With no arguments, lists every OpenClaw container with its agent, card and state.

For a session, shows the container that OpenClaw would use beside the live one, field by
field, and the command that recreates it. The expected values need no engine.
"remit check --json" gives a card's session key. Nothing is changed or removed.

For an agent that "remit confine" has put on the back end remit, it shows what the next
command would find mounted. That needs no session and no engine.

Exit status is 1 when the live container's hash or settings are not the expected ones, or
when a mistake in the grants leaves a confined agent with no sandbox.`,
		Example: "  remit sandbox\n  remit sandbox --agent main --session agent:main:main",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts.StateDir, opts.Profile = a.stateDir, a.profile
			if !cmd.Flags().Changed("agent") {
				if cmd.Flags().Changed("session") {
					return errors.New("--session goes with --agent")
				}
				list, err := sandbox.List(cmd.Context(), opts)
				if err != nil {
					return err
				}
				a.note(list.Notes...)
				return a.print(list, func(w io.Writer) { render.SandboxList(w, list) })
			}
			where := grant.Where{Location: a.location(), PathMap: opts.PathMap}
			walls, err := grant.SandboxOf(cmd.Context(), where, opts.OpenClawVersion, opts.Agent, opts.Session)
			if err != nil {
				return err
			}
			if walls != nil {
				a.note(walls.Notes...)
				return a.report(walls, walls.Problem != "", func(w io.Writer) { render.Walls(w, walls) })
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
	return cmd
}
