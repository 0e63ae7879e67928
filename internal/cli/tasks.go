package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/term"
)

// damageShown is how many damaged rows are named on stderr. The audit has them all.
const damageShown = 10

func newTasksCommand(a *app) *cobra.Command {
	flow := commandGroup("flow", "Inspect, drive and cancel durable flows")
	flow.AddCommand(newFlowListCommand(a), newFlowShowCommand(a))
	flow.AddCommand(flowChangeCommands(a)...)

	tasks := newTaskListCommand(a) // as in OpenClaw, the group alone lists
	tasks.Use, tasks.Short = "tasks", "Inspect and maintain background tasks and their flows"
	tasks.Long = `Works on OpenClaw's own flows and tasks. With no command, it lists the tasks.

list, show, audit, flow list and flow show have the flags and JSON of "openclaw tasks".
They change nothing, hide claim tokens, and go on past a row that OpenClaw cannot load.`
	tasks.AddCommand(flow, newTaskListCommand(a), newTaskShowCommand(a), newTaskAuditCommand(a))
	tasks.AddCommand(taskChangeCommands(a)...)
	return tasks
}

// readsRegistry makes a command answer from the flows and tasks.
func (a *app) readsRegistry(cmd *cobra.Command, run func(r *flows.Registry, args []string) error) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		state, err := statedir.Locate(a.location())
		if err != nil {
			return err
		}
		registry, err := flows.ReadRegistryFile(cmd.Context(), state)
		if errors.Is(err, fs.ErrNotExist) {
			a.note(state.Path(statedir.SharedDB) + " does not exist, so there are no flows or tasks")
			registry = &flows.Registry{}
		} else if err != nil {
			return err
		}
		for _, row := range registry.Damage[:min(len(registry.Damage), damageShown)] {
			a.note(row.String())
		}
		if damaged := len(registry.Damage); damaged > 0 {
			a.note(fmt.Sprintf("%s left out; see %s, and %s", term.Count(damaged, "row"),
				a.shell().Remit("tasks audit --code restore_failed"), a.shell().Remit("doctor")))
		}
		return run(registry, args)
	}
	return cmd
}
