// Package undo keeps a record of the changes that remit makes to the config and to cards' authority, and takes one
// back without touching anything else.
package undo

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/host/fileowner"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/term"
)

const (
	dir     = openclaw.RemitDir + "/changes"
	version = 1
	// keptRecords is how many changes can be undone.
	keptRecords = 100
)

// Record is one change. It is stored before the change is made, so that a kill leaves none without its undo.
type Record struct {
	Version int `json:"version"`
	// ID is a running number, then a random part by which a pasted command fits no other installation.
	ID      string    `json:"id"`
	At      time.Time `json:"at"`
	Command string    `json:"command"`
	Keys    []Key     `json:"keys,omitempty"`
	// NewConfig is true if there was no config file before.
	NewConfig bool   `json:"newConfig,omitzero"`
	Cards     []Card `json:"cards,omitempty"`
	// Unfinished is true until the change is known to be made. After a kill, only the keys and cards can tell.
	Unfinished bool `json:"unfinished,omitzero"`

	state openclaw.State
}

// Key is the change to one key of the config.
type Key struct {
	configedit.Step
	Undone bool `json:"undone,omitzero"`
}

// Card is the change to one card's authority.
type Card struct {
	board.Narrowing
	Undone bool `json:"undone,omitzero"`
}

// Begin stores the record of a change that is about to be made. Follow it with [Record.Finish] or [Record.Abandon].
func Begin(state openclaw.State, r Record) (*Record, error) {
	known, err := ids(state)
	if err != nil {
		return nil, err
	}
	next := 1
	if len(known) > 0 {
		next += number(known[0])
	}
	r.Version, r.state, r.At = version, state, time.Now().UTC().Truncate(time.Second)
	r.ID = fmt.Sprintf("%d-%s", next, strings.ToLower(rand.Text()[:4]))
	r.Unfinished = true
	return &r, r.save()
}

// Finish stores the record as it is now, and deletes the oldest beyond the limit.
func (r *Record) Finish() error {
	r.Unfinished = false
	if err := r.save(); err != nil {
		return err
	}
	known, err := ids(r.state)
	for _, id := range known[min(len(known), keptRecords):] {
		err = errors.Join(err, os.Remove(pathOf(r.state, id)))
	}
	return err
}

// Abandon deletes the record of a change that was not made. One that stays has nothing to undo.
func (r *Record) Abandon() { _ = os.Remove(pathOf(r.state, r.ID)) }

// ConfigChange is the record of a draft.
func ConfigChange(command string, draft *configedit.Draft) Record {
	r := Record{Command: command, NewConfig: draft.MakesConfig()}
	for _, step := range draft.Steps() {
		r.Keys = append(r.Keys, Key{Step: step})
	}
	return r
}

// Command is the command that undoes a change, without the installation.
func Command(id string) string { return "remit undo " + id + " --yes" }

// Lines are the shell lines that undo the change, from any shell.
func (r *Record) Lines() []string { return []string{term.Unquote(r.state.Pasteable(Command(r.ID)))} }

func (r *Record) save() error {
	text, err := json.Marshal(r, openclaw.LenientJSON, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	like, err := fileowner.MkdirAll(r.state.Path(dir))
	if err == nil {
		err = fileowner.WriteFile(pathOf(r.state, r.ID), append(text, '\n'), 0o600, like)
	}
	if err != nil {
		return fmt.Errorf("record the change: %w", err)
	}
	return nil
}

func pathOf(state openclaw.State, id string) string { return state.Path(dir, id+".json") }

func number(id string) int {
	digits, _, _ := strings.Cut(id, "-")
	n, _ := strconv.Atoi(digits) // 0 for a file that is no record
	return n
}

// ids lists the records, newest first.
func ids(state openclaw.State) (found []string, err error) {
	entries, err := os.ReadDir(state.Path(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if id, isJSON := strings.CutSuffix(entry.Name(), ".json"); isJSON && number(id) > 0 {
			found = append(found, id)
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return cmp.Compare(number(b), number(a)) })
	return found, err
}

func read(state openclaw.State, id string) (*Record, error) {
	text, err := os.ReadFile(pathOf(state, id))
	if err != nil {
		return nil, err
	}
	r := &Record{state: state}
	if json.Unmarshal(text, r, openclaw.LenientJSON) != nil || r.Version != version || r.ID != id {
		return nil, fmt.Errorf("%s is damaged or from a newer remit", pathOf(state, id))
	}
	return r, nil
}

// Summary is a record in a list.
type Summary struct {
	ID      string    `json:"id"`
	At      time.Time `json:"at,omitzero"`
	Command string    `json:"command"`
	Keys    int       `json:"keys"`
	Cards   int       `json:"cards"`
	// Undone counts the keys and cards that have been taken back.
	Undone int `json:"undone"`
	// Unfinished is true if the command did not get to its end. Keys and Cards then count only those in effect.
	Unfinished bool `json:"unfinished,omitzero"`
	// Problem says why the record cannot be read.
	Problem string `json:"problem,omitempty"`
}

// List gives the recorded changes, newest first.
func List(ctx context.Context, where openclaw.Location) ([]Summary, error) {
	state, err := openclaw.Locate(where)
	if err != nil {
		return nil, err
	}
	known, err := ids(state)
	all := []Summary{}
	for _, id := range known {
		r, unreadable := read(state, id)
		if unreadable != nil {
			all = append(all, Summary{ID: id, Problem: unreadable.Error()})
			continue
		}
		if r.Unfinished {
			all = append(all, r.inEffect(ctx, where))
			continue
		}
		s := Summary{ID: id, At: r.At, Command: r.Command, Keys: len(r.Keys), Cards: len(r.Cards)}
		s.Undone = len(slices.DeleteFunc(r.Keys, func(k Key) bool { return !k.Undone })) +
			len(slices.DeleteFunc(r.Cards, func(c Card) bool { return !c.Undone }))
		all = append(all, s)
	}
	return all, err
}

// inEffect sums up an unfinished change by what there is to take back.
func (r *Record) inEffect(ctx context.Context, where openclaw.Location) Summary {
	s := Summary{ID: r.ID, At: r.At, Command: r.Command, Unfinished: true}
	plan, err := Prepare(ctx, where, r.ID, func(context.Context, map[string]string) (string, error) { return "", nil })
	switch {
	case err != nil:
		s.Problem = "it was not finished, and may not have been made: " + err.Error()
	case len(r.Keys) > 0:
		s.Keys = len(plan.Reverted)
	default:
		s.Cards = len(plan.Reverted)
	}
	return s
}
