// Package undo takes one recorded change back, without touching anything else.
package undo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/remit/remit/internal/narrow"
	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/changes"
)

const changedSince = "it has changed since"

// Plan is what undoing one change would do. Nothing has changed before [Plan.Apply].
type Plan struct {
	ID      string `json:"id"`
	Command string `json:"command"`
	// Reverted are the keys and cards that get their old value back, or would.
	Reverted []Item `json:"reverted"`
	// Left are those that stay as they are, with the reason.
	Left []Item `json:"left"`
	// Already counts those that are undone.
	Already int `json:"already"`
	// Refusal says why remit cannot edit the config.
	Refusal string   `json:"refusal,omitempty"`
	Applied bool     `json:"applied"`
	Notes   []string `json:"-"`

	where  statedir.Location
	state  statedir.State
	record *changes.Record
	draft  *configedit.Draft
	frees  []string // the confined agents that the draft takes off their back end
}

// Item is a key of the config, or a card.
type Item struct {
	Key    string `json:"key,omitempty"`
	CardID string `json:"cardId,omitempty"`
	Title  string `json:"title,omitempty"`
	// From is the value or authority that the change gave, and To the one before it. Null is none.
	From   any    `json:"from"`
	To     any    `json:"to"`
	Reason string `json:"reason,omitempty"`

	index int // in the record
}

// Prepare plans the undoing of the change with an id, or with that running number.
func Prepare(ctx context.Context, where statedir.Location, id string) (*Plan, error) {
	p, err := compare(ctx, where, id)
	if err != nil || p.draft == nil || !p.Pending() {
		return p, err
	}
	if len(p.frees) > 0 {
		p.Refusal = "it would take " + strings.Join(p.frees, ", ") + " out of remit's sandbox, which is for " +
			p.state.Shell().Remit("confine --undo", p.frees...)
		return p, nil
	}
	p.Refusal, err = narrow.StoppedAgent(ctx, where, nil, p.draft.Texts())
	if err != nil {
		p.Refusal = "remit cannot tell whether every agent would still run: " + err.Error()
	}
	return p, nil
}

// compare finds what there is to take back, and does not ask whether that would stop an agent.
func compare(ctx context.Context, where statedir.Location, id string) (*Plan, error) {
	state, err := statedir.Locate(where)
	if err != nil {
		return nil, err
	}
	known, err := changes.IDs(state)
	if err := errors.Join(state.CheckOwn(), err); err != nil {
		return nil, err
	}
	at := slices.IndexFunc(known, func(other string) bool {
		return other == id || strconv.Itoa(changes.Number(other)) == id
	})
	if at < 0 {
		return nil, fmt.Errorf("no change %q is recorded here; %s lists those that are", id, state.Shell().Remit("undo"))
	}
	record, err := changes.Read(state, known[at])
	if err != nil {
		return nil, err
	}
	p := &Plan{ID: record.ID, Command: record.Command, Reverted: []Item{}, Left: []Item{}}
	p.where, p.state, p.record = where, state, record
	if len(record.Keys) > 0 {
		return p, p.planKeys(ctx, known[:at])
	}
	return p, p.planCards(ctx)
}

// Pending reports whether there is something to write.
func (p *Plan) Pending() bool { return len(p.Reverted) > 0 && p.Refusal == "" }

// Apply works beside a running Gateway. After a kill, the next run finishes the job.
func (p *Plan) Apply(ctx context.Context) (err error) {
	if p.draft != nil {
		err = p.revertKeys(ctx)
	} else {
		err = p.revertCards(ctx)
	}
	if err != nil {
		return err
	}
	p.Applied, p.record.Unfinished = true, false
	return p.record.Save()
}

func (p *Plan) leave(item Item, reason string) {
	item.Reason = reason
	p.Left = append(p.Left, item)
}
