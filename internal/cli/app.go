package cli

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/shell"
)

// app holds the global flags and the streams that every command shares.
type app struct {
	stdout, stderr    io.Writer
	stateDir, profile string
	json              bool
	printed           bool // stdout has its one JSON value
}

func (a *app) location() statedir.Location {
	return statedir.Location{StateDir: a.stateDir, Profile: a.profile}
}

// shell builds the commands that are advised.
func (a *app) shell() shell.Shell { return a.location().Shell() }

// session opens the installation for the operations of one caller.
func (a *app) session(as string) (*api.Session, error) {
	return api.Open(a.location(), as, func(note string) { a.note(note) })
}

func (a *app) noteDisabled(ctx context.Context, session *api.Session) {
	if note := session.DisabledNote(ctx); note != "" {
		a.note(note)
	}
}

// noteAbsent says which of the config and the board count as empty.
func (a *app) noteAbsent(ctx context.Context, session *api.Session) {
	a.noteDisabled(ctx, session)
	for _, path := range []string{session.State.ConfigPath, session.State.Path(statedir.BoardDB)} {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			a.note(path + " does not exist, and counts as empty")
		}
	}
}
