package render

import (
	"fmt"
	"io"

	"github.com/remit/remit/internal/flows/control"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/term"
)

// FlowChange writes the flow and the task as a change has left them.
func FlowChange(w io.Writer, done control.Result) {
	if task := done.Task; task != nil {
		fmt.Fprintf(w, "Task %s is %s.\n", term.Clean(task.TaskID), task.Status)
	}
	if flow := done.Flow; flow != nil {
		fmt.Fprintf(w, "Flow %s (%s) is %s, at revision %d.\n",
			term.Clean(flow.FlowID), flow.SyncMode, flow.Status, flow.Revision)
	}
}

// CancelledFlows writes the flows that waited on a missing task.
func CancelledFlows(w io.Writer, bulk control.Bulk, dryRun bool) {
	for _, id := range bulk.FlowIDs {
		fmt.Fprintln(w, term.Clean(id))
	}
	if dryRun {
		fmt.Fprintf(w, "Would cancel %s waiting on a missing task.\n", term.Count(bulk.Count, "flow"))
	} else {
		fmt.Fprintf(w, "Cancelled %d of %s waiting on a missing task.\n", bulk.Cancelled, term.Count(bulk.Count, "flow"))
	}
}

// Maintenance writes what maintenance did, or would do.
func Maintenance(w io.Writer, sh shell.Shell, report control.Maintenance, applied bool) {
	flows, tasks := report.Counts.TaskFlows, report.Counts.Tasks
	fmt.Fprintf(w, "Flows: %d reconciled, %d pruned\n", flows.Reconciled, flows.Pruned)
	fmt.Fprintf(w, "Tasks: %d given a cleanup time, %d pruned\n", tasks.CleanupStamped, tasks.Pruned)
	if len(report.Interrupted) > 0 {
		fmt.Fprintf(w, "To take up again: %s\n", term.Count(len(report.Interrupted), "interrupted cancel"))
	}
	if !applied {
		fmt.Fprintln(w, "This is a preview. To make these changes:", sh.Remit("tasks maintenance --apply"))
	}
}
