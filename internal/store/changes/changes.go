// Package changes keeps a record of each change that remit makes to the config or to cards' authority, by which
// package undo takes it back.
package changes

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
)

const (
	dir = statedir.RemitDir + "/changes"
	// keptRecords is how many changes can be undone.
	keptRecords = 100
)

var format = store.Format{Version: 1}

// Record is one change. It is stored before the change is made, so that a kill leaves none without its undo.
type Record struct {
	store.Header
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

	state statedir.State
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
func Begin(state statedir.State, r Record) (*Record, error) {
	known, err := IDs(state)
	if err != nil {
		return nil, err
	}
	next := 1
	if len(known) > 0 {
		next += Number(known[0])
	}
	r.state, r.At = state, time.Now().UTC().Truncate(time.Second)
	r.ID = fmt.Sprintf("%d-%s", next, strings.ToLower(rand.Text()[:4]))
	r.Unfinished = true
	return &r, r.Save()
}

// Finish stores the record as it is now, and deletes the oldest beyond the limit.
func (r *Record) Finish() error {
	r.Unfinished = false
	if err := r.Save(); err != nil {
		return err
	}
	known, err := IDs(r.state)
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

// Lines are the shell lines that undo the change, from any shell.
func (r *Record) Lines() []string { return []string{r.state.Shell().Remit("undo", r.ID, "--yes")} }

// Save stores the record as it is now.
func (r *Record) Save() error {
	if err := format.Write(pathOf(r.state, r.ID), r); err != nil {
		return fmt.Errorf("record the change: %w", err)
	}
	return nil
}

func pathOf(state statedir.State, id string) string { return state.Path(dir, id+".json") }

// Number is the running number of an id.
func Number(id string) int {
	digits, _, _ := strings.Cut(id, "-")
	n, _ := strconv.Atoi(digits) // 0 for a file that is no record
	return n
}

// IDs lists the records, newest first.
func IDs(state statedir.State) (found []string, err error) {
	entries, err := os.ReadDir(state.Path(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if id, isJSON := strings.CutSuffix(entry.Name(), ".json"); isJSON && Number(id) > 0 {
			found = append(found, id)
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return cmp.Compare(Number(b), Number(a)) })
	return found, err
}

// Read gives the record with one of the [IDs].
func Read(state statedir.State, id string) (*Record, error) {
	r := &Record{state: state}
	if err := format.Read(pathOf(state, id), r); err != nil {
		return nil, err
	}
	if r.ID != id {
		return nil, fmt.Errorf("%s is %w: it holds another change", pathOf(state, id), store.ErrDamaged)
	}
	return r, nil
}
