// Package mcp offers the Workboard to one agent as tools of the Model Context Protocol.
package mcp

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/version"
)

// Options say what the agent may do beyond, or short of, the default.
type Options struct {
	// Card is the id, or a unique prefix, of the one card that the agent works on.
	Card string
	// Unrestricted stamps an agent's whole authority, even if that is more than its workspace.
	Unrestricted bool
}

// New builds the server for the session's caller, who must be an agent.
func New(ctx context.Context, session api.Session, options Options) (*sdk.Server, error) {
	if session.Caller.Agent == "" {
		return nil, errors.New("the tools act as an agent; name it with --as agent:<id>")
	}
	session.Caller.OwnWorkspace = !options.Unrestricted
	var confined *confinement
	instructions := fmt.Sprintf("You act on an OpenClaw Workboard as agent %s. "+
		"Claim a card before you work on it, send heartbeats "+
		"while you work, and end with workboard_complete or workboard_block.", session.Caller.Agent)
	if options.Card != "" {
		confined = &confinement{}
		err := session.Board().Read(ctx, func(tx *board.Tx) (err error) {
			confined.card, err = tx.Resolve(options.Card)
			return err
		})
		if err != nil {
			return nil, err
		}
		instructions += fmt.Sprintf(" Your card is %s. You can change only that card and the children that you create.",
			confined.card)
	}

	server := sdk.NewServer(&sdk.Implementation{Name: "remit", Version: version.Current().Version},
		&sdk.ServerOptions{Instructions: instructions})
	for _, t := range tools(confined) {
		if confined == nil || t.effect != changesBoard {
			sdk.AddTool(server, t.describe(confined != nil), t.handler(&session, confined))
		}
	}
	return server, nil
}

func (t tool) handler(session *api.Session, confined *confinement) sdk.ToolHandlerFor[param.Object, any] {
	t.operation.Name = t.name
	return func(ctx context.Context, _ *sdk.CallToolRequest, in param.Object) (*sdk.CallToolResult, any, error) {
		if t.effect == addsToCard || t.effect == changesCard {
			if err := confined.admit(in); err != nil {
				return nil, nil, err
			}
		}
		result, err := session.Run(ctx, t.operation, in)
		if err != nil {
			return nil, nil, err
		}
		encoded, err := board.Marshal(result)
		if err != nil {
			return nil, nil, err
		}
		return &sdk.CallToolResult{
			Content: []sdk.Content{&sdk.TextContent{Text: string(encoded)}}, StructuredContent: jsontext.Value(encoded),
		}, nil, nil
	}
}
