package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/flowcontrol"
	"github.com/remit/remit/internal/ops"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/internal/workboard"
)

func newFlowCancelCommand(a *app) *cobra.Command {
	var missing, dryRun bool
	in := workboard.Input{}
	cmd := &cobra.Command{
		Use:   "cancel {LOOKUP | --missing-task}",
		Short: "Cancel a flow, and stop its children",
		Long: `Cancels a flow, named by its id or its owner key.

The intent is stored first. A running Gateway is then asked to stop each child, and
the flow ends as cancelled once none is active. If that is cut short, cancel again
or run "remit tasks maintenance --apply". A controller inside the Gateway that has
not read the flow again can still add a child afterwards.` + changeExitHelp,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case missing == (len(args) == 1):
				return errors.New("name one flow, or give --missing-task")
			case missing:
				return a.cancelMissing(cmd, dryRun)
			case dryRun:
				return errors.New("--dry-run goes with --missing-task")
			}
			in["lookup"] = args[0]
			return a.runChange(cmd, "tasks.flow.cancel", in)
		},
	}
	cmd.Flags().BoolVar(&missing, "missing-task", false, "cancel every flow that is blocked on a task which is gone")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "with --missing-task, only list those flows")
	cmd.Flags().Var(changeFlag{ops.Param{Name: "expectedRevision", Type: "integer"}, in}, "revision", "refuse unless this is still the flow's revision")
	cmd.MarkFlagsMutuallyExclusive("missing-task", "revision")
	return cmd
}

func (a *app) cancelMissing(cmd *cobra.Command, dryRun bool) error {
	bulk, err := callTasks[flowcontrol.Bulk](a, cmd, "tasks.flow.cancelMissing", workboard.Input{"dryRun": dryRun})
	if err != nil {
		return err
	}
	if err := a.printBoard(bulk, func(w io.Writer) {
		for _, id := range bulk.FlowIDs {
			fmt.Fprintln(w, term.Clean(id))
		}
		if dryRun {
			fmt.Fprintf(w, "Would cancel %s waiting on a missing task.\n", term.Count(bulk.Count, "flow"))
		} else {
			fmt.Fprintf(w, "Cancelled %d of %s waiting on a missing task.\n", bulk.Cancelled, term.Count(bulk.Count, "flow"))
		}
	}); err != nil {
		return err
	}
	return a.reportLeft(bulk.Left)
}

func (a *app) reportLeft(flows []flowcontrol.Left) (err error) {
	for _, left := range flows {
		err = a.notApplied(left.Code, left.FlowID+": "+left.Message)
	}
	return err
}
