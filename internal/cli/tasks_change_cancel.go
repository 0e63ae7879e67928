package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/flows/control"
	"github.com/remit/remit/internal/render"
)

func newFlowCancelCommand(a *app) *cobra.Command {
	var missing, dryRun bool
	cmd := a.changeCommand("cancel {LOOKUP | --missing-task}", "tasks.flow.cancel", "lookup")
	cmd.Long = `Cancels a flow, named by its id or its owner key.

The intent is stored first. A running Gateway is then asked to stop each child, and
the flow ends as cancelled once none is active. If that is cut short, cancel again
or run "remit tasks maintenance --apply". A controller inside the Gateway that has
not read the flow again can still add a child afterwards.` + changeExitHelp
	cancelOne := cmd.RunE
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case missing == (len(args) == 1):
			return errors.New("name one flow, or give --missing-task")
		case missing:
			return a.cancelMissing(cmd, dryRun)
		case dryRun:
			return errors.New("--dry-run goes with --missing-task")
		}
		return cancelOne(cmd, args)
	}
	cmd.Flags().BoolVar(&missing, "missing-task", false, "cancel every flow that is blocked on a task which is gone")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "with --missing-task, only list those flows")
	cmd.MarkFlagsMutuallyExclusive("missing-task", "revision")
	return cmd
}

func (a *app) cancelMissing(cmd *cobra.Command, dryRun bool) error {
	bulk, err := callTasks[control.Bulk](a, cmd, "tasks.flow.cancelMissing", api.CancelMissingParams{DryRun: dryRun})
	if err != nil {
		return err
	}
	if err := a.printBoard(bulk, func(w io.Writer) { render.CancelledFlows(w, bulk, dryRun) }); err != nil {
		return err
	}
	return a.reportLeft(bulk.Left)
}

func (a *app) reportLeft(flows []control.Left) (err error) {
	for _, left := range flows {
		err = a.notApplied(left.Code, left.FlowID+": "+left.Message)
	}
	return err
}
