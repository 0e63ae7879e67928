package enforce

import (
	"context"
	"errors"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/ident"
)

// addSession adds the session that a call names, and the card on which it works.
func (r *run) addSession(ctx context.Context, found *related, name string) error {
	key := r.wholeKey(name)
	session := input.RelatedSession{Agent: agentID(ident.SessionAgent(key)), Kind: "unknown"}
	if session.Agent == "" {
		found.Sessions = append(found.Sessions, session)
		return nil
	}
	var err error
	session.Relation, err = r.relationTo(ctx, session.Agent, key)
	if err != nil {
		return err
	}
	session.Kind, err = r.kindOfTarget(ctx, found, Session{Key: key})
	found.SessionAgent, found.Sessions = session.Agent, append(found.Sessions, session)
	return err
}

// wholeKey spells out the aliases whose agent is certain. Any other name stays as it is, in lower case.
func (r *run) wholeKey(name string) string {
	inst := r.around.view.inst
	switch {
	case name == "current":
		return r.ownKey()
	case name == "main" && inst.Release.QualifiesSessions && !inst.Config.SessionStoreHasOwner():
		return ident.StoredSessionKey(r.Run.Agent, name)
	}
	return ident.Fold(name)
}

func (r *run) ownKey() string { return ident.StoredSessionKey(r.Run.Agent, r.Run.SessionKey) }

func (r *run) relationTo(ctx context.Context, agent, key string) (string, error) {
	switch key {
	case r.around.stored.Parent:
		return "parent", nil
	case ident.Fold(r.origin.sentBy):
		return "sender", nil
	}
	stored, err := r.around.view.storedSession(ctx, agent, key)
	if stored.Parent == r.ownKey() {
		return "child", err
	}
	return "", err
}

func (r *run) kindOfTarget(ctx context.Context, found *related, target Session) (string, error) {
	_, rest := target.splitKey()
	switch {
	case target.namesCard():
		card, err := findRunCard(ctx, r.state, target)
		if errors.Is(err, board.ErrNoCard) || errors.Is(err, errMismatch) {
			return "unknown", nil
		}
		found.addCards("session", card.WorkOrder)
		return "card", err
	case strings.HasPrefix(rest, "acp:"):
		return "harness", nil
	case strings.HasPrefix(rest, "subagent:"):
		return "subagent", nil
	}
	return "chat", nil
}
