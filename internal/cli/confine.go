package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/confine"
	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/render"
)

func newConfineCommand(a *app) *cobra.Command {
	var request confine.Request
	var undo, yes bool
	cmd := &cobra.Command{
		Use:   "confine AGENT... | --all",
		Short: "Have the kernel hold an agent's commands to its grants",
		Long: `Puts agents on the sandbox back end remit, which needs Linux and bubblewrap, and no Docker. It installs
the plugin, gives an agent an entry in the grants if it has none, and keeps every tool that remit can bound.
An agent that had the network keeps it. Run it where the Gateway runs.

It first proves that a sandbox starts for the owner of the state directory, and exits 2 with the next step
if none does. It then shows the plan, asks on a terminal, and needs --yes elsewhere. It waits up to
90 seconds for a running Gateway to take the change up. It exits 1 when it refuses, when nothing was agreed
to, or when no sandbox starts inside that Gateway.`,
		Example: `  remit confine main
  remit confine --all --yes
  remit confine main --undo   take back only this change`,
	}
	flags := cmd.Flags()
	flags.BoolVar(&request.All, "all", false, "every agent but those with host in the grants; with --undo, all confined")
	flags.BoolVar(&undo, "undo", false, "take the change back, and leave whatever has been edited since")
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case request.All && len(args) > 0:
			return errors.New("name some agents or give --all, but not both")
		case !request.All && len(args) == 0:
			return errors.New("name an agent, or give --all")
		}
		request.Agents = args
		a.tidyConfig(cmd.Context())
		if undo {
			return a.unconfine(cmd.Context(), request, yes)
		}
		return a.confine(cmd.Context(), request, yes)
	}
	return cmd
}

func (a *app) confine(ctx context.Context, request confine.Request, yes bool) error {
	plan, err := confine.Prepare(ctx, grant.Where{Location: a.location()}, request)
	if err != nil {
		return err
	}
	pending := plan.Pending()
	if pending && a.agrees(ctx, yes, func(w io.Writer) { render.ConfinePlan(w, a.shell(), plan) }) {
		if err := plan.Apply(ctx); err != nil {
			return err
		}
	}
	a.note(plan.Notes...)
	if plan.Reloading() {
		a.note("the change is made; waiting for the running Gateway to take it up")
		if err := plan.AwaitUptake(ctx); err != nil {
			return err
		}
	}
	noSandbox := plan.Backend != nil && !plan.Backend.Starts
	unfinished := plan.Refusal != "" || pending && !plan.Applied || noSandbox
	return a.report(plan, unfinished, func(w io.Writer) { render.Confined(w, a.shell(), plan) })
}

func (a *app) unconfine(ctx context.Context, request confine.Request, yes bool) error {
	plan, err := confine.PrepareUndo(ctx, grant.Where{Location: a.location()}, request)
	if err != nil {
		return err
	}
	pending := plan.Pending()
	if pending && a.agrees(ctx, yes, func(w io.Writer) { render.UnconfinePlan(w, plan) }) {
		if err := plan.Apply(ctx); err != nil {
			return err
		}
	}
	a.note(plan.Notes...)
	unfinished := plan.Refusal != "" || pending && !plan.Applied
	return a.report(plan, unfinished, func(w io.Writer) { render.Unconfined(w, a.shell(), plan) })
}
