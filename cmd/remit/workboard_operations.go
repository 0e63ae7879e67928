package main

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/ops"
	"github.com/remit/remit/internal/workboard"
)

// operationCommand is a command that calls one operation, and whose flags are its parameters.
type operationCommand struct {
	*cobra.Command
	spec  operationSpec
	app   *app
	op    ops.Operation
	input workboard.Input // the flags write into it
	// refusal is a flag's value that is well formed and not allowed.
	refusal error
	// before may change the input, and after stands in for the usual printing.
	before func(in workboard.Input) error
	after  func(result any) error
}

func (a *app) addOperations(parent *cobra.Command, specs ...operationSpec) *cobra.Command {
	for _, spec := range specs {
		parent.AddCommand(a.newOperation(spec, ops.Write).Command)
	}
	return parent
}

func (a *app) newOperation(spec operationSpec, caller string) *operationCommand {
	op, _ := ops.Find("workboard." + spec.method)
	c := &operationCommand{spec: spec, app: a, op: op, input: workboard.Input{}}
	c.Command = &cobra.Command{Use: spec.use, Short: spec.short, Args: cobra.ExactArgs(len(spec.args)), ValidArgsFunction: c.completeArgument}
	if c.Short == "" {
		c.Short = strings.TrimSuffix(op.Summary, ".")
	}
	if n := len(spec.args); n > 0 && strings.HasSuffix(spec.args[n-1], "...") {
		c.Args = cobra.MinimumNArgs(n)
	}
	maps.Copy(c.input, spec.fixed)
	for _, param := range op.Parameters() {
		isArgument := slices.Contains(spec.args, param.Name) || slices.Contains(spec.args, param.Name+"...")
		if !isArgument && !spec.fixed.Has(param.Name) && param.Name != "patch" { // a patch's fields have flags of their own
			c.addFlag("", param)
		}
	}
	c.after = c.printOutcome
	a.boardCommand(c.Command, caller, c.run)
	return c
}

func (c *operationCommand) run(cmd *cobra.Command, session *ops.Session, args []string) error {
	if c.refusal != nil {
		return c.refusal
	}
	for i, name := range c.spec.args {
		switch name, rest := strings.CutSuffix(name, "..."); {
		case !rest:
			c.input[name] = args[i]
		case name == "ids":
			c.input[name] = jsonList(args[i:])
		default:
			c.input[name] = strings.Join(args[i:], " ")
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
	result, err := session.Call(cmd.Context(), c.op.Name, c.input)
	if err != nil {
		return err
	}
	return c.after(result)
}

func (c *operationCommand) printOutcome(result any) error {
	var view outcome
	if !c.app.json {
		if err := view.read(result); err != nil {
			return err
		}
	}
	return c.app.printBoard(result, func(w io.Writer) { view.write(w, c.spec.method) })
}

// namesCard reports whether a parameter holds the id of a card, or a list of them.
func (c *operationCommand) namesCard(param string) bool {
	if param == "id" {
		return strings.HasPrefix(c.spec.method, "cards.") && c.spec.method != "cards.attachments.get"
	}
	return slices.Contains([]string{"ids", "parents", "parentId", "childId", "cardId", "targetCardId", "createdByCardId", "createdCardIds"}, param)
}

// resolveCards replaces each prefix in the input by the whole id of its card.
func (c *operationCommand) resolveCards(ctx context.Context, session *ops.Session) error {
	params := slices.DeleteFunc(slices.Sorted(maps.Keys(c.input)), func(param string) bool { return !c.namesCard(param) })
	if len(params) == 0 {
		return nil
	}
	return session.Board().Read(ctx, func(tx *workboard.Tx) (err error) {
		for _, param := range params {
			switch value := c.input[param].(type) {
			case string:
				c.input[param], err = tx.Resolve(value)
			case []any:
				for i := 0; i < len(value) && err == nil; i++ {
					prefix, _ := value[i].(string)
					value[i], err = tx.Resolve(prefix)
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *operationCommand) completeArgument(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	switch at := len(args); {
	case slices.Contains(c.spec.args, "ids..."), at < len(c.spec.args) && c.namesCard(c.spec.args[at]):
		return c.app.completeCards(cmd, args, prefix)
	case at < len(c.spec.args) && c.spec.args[at] == fileArgument:
		return nil, cobra.ShellCompDirectiveDefault
	case at < len(c.spec.args) && strings.HasPrefix(c.spec.method, "boards."):
		return c.app.completeBoards(cmd, args, prefix)
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

func jsonList(texts []string) []any {
	items := make([]any, len(texts))
	for i, text := range texts {
		items[i] = text
	}
	return items
}
