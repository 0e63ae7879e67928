package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/render"
)

func newFlowListCommand(a *app) *cobra.Command {
	var status string
	cmd := &cobra.Command{Use: "list", Short: "List flows, newest first", Args: cobra.NoArgs}
	addWordFlag(cmd, &status, "status", flows.KnownValues["flow_runs"]["status"]...)
	return a.readsRegistry(cmd, func(r *flows.Registry, _ []string) error {
		list := r.ListFlows(status)
		return a.printBoard(list, func(w io.Writer) { render.FlowList(w, list.Flows) })
	})
}

func newFlowShowCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "show LOOKUP", Short: "Show a flow with its steps and their tasks", Args: cobra.ExactArgs(1),
		Long: "Shows a flow with its steps and their tasks.\nLOOKUP is a flow's id, " +
			"or an owner key for that owner's newest open flow, else its newest.",
	}
	return a.readsRegistry(cmd, func(r *flows.Registry, args []string) error {
		flow, found := r.FindFlow(args[0])
		if !found {
			return lookupMiss(r, args[0], "no flow has the id or owner key", a.shell().Remit("tasks flow list"))
		}
		view := r.View(flow)
		return a.printBoard(view, func(w io.Writer) { render.Flow(w, view, r.MissesTask(flow)) })
	})
}

func newTaskListCommand(a *app) *cobra.Command {
	var runtime, status string
	known := flows.KnownValues["task_runs"]
	cmd := &cobra.Command{Use: "list", Short: "List tasks, newest first", Args: cobra.NoArgs}
	addWordFlag(cmd, &runtime, "runtime", known["runtime"]...)
	addWordFlag(cmd, &status, "status", slices.Concat(known["status"], []string{flows.Blocked})...)
	return a.readsRegistry(cmd, func(r *flows.Registry, _ []string) error {
		list := r.ListTasks(runtime, status)
		return a.printBoard(list, func(w io.Writer) { render.TaskList(w, list.Tasks) })
	})
}

func newTaskShowCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "show LOOKUP", Short: "Show a task", Args: cobra.ExactArgs(1),
		Long: "Shows a task. LOOKUP is its id, a run id, or a session key for that session's newest task.",
	}
	return a.readsRegistry(cmd, func(r *flows.Registry, args []string) error {
		task, found := r.FindTask(args[0])
		if !found {
			return lookupMiss(r, args[0], "no task has the id, run id or session key", a.shell().Remit("tasks list"))
		}
		task = task.Redacted()
		return a.printBoard(task, func(w io.Writer) { render.Task(w, task) })
	})
}

func lookupMiss(r *flows.Registry, lookup, miss, listing string) error {
	for _, row := range r.Damage {
		if row.ID == strings.TrimSpace(lookup) {
			return errors.New(row.String())
		}
	}
	return fmt.Errorf("%s %q; see %s", miss, lookup, listing)
}

func newTaskAuditCommand(a *app) *cobra.Command {
	var filter flows.AuditFilter
	cmd := &cobra.Command{
		Use: "audit", Short: "Find stale, stuck and damaged flows and tasks", Args: cobra.NoArgs,
		Long: "Finds stale, stuck and damaged flows and tasks.\nLike OpenClaw's, it exits 0 whatever it finds. " +
			"remit doctor lists its errors too.",
	}
	codes := slices.Concat(flows.TaskCodes, flows.FlowCodes)
	slices.Sort(codes)
	addWordFlag(cmd, &filter.Severity, "severity", flows.SeverityWarn, flows.SeverityError)
	addWordFlag(cmd, &filter.Code, "code", slices.Compact(codes)...)
	cmd.Flags().IntVar(&filter.Limit, "limit", 0, "show at most this `number` of findings")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("limit") && filter.Limit < 1 {
			return errors.New("--limit takes a number from 1 up")
		}
		return nil
	}
	return a.readsRegistry(cmd, func(r *flows.Registry, _ []string) error {
		report := r.Audit(time.Now().UnixMilli(), filter)
		return a.printBoard(report, func(w io.Writer) { render.TaskAudit(w, report) })
	})
}
