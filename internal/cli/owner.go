package cli

import (
	"fmt"
	"os"
	"os/user"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// becomeOwner keeps root from acting on what the Gateway's user can write, with more than that user's rights.
// Under sudo, ~ is that user's too.
func becomeOwner(where statedir.Location) error {
	state, err := statedir.Locate(where)
	if err != nil {
		return err
	}
	like, err := os.Stat(state.Dir)
	if err != nil {
		return err
	}
	home, err := fileowner.Become(like)
	if err != nil {
		return fmt.Errorf("become the owner of %s: %w", state.Dir, err)
	}
	if home == "" || hostpath.Contains(state.UserHome, state.Dir) {
		return nil
	}
	if root, err := user.LookupId("0"); err == nil && state.UserHome == root.HomeDir {
		return os.Setenv("HOME", home)
	}
	return nil
}

// stateAsOwner is for a command that goes to the paths which the state names.
func (a *app) stateAsOwner() (statedir.State, error) {
	if err := becomeOwner(a.location()); err != nil {
		return statedir.State{}, err
	}
	return statedir.Locate(a.location())
}
