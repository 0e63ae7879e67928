package dispatch

import (
	"context"
	"errors"
	"fmt"

	"github.com/remit/remit/internal/board"
)

// Open links a card to a new session, in which nothing runs yet. The engine and model may be empty.
func (d Dispatcher) Open(ctx context.Context, id, engine, model string) (*board.Card, error) {
	card, err := d.Card(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := unlinked(card); err != nil {
		return nil, err
	}
	var session struct{ Key string }
	err = d.connected(ctx, func(l *link) error {
		return l.call(ctx, "sessions.create", struct {
			Agent string `json:"agentId,omitempty"`
			Label string `json:"label"`
			Model string `json:"model,omitempty"`
		}{card.AgentID, fmt.Sprintf("%s (%.8s)", card.Title, card.ID), model}, &session)
	})
	if err == nil && session.Key == "" {
		err = errors.New("the Gateway made no session")
	}
	if err != nil {
		return nil, err
	}
	in := board.UpdateParams{Target: board.Target{ID: id}}
	in.SessionKey, in.RunID, in.TaskID, in.Execution.Given = &session.Key, new(""), new(""), true
	if model != "" {
		in.Execution.Value = &board.ExecutionFields{
			ID: id + ":agent-session", Mode: "manual", Status: "idle", Engine: engine, Model: model, SessionKey: session.Key,
		}
	}
	err = d.Board.Write(ctx, func(tx *board.Tx) (err error) {
		card, err = tx.Card(id)
		if err != nil {
			return err
		}
		err = unlinked(card)
		if err == nil {
			card, err = tx.Update(in)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("session %s was made, but not linked: %w", session.Key, err)
	}
	return card, nil
}

func unlinked(card *board.Card) error {
	if session := card.Session(); session != "" {
		return &board.Refusal{Message: fmt.Sprintf("card %s already has the session %s", card.ID, session)}
	}
	return nil
}
