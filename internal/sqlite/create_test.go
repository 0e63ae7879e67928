package sqlite

import (
	"database/sql"
	"path/filepath"
	"testing"
)

func TestANewDatabaseHasNoWALWhereThatIsUnsafe(t *testing.T) {
	for fileSystem, want := range map[string]string{
		"nfs4": "delete", "cifs": "delete", "fuse.virtiofs": "delete", "9p": "delete", "ext4": "wal", "fuse.sshfs2": "wal",
		"": "wal",
	} {
		path := filepath.Join(t.TempDir(), "new.sqlite")
		err := createOn(t.Context(), fileSystem, path, func(db *sql.DB) error {
			_, err := db.ExecContext(t.Context(), "CREATE TABLE a (b)")
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		db, err := OpenToRead(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Texts(t.Context(), db, "PRAGMA journal_mode"); err != nil || got[0] != want {
			t.Errorf("on %q the mode is %q, want %s: %v", fileSystem, got, want, err)
		}
		_ = db.Close()
	}
}
