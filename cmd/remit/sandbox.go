package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/sandbox"
)

func newSandboxCommand(a *app) *cobra.Command {
	var opts sandbox.Options
	cmd := &cobra.Command{
		Use:   "sandbox --agent A --session KEY",
		Short: "Show the container that OpenClaw would use, expected against live",
		Long: `Shows the name, hash, image and mounts of the container that OpenClaw would use for a
session, beside the live container and OpenClaw's record of it. It changes nothing.
The expected values need no engine. "remit check --json" gives a card's session key.

Exit status is 1 when the live container's hash is not the expected one.`,
		Example: "  remit sandbox --agent main --session agent:main:main",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts.StateDir, opts.Profile = a.stateDir, a.profile
			report, err := sandbox.Describe(cmd.Context(), opts)
			if err != nil {
				return err
			}
			a.note(report.Notes...)
			if err := a.print(report, func(w io.Writer) { writeSandbox(w, report) }); err != nil {
				return err
			}
			if report.Stale {
				return errFindings
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Agent, "agent", "", "the agent's `id`")
	flags.StringVar(&opts.Session, "session", "", "the session's `key`")
	flags.StringVar(&opts.OpenClawVersion, "openclaw-version", "", "use the rules of this OpenClaw `version` (default: the one that the state names)")
	_ = cmd.MarkFlagRequired("agent")
	_ = cmd.MarkFlagRequired("session")
	return cmd
}
