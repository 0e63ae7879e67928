package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/internal/workboard"
)

// outcome is read from a result's JSON, so text shows nothing that JSON would redact.
type outcome struct {
	Card        *workboard.Card          `json:"card"`
	Cards       []*workboard.Card        `json:"cards"`
	Parent      *workboard.Card          `json:"parent"`
	Children    []*workboard.Card        `json:"children"`
	Token       string                   `json:"token"`
	Deleted     *bool                    `json:"deleted"`
	Attempts    []workboard.Attempt      `json:"attempts"`
	Content     []byte                   `json:"contentBase64"`
	Events      []workboard.Notification `json:"events"`
	Diagnostics []struct {
		Card        *workboard.Card        `json:"card"`
		Diagnostics []workboard.Diagnostic `json:"diagnostics"`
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

func (o *outcome) read(result any) error {
	encoded, err := workboard.Marshal(result)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, o, jsontext.AllowInvalidUTF8(true))
}

func (o *outcome) write(w io.Writer, method string) {
	for _, card := range slices.Concat([]*workboard.Card{o.Card, o.Parent}, o.Cards, o.Children) {
		if card != nil {
			writeCardLines(w, card)
		}
	}
	header, rows := o.table(method)
	switch {
	case len(rows) > 0:
		term.Table(w, "", header, rows)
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

func (o *outcome) table(method string) (header []string, rows [][]string) {
	add := func(cells ...string) { rows = append(rows, cleanCells(cells...)) }
	switch method {
	case "cards.runs":
		header = []string{"STARTED", "ENDED", "STATUS", "RUN", "ERROR"}
		for _, run := range o.Attempts {
			add(boardTime(run.StartedAt), boardTime(run.EndedAt), run.Status, run.RunID, run.Error)
		}
	case "cards.attachments.list", "cards.attachments.add":
		header = []string{"ATTACHMENT", "BYTES", "NAME", "NOTE"}
		for _, file := range o.Card.Metadata.Attachments {
			add(file.ID, fmt.Sprint(file.ByteSize), file.FileName, file.Note)
		}
	case "cards.diagnostics", "cards.diagnostics.refresh":
		header = []string{"CARD", "SEVERITY", "KIND", "TITLE", "DETAIL"}
		for _, entry := range o.Diagnostics {
			for _, found := range entry.Diagnostics {
				add(fmt.Sprintf("%.8s", entry.Card.ID), found.Severity, found.Kind, term.Cut(entry.Card.Title, 40), found.Detail)
			}
		}
	case "cards.stats":
		add("cards", fmt.Sprintf("%d active, %d archived", o.Active, o.Archived))
		add("by status", countsOf(o.ByStatus, workboard.Statuses))
		add("by agent", countsOf(o.ByAgent, slices.Sorted(maps.Keys(o.ByAgent))))
		if o.OldestReady > 0 {
			add("oldest ready", (time.Duration(o.OldestReady) * time.Millisecond).Round(time.Second).String())
		}
	case "boards.list":
		header = []string{"BOARD", "ACTIVE", "ARCHIVED", "NAME"}
		for _, board := range o.Boards {
			add(board.ID, fmt.Sprint(board.Active), fmt.Sprint(board.Archived), board.label())
		}
	case "notifications.subscribe":
		o.Subscriptions = []subscriptionView{*o.Subscription}
		fallthrough
	case "notifications.list":
		header = []string{"SUBSCRIPTION", "BOARD", "KINDS", "FOR"}
		for _, s := range o.Subscriptions {
			add(s.ID, s.BoardID, strings.Join(s.EventKinds, ","), phrase(s.CardID, s.SessionKey, s.RunID, s.Target))
		}
	case "notifications.events", "notifications.advance":
		header = []string{"TIME", "KIND", "MESSAGE"}
		for _, event := range o.Events {
			add(boardTime(event.CreatedAt), event.Kind, event.Message)
		}
	}
	return header, rows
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
