package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/gateway"
	"github.com/remit/remit/internal/ops"
	"github.com/remit/remit/internal/workboard"
)

func newCreateCommand(a *app) *cobra.Command {
	c := a.newOperation(operationSpec{use: "create TITLE...", method: "cards.create", args: []string{"title..."}}, gateway.Admin)
	c.Long = `Creates a card. It keeps its creator's authority, which is printed on stderr.
As in OpenClaw, that is the whole host, unless --as names a narrower caller.

A workspace is of kind dir unless --workspace-kind names another.
A template gives the notes, labels and priority that no flag does.` + boardExitHelp
	c.Example = `  remit workboard create Fix the login page --template bugfix --agent web
  remit workboard create Update the manual --workspace ~/work/docs --as agent:docs`
	c.before = func(in workboard.Input) error {
		if workspace := in.Object("workspace"); workspace != nil && !workspace.Has("kind") {
			workspace["kind"] = "dir"
		}
		return workboard.FillFromTemplate(in)
	}
	c.after = func(result any) error {
		if created, ok := result.(ops.CardResult); ok {
			a.note("the card's authority: " + describeAccess(created.Card.Metadata.Automation.WorkspaceAccess))
		}
		return c.printOutcome(result)
	}
	return c.Command
}

func newBulkCommand(a *app) *cobra.Command {
	c := a.newOperation(operationSpec{use: "bulk CARD...", method: "cards.bulk", args: []string{"ids..."}}, ops.Write)
	update, _ := ops.Find("workboard.cards.update")
	for _, param := range update.Parameters() {
		if !slices.Contains([]string{"id", "patch", "expectedUpdatedAt"}, param.Name) {
			c.addFlag("", param)
		}
	}
	c.Example = "  remit workboard bulk 3f2a 91c0 --priority high\n  remit workboard bulk 3f2a 91c0 --archived"
	c.before = func(in workboard.Input) error {
		if changes := len(in) - 1; changes == 0 || changes > 1 && in.Has("archived") {
			return errors.New("give either --archived or the fields to change")
		}
		return nil
	}
	return c.Command
}

func newExportCommand(a *app) *cobra.Command {
	c := a.newOperation(operationSpec{use: "export", method: "cards.export", short: "Print every card as JSON, without the content of attachments"}, ops.Write)
	c.after = a.streamBoard
	return c.Command
}

func newDiagnosticsCommand(a *app) *cobra.Command {
	cmd := a.newOperation(operationSpec{use: "diagnostics", method: "cards.diagnostics"}, ops.Write).Command
	return a.addOperations(cmd, operationSpec{use: "refresh", method: "cards.diagnostics.refresh"})
}
