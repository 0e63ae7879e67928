package cli

import (
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/runs/restore"
)

func newRunsUndoCommand(a *app) *cobra.Command {
	request := restore.Request{Patience: 2 * time.Second}
	var yes bool
	cmd := &cobra.Command{
		Use:   "undo RUN",
		Short: "Put back the files that a run changed",
		Long: `Restores each file that is still as the run left it, and lists the others with the reason. It first
keeps what it displaces, and is recorded as a run, so it can be undone in the same way. After a kill, run
it again. It follows no link, runs no hook, and prints the commands for Git's history without running them.

It shows the plan, asks on a terminal, and needs --yes elsewhere. It exits 0 when all is undone. It exits 1
when it left a file, when nothing was agreed to, and when it refuses because a run is writing there.`,
		Example: `  remit runs undo 3f9c
  remit runs undo 3f9c --yes`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeRuns,
	}
	flags := cmd.Flags()
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&request.Uncertain, "include-uncertain", false, "also undo what may be another's work")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request.Run, request.Caller = args[0], fileowner.Operator()
		state, err := a.stateAsOwner()
		if err != nil {
			return err
		}
		plan, err := restore.Prepare(cmd.Context(), state, request)
		if err != nil {
			return err
		}
		var shown []restore.Left
		show := func(w io.Writer) {
			render.RestorePlan(w, plan)
			shown = plan.Left
		}
		if plan.Pending() && a.agrees(cmd.Context(), yes, show) {
			if err := plan.Apply(cmd.Context()); err != nil {
				return err
			}
		}
		return a.report(plan, !plan.Complete(), func(w io.Writer) { render.Restored(w, a.shell(), plan, shown) })
	}
	return cmd
}
