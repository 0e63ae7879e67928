// Package pluginreceipt keeps what the plugin's removal cannot tell from the config: how that was before.
package pluginreceipt

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
)

const file = statedir.RemitDir + "/plugin-install.json"

var format = store.Format{Version: 1}

// Receipt is what the installation found, and added.
type Receipt struct {
	store.Header
	Created    []string `json:"created"`    // keys of the objects and lists that install added
	WasAllowed bool     `json:"wasAllowed"` // plugins.allow already named remit
	NewConfig  bool     `json:"newConfig"`  // there was no config file
}

// Read gives the zero receipt if there is none.
func Read(state statedir.State) (receipt Receipt, err error) {
	err = format.Read(state.Path(file), &receipt)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Receipt{}, nil
	case errors.Is(err, store.ErrDamaged):
		return Receipt{}, fmt.Errorf("%w; it is safe to delete", err)
	}
	return receipt, err
}

// Save replaces any earlier receipt.
func (r Receipt) Save(state statedir.State) error { return format.Write(state.Path(file), &r) }

// Remove does nothing if there is no receipt.
func Remove(state statedir.State) error { return os.RemoveAll(state.Path(file)) }
