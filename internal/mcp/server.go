// Package mcp offers the Workboard to one agent as tools of the Model Context Protocol.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/internal/ops"
	"github.com/remit/remit/internal/version"
	"github.com/remit/remit/internal/workboard"
)

// Options say what the agent may do beyond, or short of, the default.
type Options struct {
	// Card is the id, or a unique prefix, of the one card that the agent works on.
	Card string
	// Unrestricted stamps an agent's whole authority, even if that is more than its workspace.
	Unrestricted bool
}

// agent is the caller of every tool.
type agent struct {
	session *ops.Session
	tie     *tie // nil unless the agent is tied to a card
}

// New builds the server for the session's caller, who must be an agent.
func New(ctx context.Context, session ops.Session, options Options) (*sdk.Server, error) {
	if session.Caller.Agent == "" {
		return nil, errors.New("the tools act as an agent; name it with --as agent:<id>")
	}
	session.Caller.OwnWorkspace = !options.Unrestricted
	a := &agent{session: &session}
	instructions := fmt.Sprintf("You act on an OpenClaw Workboard as agent %s. Claim a card before you work on it, send heartbeats "+
		"while you work, and end with workboard_complete or workboard_block.", session.Caller.Agent)
	if options.Card != "" {
		a.tie = &tie{}
		err := session.Board().Read(ctx, func(tx *workboard.Tx) (err error) {
			a.tie.card, err = tx.Resolve(options.Card)
			return err
		})
		if err != nil {
			return nil, err
		}
		instructions += fmt.Sprintf(" Your card is %s. You can change only that card and the children that you create.", a.tie.card)
	}

	server := sdk.NewServer(&sdk.Implementation{Name: "remit", Version: version.Current().Version}, &sdk.ServerOptions{Instructions: instructions})
	for _, t := range tools() {
		if a.tie == nil || t.effect != changesBoard {
			sdk.AddTool(server, t.describe(a.tie != nil), a.handler(t))
		}
	}
	return server, nil
}

func (a *agent) handler(t tool) sdk.ToolHandlerFor[workboard.Input, any] {
	return func(ctx context.Context, _ *sdk.CallToolRequest, in workboard.Input) (*sdk.CallToolResult, any, error) {
		if in == nil {
			in = workboard.Input{}
		}
		result, err := t.run(ctx, a, in)
		if err != nil {
			return nil, nil, err
		}
		encoded, err := workboard.Marshal(result)
		if err != nil {
			return nil, nil, err
		}
		return &sdk.CallToolResult{
			Content: []sdk.Content{&sdk.TextContent{Text: string(encoded)}}, StructuredContent: json.RawMessage(encoded),
		}, nil, nil
	}
}
