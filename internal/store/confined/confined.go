// Package confined keeps what remit confine has changed, agent by agent, until that is taken back.
package confined

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
	"github.com/remit/remit/internal/store/grants"
)

const (
	file     = statedir.RemitDir + "/confined.json"
	lockFile = statedir.RemitDir + "/confined.lock"
	lockWait = time.Minute
)

var format = store.Format{Version: 1}

// Record is stored before the changes are made, so it may name one that never was.
type Record struct {
	store.Header
	Agents map[string]Agent `json:"agents"`
	Common Common           `json:"common,omitzero"`
}

// Agent is what was changed for one agent alone, in the order in which it was.
type Agent struct {
	Keys   []configedit.Step   `json:"keys,omitempty"`
	Grants []grants.Difference `json:"grants,omitempty"`
	// Unfinished is true until the grants are known to be saved. Only the record then tells what the agent had.
	Unfinished bool `json:"unfinished,omitzero"`
}

// Common is what was changed for all confined agents. It is taken back with the last of them.
type Common struct {
	Keys []configedit.Step `json:"keys,omitempty"`
	// GrantsFrame is how the grants file was before its first edit.
	GrantsFrame *grants.Frame `json:"grantsFrame,omitzero"`
	// Plugin is there if the plugin was not installed before.
	Plugin *Plugin `json:"plugin,omitzero"`
}

// Plugin tells whether the plugin has been given other work since it was installed.
type Plugin struct {
	// Grants is what the grants file said before.
	Grants []grants.Difference `json:"grants"`
}

// Read gives an empty record if there is none.
func Read(state statedir.State) (record Record, err error) {
	err = format.Read(state.Path(file), &record)
	switch {
	case errors.Is(err, store.ErrDamaged):
		return Record{}, fmt.Errorf("%w; if you delete it, remit confine --undo can only take agents off the back end", err)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return Record{}, err
	case record.Agents == nil:
		record.Agents = map[string]Agent{}
	}
	return record, nil
}

// Empty reports whether there is nothing to take back.
func (r Record) Empty() bool {
	return len(r.Agents) == 0 && len(r.Common.Keys) == 0 && r.Common.GrantsFrame == nil && r.Common.Plugin == nil
}

// Save replaces the record. An empty one leaves no file.
func (r Record) Save(state statedir.State) error {
	if r.Empty() {
		return os.RemoveAll(state.Path(file))
	}
	return format.Write(state.Path(file), &r)
}

// Lock makes the runs that confine agents, or undo that, take turns.
func Lock(ctx context.Context, state statedir.State) (unlock func(), err error) {
	return store.Lock(ctx, state.Path(lockFile), lockWait)
}
