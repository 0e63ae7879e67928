package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/param"
)

type message struct {
	Role    string
	Content jsontext.Value // a text, or a list of parts
}

// Capture gives the card of a session, and makes one from the session's name, state and last
// exchange if there is none. A title that is not empty wins over the session's name.
func (d Dispatcher) Capture(ctx context.Context, key, title, boardID string) (card *board.Card, err error) {
	var session sessionRow
	var history struct{ Messages []message }
	err = d.connected(ctx, func(l *link) (err error) {
		session, err = l.describeSession(ctx, key)
		if err != nil {
			return err
		}
		if session.Key == "" {
			return &board.Refusal{Message: fmt.Sprintf("the Gateway has no session %s; %s lists them",
				key, d.Board.State.Shell().OpenClaw("sessions"))}
		}
		return l.call(ctx, "chat.history", map[string]any{"sessionKey": session.Key, "limit": 40}, &history)
	})
	if err != nil {
		return nil, err
	}
	in := session.card(history.Messages)
	in.BoardID = boardID
	if title != "" {
		in.Title = &title
	}
	err = d.Board.Write(ctx, func(tx *board.Tx) (err error) {
		card, err = tx.Capture(board.CaptureParams{CardFields: in})
		return err
	})
	return card, err
}

func (s sessionRow) card(messages []message) board.CardFields {
	// A worker's prompt holds its claim token, the worker may repeat it, and any agent can read a card.
	var prompts []string
	for _, m := range messages {
		prompts = append(prompts, m.text())
	}
	asked := flows.Redact(lastText(messages, "user"), prompts...)
	answered := flows.Redact(lastText(messages, "assistant"), prompts...)
	title := flows.Redact(cmp.Or(s.Label, s.DisplayName, asked, s.Key), prompts...)
	notes := "Session: " + s.Key
	if asked != "" {
		notes += "\n\nLast asked: " + excerpt(asked, 1500)
	}
	if answered != "" {
		notes += "\n\nLast answered: " + excerpt(answered, 1500)
	}
	in := board.CardFields{SessionKey: &s.Key, Title: new(excerpt(title, 180)), Notes: &notes}
	if agent := ident.SessionAgent(s.Key); agent != "" {
		in.AgentID = &agent
	}
	switch s.state() {
	case "running":
		in.Status = new(param.Verbatim("running"))
	case "failed", "killed", "timeout":
		in.Status = new(param.Verbatim("blocked"))
	case "done":
		in.Status = new(param.Verbatim("review"))
	}
	return in
}

func (m message) text() (text string) {
	var parts []struct{ Type, Text string }
	if json.Unmarshal(m.Content, &text, lenient.JSON) != nil &&
		json.Unmarshal(m.Content, &parts, lenient.JSON) == nil {
		for _, part := range parts {
			if part.Type == "text" {
				text += part.Text + " "
			}
		}
	}
	return text
}

func lastText(messages []message, role string) string {
	for _, m := range slices.Backward(messages) {
		if text := m.text(); m.Role == role && strings.TrimSpace(text) != "" {
			return text
		}
	}
	return ""
}

// excerpt gives a text on one line, within a limit in UTF-16 units.
func excerpt(text string, limit int) string {
	units := utf16.Encode([]rune(strings.Join(strings.Fields(text), " ")))
	if len(units) <= limit {
		return string(utf16.Decode(units))
	}
	return strings.TrimSuffix(string(utf16.Decode(units[:limit-1])), "\uFFFD") + "…"
}
