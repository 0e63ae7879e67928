package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/render"
)

func newCreateCommand(a *app) *cobra.Command {
	c := a.boardOperation(
		operationSpec{use: "create TITLE...", method: "cards.create", args: []string{"title..."}}, gateway.Admin,
	)
	c.Long = `Creates a card. It keeps its creator's authority, which is printed on stderr.
As in OpenClaw, that is the whole host, unless --as names a narrower caller.

A workspace is of kind dir unless --workspace-kind names another.
A template gives the notes, labels and priority that no flag does.` + boardExitHelp
	c.Example = `  remit workboard create Fix the login page --template bugfix --agent web
  remit workboard create Update the manual --workspace ~/work/docs --as agent:docs`
	c.before = fillFromTemplate
	c.after = func(result any) error {
		if created, ok := result.(api.CardResult); ok {
			access := created.Card.Metadata.Automation.WorkspaceAccess
			a.note("the card's authority: " + render.Access(access, a.onKernel(c.Context(), created.Card)))
		}
		return c.printOutcome(result)
	}
	return c.Command
}

// onKernel is false unless the config shows that a card's agent is on the back end remit.
func (a *app) onKernel(ctx context.Context, card *board.Card) bool {
	inst, err := openclaw.Open(ctx, a.location(), "")
	if err != nil {
		return false
	}
	defer inst.Close()
	return inst.Config != nil && inst.Config.Agent(cmp.Or(card.AgentID, inst.Config.UnassignedAgent)).OnKernel()
}

func newUpdateCommand(a *app) *cobra.Command {
	c := a.operationCommand(operationSpec{use: "update CARD", method: "workboard.cards.update", args: oneCard})
	c.after = c.printOutcome
	reset := c.Flags().Bool("reset-authority", false,
		"give the card the authority of the operator that --as names, even if that is more than it has")
	return a.boardCommand(c.Command, api.Write, func(cmd *cobra.Command, session *api.Session, args []string) error {
		session.AsGateway = *reset
		if *reset && c.input["workspace"] == nil {
			c.input["workspace"] = nil // naming it is what stamps the card
		}
		return c.run(cmd, session, args)
	})
}

// fillFromTemplate gives a new card those of its template's fields that no flag has set.
func fillFromTemplate(in param.Object) error {
	for _, template := range board.TemplateFields {
		if in["templateId"] == template.ID {
			preset := param.Object{"priority": template.Priority, "labels": template.Label, "notes": template.Notes}
			for name, value := range preset {
				if in[name] == nil {
					in[name] = value
				}
			}
		}
	}
	return nil
}

func newBulkCommand(a *app) *cobra.Command {
	c := a.boardOperation(operationSpec{use: "bulk CARD...", method: "cards.bulk", args: []string{"ids..."}}, api.Write)
	c.Example = "  remit workboard bulk 3f2a 91c0 --priority high\n  remit workboard bulk 3f2a 91c0 --archived"
	c.before = func(in param.Object) error {
		if changes := len(in) - 1; changes == 0 || changes > 1 && in["archived"] != nil {
			return errors.New("give either --archived or the fields to change")
		}
		return nil
	}
	return c.Command
}

func newExportCommand(a *app) *cobra.Command {
	c := a.boardOperation(
		operationSpec{
			use: "export", method: "cards.export", short: "Print every card as JSON, without the content of attachments",
		},
		api.Write,
	)
	c.after = a.streamBoard
	return c.Command
}

func newDiagnosticsCommand(a *app) *cobra.Command {
	cmd := a.boardOperation(operationSpec{use: "diagnostics", method: "cards.diagnostics"}, api.Write).Command
	return a.addOperations(cmd, operationSpec{use: "refresh", method: "cards.diagnostics.refresh"})
}
