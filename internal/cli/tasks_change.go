package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/flows/control"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/term"
)

const changeExitHelp = `

Exit status:
  0  applied
  1  not applied: a stale revision, an unknown id, a flow that has ended, a running Gateway
  2  could not run: bad usage, bad JSON, a value over its limit, an unwritable database`

func flowChangeCommands(a *app) []*cobra.Command {
	return []*cobra.Command{
		a.changeCommand("create --goal GOAL --controller ID", "tasks.flow.create"),
		a.changeCommand("wait FLOW --revision N", "tasks.flow.wait", "flowId"),
		a.changeCommand("resume FLOW --revision N", "tasks.flow.resume", "flowId"),
		a.changeCommand("finish FLOW --revision N", "tasks.flow.finish", "flowId"),
		a.changeCommand("fail FLOW --revision N", "tasks.flow.fail", "flowId"),
		a.changeCommand("add-task FLOW --revision N --task TEXT", "tasks.flow.addTask", "flowId"),
		newFlowCancelCommand(a),
	}
}

func taskChangeCommands(a *app) []*cobra.Command {
	return []*cobra.Command{
		a.changeCommand("progress TASK", "tasks.progress", "taskId"),
		a.changeCommand("end TASK --status STATUS", "tasks.end", "taskId"),
		newMaintenanceCommand(a),
	}
}

// changeCommand is the command of a change to a flow or a task.
func (a *app) changeCommand(use, method string, args ...string) *cobra.Command {
	c := a.operationCommand(operationSpec{use: use, method: method, args: args})
	c.Long = c.Short + "." + changeExitHelp
	c.after = func(result any) error { return a.printChange(result.(control.Result)) }
	c.RunE = func(cmd *cobra.Command, args []string) error {
		session, err := a.session(api.Write)
		if err != nil {
			return err
		}
		return c.run(cmd, session, args)
	}
	return c.Command
}

// callTasks runs an operation as the local operator, and gives its result its type.
func callTasks[R any](a *app, cmd *cobra.Command, method string, params any) (result R, err error) {
	session, err := a.session(api.Write)
	if err != nil {
		return result, err
	}
	answer, err := session.Call(cmd.Context(), method, params)
	result, _ = answer.(R)
	return result, err
}

func (a *app) printChange(done control.Result) error {
	if err := a.printBoard(done, func(w io.Writer) { render.FlowChange(w, done) }); err != nil || done.Applied {
		return err
	}
	return a.notApplied(done.Code, done.Message)
}

func (a *app) notApplied(code, message string) error {
	fmt.Fprintf(a.stderr, "remit: refused (%s): %s\n", code, term.Clean(message))
	return errFindings
}
