package sqlite

import (
	"context"
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	sqlitelib "modernc.org/sqlite/lib"
)

func TestALockedDatabaseIsExplained(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.sqlite")
	write := func(run func(context.Context, *sql.Conn) error) error {
		db, err := Open(t.Context(), path, nil)
		if err != nil {
			return err
		}
		defer db.Close()
		return Writing.Run(t.Context(), db, path, run)
	}
	err := write(func(context.Context, *sql.Conn) error {
		err := write(func(context.Context, *sql.Conn) error { return nil })
		if !HasCode(err, sqlitelib.SQLITE_BUSY) || strings.Contains(err.Error(), "SQLITE_BUSY") ||
			!strings.Contains(err.Error(), "try again") {
			t.Errorf("the second writer: %v", err)
		}
		return nil
	})
	if err != nil {
		t.Errorf("the first writer: %v", err)
	}
}
