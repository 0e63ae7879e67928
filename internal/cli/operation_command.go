package cli

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/render"
)

// operationSpec names the command for an operation of the table. Every parameter that is neither
// an argument nor fixed becomes a flag.
type operationSpec struct {
	use, method string
	// args names the parameters that the arguments give. One that ends in ... takes all that are left.
	args  []string
	fixed param.Object
	short string // if the operation's summary does not fit
}

// operationCommand is a command that calls one operation, and whose flags are its parameters.
type operationCommand struct {
	*cobra.Command
	spec   operationSpec
	app    *app
	params []param.Param
	input  param.Object // the flags and arguments write into it
	// refusal is a flag's value that is not allowed.
	refusal error
	// before may change the input, and after prints the result.
	before func(in param.Object) error
	after  func(result any) error
}

// methodAnnotation holds, on a command, the name of its operation.
const methodAnnotation = "method"

func (a *app) operationCommand(spec operationSpec) *operationCommand {
	op, _ := api.Find(spec.method)
	c := &operationCommand{spec: spec, app: a, params: op.Parameters(param.Operators), input: param.Object{}}
	c.Command = &cobra.Command{
		Use: spec.use, Short: cmp.Or(spec.short, op.Summary), Args: cobra.ExactArgs(len(spec.args)),
		ValidArgsFunction: c.completeArgument, Annotations: map[string]string{methodAnnotation: op.Name},
	}
	if c.takesRest() {
		c.Args = cobra.MinimumNArgs(len(spec.args))
	}
	maps.Copy(c.input, spec.fixed)
	for _, p := range c.params {
		if spec.fixed[p.Name] == nil && !slices.Contains(spec.args, p.Name) && !slices.Contains(spec.args, p.Name+"...") {
			c.addFlag("", p)
		}
	}
	return c
}

func (a *app) addOperations(parent *cobra.Command, specs ...operationSpec) *cobra.Command {
	for _, spec := range specs {
		parent.AddCommand(a.boardOperation(spec, api.Write).Command)
	}
	return parent
}

// boardOperation is the command of a workboard method, which the spec names without that word.
func (a *app) boardOperation(spec operationSpec, caller string) *operationCommand {
	spec.method = "workboard." + spec.method
	c := a.operationCommand(spec)
	c.after = c.printOutcome
	a.boardCommand(c.Command, caller, c.run)
	return c
}

func (c *operationCommand) takesRest() bool {
	return len(c.spec.args) > 0 && strings.HasSuffix(c.spec.args[len(c.spec.args)-1], "...")
}

// argument describes the argument at a position.
func (c *operationCommand) argument(at int) param.Param {
	if at >= len(c.spec.args) {
		return param.Param{}
	}
	name := strings.TrimSuffix(c.spec.args[at], "...")
	return c.params[slices.IndexFunc(c.params, func(p param.Param) bool { return p.Name == name })]
}

func (c *operationCommand) run(cmd *cobra.Command, session *api.Session, args []string) error {
	if c.refusal != nil {
		return c.refusal
	}
	for i, arg := range args {
		switch p := c.argument(min(i, len(c.spec.args)-1)); {
		case p.Type == "array":
			earlier, _ := c.input[p.Name].([]any)
			c.input[p.Name] = append(earlier, arg)
		case i < len(c.spec.args):
			c.input[p.Name] = arg
		default:
			c.input[p.Name] = strings.Join(args[len(c.spec.args)-1:], " ")
		}
	}
	if c.before != nil {
		if err := c.before(c.input); err != nil {
			return err
		}
	}
	if err := c.resolveCards(cmd.Context(), session); err != nil {
		return err
	}
	result, err := session.Call(cmd.Context(), c.spec.method, c.input)
	if err != nil {
		return err
	}
	return c.after(result)
}

func (c *operationCommand) printOutcome(result any) error {
	if c.app.json {
		return c.app.printBoard(result, nil)
	}
	view, err := render.ReadOutcome(result)
	if err != nil {
		return err
	}
	return c.app.print(nil, func(w io.Writer) { view.Write(w, strings.TrimPrefix(c.spec.method, "workboard.")) })
}

// resolveCards replaces each prefix in the input by the whole id of its card.
func (c *operationCommand) resolveCards(ctx context.Context, session *api.Session) error {
	params := slices.DeleteFunc(slices.Clone(c.params), func(p param.Param) bool {
		return p.Names != "card" || c.input[p.Name] == nil
	})
	if len(params) == 0 {
		return nil
	}
	return session.Board().Read(ctx, func(tx *board.Tx) (err error) {
		for _, p := range params {
			switch value := c.input[p.Name].(type) {
			case string:
				c.input[p.Name], err = tx.Resolve(value)
			case []any:
				for i := 0; i < len(value) && err == nil; i++ {
					value[i], err = tx.Resolve(value[i].(string))
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *operationCommand) completeArgument(
	cmd *cobra.Command, args []string, prefix string,
) ([]string, cobra.ShellCompDirective) {
	p := c.argument(len(args))
	if c.takesRest() && len(args) >= len(c.spec.args) {
		p = c.argument(len(c.spec.args) - 1)
	}
	if complete := c.app.completion(p); complete != nil {
		return complete(cmd, args, prefix)
	}
	if p.Name == fileArgument {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

// completion is nil for a parameter whose values are not known.
func (a *app) completion(p param.Param) cobra.CompletionFunc {
	switch {
	case len(p.Enum) > 0:
		return completeWords(p.Enum...)
	case p.Names == "board":
		return a.completeBoards
	case p.Names == "card":
		return a.completeCards
	}
	return nil
}
