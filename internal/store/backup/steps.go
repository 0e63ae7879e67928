package backup

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

// Opener gives a database by its name in the state directory, or [fs.ErrNotExist].
type Opener func(ctx context.Context, name string) (*sql.Conn, error)

// What a restore does to a database.
const (
	actionBringBack = "bring_back"
	actionRewind    = "rewind"
	actionSetAside  = "set_aside"
)

// Step is what a restore does to one database.
type Step struct {
	File
	Action string
	Aside  string // the new name of a file that was set aside

	conn *sql.Conn
}

// Steps orders a restore so that a record reaches one place before it leaves the other.
func (b Backup) Steps(ctx context.Context, open Opener) ([]Step, error) {
	var steps []Step
	for _, file := range b.Files {
		conn, err := open(ctx, file.Path)
		step := Step{File: file, Action: actionRewind, conn: conn}
		switch absent := errors.Is(err, fs.ErrNotExist); {
		case absent && file.Copy == "":
			continue
		case absent:
			step.Action, err = actionBringBack, nil
		case err == nil && file.Copy == "":
			var shared bool
			shared, err = hasOtherData(ctx, conn, file)
			if !shared {
				step.Action = actionSetAside
			}
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
		steps = append(steps, step)
	}
	if b.redoes {
		slices.Reverse(steps)
	}
	return steps, nil
}

// hasOtherData reports whether a database that remit created has become more than remit's.
func hasOtherData(ctx context.Context, conn *sql.Conn, file File) (bool, error) {
	var other bool
	const versioned = "SELECT user_version > 0 AND ? FROM pragma_user_version"
	if err := conn.QueryRowContext(ctx, versioned, file.Path == statedir.SharedDB).Scan(&other); err != nil {
		return false, err
	}
	tables, err := sqlite.Texts(ctx, conn,
		"SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'remit_*'")
	listed := rewound(file.Tables)
	for _, name := range tables {
		query := `SELECT 1 FROM "` + strings.ReplaceAll(name, `"`, `""`) + `"`
		switch ours := slices.Contains(listed, name); {
		case other || err != nil:
			return other, err
		case ours && name == entriesTable:
			query += " WHERE NOT (" + ownEntries + ")"
		case ours || name == board.MarkersTable:
			continue
		}
		err = conn.QueryRowContext(ctx, "SELECT EXISTS ("+query+")").Scan(&other)
	}
	return other, err
}
