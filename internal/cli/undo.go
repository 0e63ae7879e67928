package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/confine"
	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/undo"
)

func newUndoCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo [ID]",
		Short: "List the changes that check --apply, narrow and grant made, or take one back",
		Long: `Without an ID, it lists the last 100 changes. With one, it gives that change's keys or cards
their old values back, and touches nothing else. A key or card that has changed since is named and left.
The number at the start of an ID is enough. It works beside a running Gateway. It takes nothing
back if that would stop an agent that can run today, or free a confined one. What remit confine
changed is taken back by remit confine --undo.

It shows the plan, and asks. It exits 1 when something is left, or nothing was agreed to.`,
		Example: "  remit undo\n  remit undo 3 --yes",
		Args:    cobra.MaximumNArgs(1),
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && *yes {
			return fmt.Errorf("name the change to take back; %s lists them", a.shell().Remit("undo"))
		}
		a.tidyConfig(cmd.Context())
		if len(args) == 0 {
			return a.listChanges(cmd.Context())
		}
		plan, err := undo.Prepare(cmd.Context(), a.location(), args[0])
		if err != nil {
			return err
		}
		if plan.Pending() && a.agrees(cmd.Context(), *yes, func(w io.Writer) { render.UndoPlan(w, plan) }) {
			if err := plan.Apply(cmd.Context()); err != nil {
				return err
			}
		}
		a.note(plan.Notes...)
		unfinished := len(plan.Left) > 0 || len(plan.Reverted) > 0 && !plan.Applied
		return a.report(plan, unfinished, func(w io.Writer) { render.Undone(w, plan) })
	}
	return cmd
}

// tidyConfig is for each command that edits the config, even if it finds nothing to change.
func (a *app) tidyConfig(ctx context.Context) {
	if state, err := statedir.Locate(a.location()); err == nil { // the command itself reports the error
		configedit.Tidy(ctx, state)
	}
}

func (a *app) listChanges(ctx context.Context) error {
	changes, err := undo.List(ctx, a.location())
	if err != nil {
		return err
	}
	if agents := confine.Recorded(a.location()); len(agents) > 0 {
		a.note("what remit confine changed is taken back by " + a.shell().Remit("confine --undo", agents...))
	}
	return a.print(struct {
		Changes []undo.Summary `json:"changes"`
	}{changes}, func(w io.Writer) { render.Changes(w, changes) })
}
