package render

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/term"
)

// Outcome is read from a result's JSON, so text shows nothing that JSON would redact.
type Outcome struct {
	Card        *board.Card          `json:"card"`
	Cards       []*board.Card        `json:"cards"`
	Parent      *board.Card          `json:"parent"`
	Children    []*board.Card        `json:"children"`
	Token       string               `json:"token"`
	Deleted     *bool                `json:"deleted"`
	Attempts    []board.Attempt      `json:"attempts"`
	Content     []byte               `json:"contentBase64"`
	Kept        []board.Attachment   `json:"kept"`
	Events      []board.Notification `json:"events"`
	Diagnostics []struct {
		Card        *board.Card        `json:"card"`
		Diagnostics []board.Diagnostic `json:"diagnostics"`
	} `json:"diagnostics"`
	Board         *boardView         `json:"board"`
	Boards        []boardView        `json:"boards"`
	Subscription  *subscriptionView  `json:"subscription"`
	Subscriptions []subscriptionView `json:"subscriptions"`
	boardView                        // the counts of cards.stats
}

type boardView struct {
	ID          string         `json:"id"`
	Name        string         `json:"name"`
	ArchivedAt  int64          `json:"archivedAt"`
	Active      int            `json:"active"`
	Archived    int            `json:"archived"`
	ByStatus    map[string]int `json:"byStatus"`
	ByAgent     map[string]int `json:"byAgent"`
	OldestReady int64          `json:"oldestReadyAgeMs"`
}

type subscriptionView struct {
	ID         string   `json:"id"`
	BoardID    string   `json:"boardId"`
	CardID     string   `json:"cardId"`
	SessionKey string   `json:"sessionKey"`
	RunID      string   `json:"runId"`
	Target     string   `json:"target"`
	EventKinds []string `json:"eventKinds"`
}

// ReadOutcome takes the result of any operation on the board.
func ReadOutcome(result any) (o Outcome, err error) {
	encoded, err := board.Marshal(result)
	if err != nil {
		return o, err
	}
	err = json.Unmarshal(encoded, &o, jsontext.AllowInvalidUTF8(true))
	return o, err
}

// Write takes the operation's name without "workboard.".
func (o *Outcome) Write(w io.Writer, method string) {
	for _, card := range slices.Concat([]*board.Card{o.Card, o.Parent}, o.Cards, o.Children) {
		if card != nil {
			Cards(w, card)
		}
	}
	header, table := o.table(method)
	switch {
	case len(table) > 0:
		table.write(w, "", header...)
	case header != nil:
		fmt.Fprintln(w, "none")
	case o.Token != "":
		fmt.Fprintln(w, "token:", term.Clean(o.Token))
	case o.Board != nil:
		fmt.Fprintln(w, term.Clean(phrase("board", o.Board.ID, o.Board.label())))
	case o.Deleted != nil && *o.Deleted:
		fmt.Fprintln(w, "deleted")
	case o.Deleted != nil:
		fmt.Fprintln(w, "nothing to delete")
	}
}

func (o *Outcome) table(method string) (header []string, table rows) {
	switch method {
	case "cards.runs":
		header = []string{"STARTED", "ENDED", "STATUS", "RUN", "ERROR"}
		for _, run := range o.Attempts {
			table.add(boardTime(run.StartedAt), boardTime(run.EndedAt), run.Status, run.RunID, run.Error)
		}
	case "cards.attachments.list", "cards.attachments.add":
		header = []string{"ATTACHMENT", "BYTES", "NAME", "NOTE"}
		for _, file := range o.Card.Metadata.Attachments {
			table.add(file.ID, fmt.Sprint(file.ByteSize), file.FileName, file.Note)
		}
		for _, file := range o.Kept {
			table.add(file.ID, fmt.Sprint(file.ByteSize), file.FileName, phrase("(pushed off, and kept)", file.Note))
		}
	case "cards.diagnostics", "cards.diagnostics.refresh":
		header = []string{"CARD", "SEVERITY", "KIND", "TITLE", "DETAIL"}
		for _, entry := range o.Diagnostics {
			for _, found := range entry.Diagnostics {
				table.add(
					fmt.Sprintf("%.8s", entry.Card.ID), found.Severity, found.Kind, term.Cut(entry.Card.Title, 40), found.Detail,
				)
			}
		}
	case "cards.stats":
		table.add("cards", fmt.Sprintf("%d active, %d archived", o.Active, o.Archived))
		table.add("by status", countsOf(o.ByStatus, board.Statuses))
		table.add("by agent", countsOf(o.ByAgent, slices.Sorted(maps.Keys(o.ByAgent))))
		if o.OldestReady > 0 {
			table.add("oldest ready", (time.Duration(o.OldestReady) * time.Millisecond).Round(time.Second).String())
		}
	case "boards.list":
		header = []string{"BOARD", "ACTIVE", "ARCHIVED", "NAME"}
		for _, board := range o.Boards {
			table.add(board.ID, fmt.Sprint(board.Active), fmt.Sprint(board.Archived), board.label())
		}
	case "notifications.subscribe":
		o.Subscriptions = []subscriptionView{*o.Subscription}
		fallthrough
	case "notifications.list":
		header = []string{"SUBSCRIPTION", "BOARD", "KINDS", "FOR"}
		for _, s := range o.Subscriptions {
			table.add(s.ID, s.BoardID, strings.Join(s.EventKinds, ","), phrase(s.CardID, s.SessionKey, s.RunID, s.Target))
		}
	case "notifications.events", "notifications.advance":
		header = []string{"TIME", "KIND", "MESSAGE"}
		for _, event := range o.Events {
			table.add(boardTime(event.CreatedAt), event.Kind, event.Message)
		}
	}
	return header, table
}

func (b boardView) label() string {
	if b.ArchivedAt != 0 {
		return phrase(b.Name, "(archived)")
	}
	return b.Name
}

func countsOf(counts map[string]int, order []string) string {
	var parts []string
	for _, name := range order {
		if counts[name] > 0 {
			parts = append(parts, fmt.Sprint(name, " ", counts[name]))
		}
	}
	return strings.Join(parts, ", ")
}
