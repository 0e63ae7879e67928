package dispatch

import (
	"context"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/ident"
)

// Presence says whether this caller can reach the Gateway's Workboard.
type Presence struct {
	Available bool   `json:"available"`
	Version   string `json:"version,omitzero"` // OpenClaw's
	Problem   string `json:"problem,omitzero"`
}

// Presence connects as a start would, and starts nothing.
func (d Dispatcher) Presence(ctx context.Context) (found Presence) {
	err := d.connected(ctx, func(l *link) error {
		found.Version = l.client.Version
		return l.hasWorkboard()
	})
	found.Available = err == nil
	if err != nil {
		found.Problem = err.Error()
	}
	return found
}

// SessionState is what is known of the session that a card is linked to.
type SessionState struct {
	Key string `json:"key"`
	// State is the Gateway's word: running, idle, done, failed, killed or timeout; missing if it
	// has no such session; or unknown, with a Problem, if it could not be asked.
	State   string `json:"state"`
	Problem string `json:"problem,omitzero"`
	// Run is the stored record of the card's run, which needs no Gateway.
	Run *RunRecord `json:"run,omitzero"`
}

// RunRecord is the last that OpenClaw recorded of a run.
type RunRecord struct {
	TaskID     string `json:"taskId"`
	Status     string `json:"status"`
	ObservedAt int64  `json:"observedAt"`
}

// Session looks up a card's session, and changes nothing. It gives nil for a card that has none.
func (d Dispatcher) Session(ctx context.Context, card *board.Card) (*SessionState, error) {
	if card.Session() == "" {
		return nil, nil
	}
	found := &SessionState{Key: card.Session(), State: "unknown"}
	tasks, err := readTasks(ctx, d.Board.State)
	if err != nil {
		return nil, err
	}
	if t := tasks.of(card); t != nil {
		found.Run = &RunRecord{TaskID: t.id, Status: t.status, ObservedAt: t.observedAt}
	}
	err = d.connected(ctx, func(l *link) error {
		key := found.Key
		if agent := l.inst.Config.UnassignedAgent; !strings.HasPrefix(key, "agent:") && agent != "" {
			key = ident.StoredSessionKey(agent, key)
		}
		row, err := l.describeSession(ctx, key)
		if err == nil {
			found.State = row.state()
		}
		return err
	})
	if err != nil {
		found.Problem = err.Error()
	}
	return found, nil
}

type sessionRow struct {
	Key, Label, DisplayName, Status string
	HasActiveRun, AbortedLastRun    bool
}

// describeSession gives a row with no key for a session that the Gateway does not have.
func (l *link) describeSession(ctx context.Context, key string) (sessionRow, error) {
	var described struct{ Session sessionRow }
	err := l.call(ctx, "sessions.describe", map[string]string{"key": key}, &described)
	return described.Session, err
}

func (s sessionRow) state() string {
	switch {
	case s.Key == "":
		return "missing"
	case s.HasActiveRun || s.Status == "running":
		return "running"
	case s.AbortedLastRun:
		return "killed"
	case s.Status == "":
		return "idle"
	}
	return s.Status
}
