package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/flowcontrol"
	"github.com/remit/remit/internal/ops"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/internal/workboard"
)

const changeExitHelp = `

Exit status:
  0  applied
  1  not applied: a stale revision, an unknown id, a flow that has ended, a running Gateway
  2  could not run: bad usage, bad JSON, a value over its limit, an unwritable database`

// changeFlags holds the flags that are not named as their parameters.
var changeFlags = map[string]string{
	"expectedRevision": "revision", "controllerId": "controller", "ownerKey": "owner", "requesterOrigin": "origin", "notifyPolicy": "notify",
	"currentStep": "step", "stateJson": "state", "waitJson": "wait", "blockedTaskId": "blocked-task", "blockedSummary": "blocked-summary",
}

func flowChangeCommands(a *app) []*cobra.Command {
	return []*cobra.Command{
		a.changeCommand("create --goal GOAL --controller ID", "tasks.flow.create", ""),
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

// changeCommand makes a command of an operation: one parameter is its argument, and the others are flags.
func (a *app) changeCommand(use, method, argument string) *cobra.Command {
	op, _ := ops.Find(method)
	in := workboard.Input{}
	cmd := &cobra.Command{Use: use, Short: op.Summary, Long: op.Summary + "." + changeExitHelp, Args: cobra.NoArgs}
	for _, param := range op.Parameters() {
		if param.Name == argument {
			cmd.Args = cobra.ExactArgs(1)
			continue
		}
		name, usage := cmp.Or(changeFlags[param.Name], param.Name), param.Help
		if choices, closed := param.Schema["enum"].([]string); closed {
			usage += ": " + strings.Join(choices, ", ")
			_ = cmd.RegisterFlagCompletionFunc(cmd.Flags().VarPF(changeFlag{param, in}, name, "", usage).Name, completeWords(choices...))
		} else {
			cmd.Flags().Var(changeFlag{param, in}, name, usage)
		}
		if param.Required {
			_ = cmd.MarkFlagRequired(name)
		}
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if argument != "" {
			in[argument] = args[0]
		}
		return a.runChange(cmd, method, in)
	}
	return cmd
}

// changeFlag writes one parameter. JSON is passed on as text, so that large numbers keep their digits.
type changeFlag struct {
	param ops.Param
	in    workboard.Input
}

func (changeFlag) String() string { return "" }

func (f changeFlag) Type() string {
	return map[string]string{"string": "text", "integer": "number", "object": "json"}[f.param.Type]
}

func (f changeFlag) Set(text string) error {
	switch f.in[f.param.Name] = text; f.param.Type {
	case "integer":
		number, err := strconv.ParseUint(strings.TrimSpace(text), 10, 53)
		if err != nil {
			return errors.New("it is not a whole number")
		}
		f.in[f.param.Name] = number
	case "object":
		f.in[f.param.Name] = jsontext.Value(strings.TrimPrefix(text, "\ufeff"))
	}
	return nil
}

// callTasks runs an operation as the local operator, and gives its result its type.
func callTasks[R any](a *app, cmd *cobra.Command, method string, in workboard.Input) (result R, err error) {
	session, err := a.session(ops.Write)
	if err != nil {
		return result, err
	}
	answer, err := session.Call(cmd.Context(), method, in)
	result, _ = answer.(R)
	return result, err
}

func (a *app) runChange(cmd *cobra.Command, method string, in workboard.Input) error {
	for param, value := range in {
		// Checked here, since the parser of flags would repeat the whole value.
		if text, isJSON := value.(jsontext.Value); isJSON {
			if err := new(text.Clone()).Compact(jsontext.AllowDuplicateNames(false), jsontext.AllowInvalidUTF8(false)); err != nil {
				return fmt.Errorf("--%s is not valid JSON: %s", changeFlags[param], strings.TrimPrefix(err.Error(), "jsontext: "))
			}
		}
	}
	done, err := callTasks[flowcontrol.Result](a, cmd, method, in)
	if err != nil {
		return err
	}
	if err := a.printBoard(done, func(w io.Writer) { writeChange(w, done) }); err != nil || done.Applied {
		return err
	}
	return a.notApplied(done.Code, done.Message)
}

func (a *app) notApplied(code, message string) error {
	fmt.Fprintf(a.stderr, "remit: refused (%s): %s\n", code, term.Clean(message))
	return errFindings
}

func writeChange(w io.Writer, done flowcontrol.Result) {
	if task := done.Task; task != nil {
		fmt.Fprintf(w, "Task %s is %s.\n", term.Clean(task.TaskID), task.Status)
	}
	if flow := done.Flow; flow != nil {
		fmt.Fprintf(w, "Flow %s (%s) is %s, at revision %d.\n", term.Clean(flow.FlowID), flow.SyncMode, flow.Status, flow.Revision)
	}
}
