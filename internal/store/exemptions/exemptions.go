// Package exemptions keeps the answer to who is not bound by the grants. The plugin reads it for itself, so that those
// agents need no remit process. It can be worked out again, so a file that cannot be read is replaced.
package exemptions

import (
	"os"
	"reflect"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
)

var format = store.Format{Version: 1}

// Exemptions holds for one text of the grants file.
type Exemptions struct {
	store.Header
	Digest string              `json:"digest"` // the SHA-256 of that file's bytes, in hex
	Agents map[string]Standing `json:"agents"`
	Others Standing            `json:"others"` // for an agent that is added to the config later
}

// Standing says whether an agent is exempt.
type Standing struct {
	Exempt bool      `json:"exempt"`
	Until  time.Time `json:"until,omitzero"` // in UTC; zero if it does not expire
}

// Path is where the plugin looks for them.
func Path(state statedir.State) string { return state.Path(statedir.RemitDir, "exempt.json") }

// Save writes nothing if the same is stored.
func (e Exemptions) Save(state statedir.State) error {
	e.Version = format.Version
	var stored Exemptions
	if format.Read(Path(state), &stored) == nil && reflect.DeepEqual(stored, e) {
		return nil
	}
	return format.Write(Path(state), &e)
}

// Remove does nothing if there are none.
func Remove(state statedir.State) error { return os.RemoveAll(Path(state)) }
