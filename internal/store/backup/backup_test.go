package backup_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/backup"
	"github.com/remit/remit/internal/store/backup/exclusive"
	"github.com/remit/remit/internal/testenv/damage"
)

const titles = "SELECT id || ' ' || title FROM workboard_cards ORDER BY id"

// site is a sound state directory, of which the test has sole use.
type site struct {
	*testing.T
	state   statedir.State
	session *exclusive.Session
}

func newSite(t *testing.T) site {
	t.Parallel()
	s := site{T: t, state: statedir.State{Dir: t.TempDir(), Env: map[string]string{"TMPDIR": t.TempDir()}}}
	damage.SoundState(t, s.state.Dir, "2026.9.6")
	var err error
	s.session, err = exclusive.Begin(t.Context(), s.state)
	s.must(err)
	t.Cleanup(func() { s.must(s.session.Close()) })
	return s
}

func (s site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) sql(query string) []string {
	s.Helper()
	conn, err := s.session.Open(s.Context(), statedir.BoardDB)
	s.must(err)
	texts, err := sqlite.Texts(s.Context(), conn, query)
	s.must(err)
	return texts
}

func (s site) list() []backup.Backup {
	s.Helper()
	all, err := backup.List(s.state)
	s.must(err)
	return all
}

// take backs up the cards. With absent, it records that there is no board yet.
func (s site) take(absent bool) backup.Backup {
	s.Helper()
	database := backup.Database{Path: statedir.BoardDB, Tables: []string{"workboard_cards"}}
	var err error
	if !absent {
		database.Conn, err = s.session.Open(s.Context(), statedir.BoardDB)
		s.must(err)
	}
	_, err = backup.Take(s.Context(), s.state, "repair", time.Now(), []backup.Database{database})
	s.must(err)
	return s.list()[len(s.list())-1]
}

func (s site) steps(b backup.Backup, action string) []backup.Step {
	s.Helper()
	steps, err := b.Steps(s.Context(), s.session.Open)
	if err != nil || len(steps) != 1 || steps[0].Action != action {
		s.Fatalf("steps %+v, %v; want one %s", steps, err, action)
	}
	return steps
}

func (s site) putBack(b backup.Backup, action string) error {
	s.Helper()
	_, err := b.PutBack(s.Context(), s.state, s.session, s.steps(b, action))
	return err
}

func TestACopyIsPrivateAndHoldsWhatWasInTheWAL(t *testing.T) {
	s := newSite(t)
	s.sql("PRAGMA journal_mode = WAL")
	s.sql("UPDATE workboard_cards SET title = 'not checkpointed' WHERE id = 'c1'")
	b := s.take(false)
	path := filepath.Join(b.Folder, b.Files[0].Copy)
	db, err := sqlite.OpenToRead(t.Context(), path)
	s.must(err)
	defer db.Close()
	if got, err := sqlite.Texts(t.Context(), db, titles); err != nil || !slices.Equal(got, s.sql(titles)) ||
		got[0] != "c1 not checkpointed" {
		t.Errorf("the copy holds %q, %v", got, err)
	}
	for _, name := range []string{path, b.Folder} {
		info, err := os.Stat(name)
		s.must(err)
		if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %s", name, info.Mode())
		}
	}
}

func TestOnlyWholeBackupsAreListed(t *testing.T) {
	s := newSite(t)
	first, second := s.take(false), s.take(false)
	conn, err := s.session.Open(t.Context(), statedir.BoardDB)
	s.must(err)
	s.must(s.session.Release(statedir.BoardDB))
	if _, err := backup.Take(t.Context(), s.state, "repair", time.Now(), []backup.Database{
		{Path: statedir.BoardDB, Conn: conn},
	}); err == nil {
		t.Error("a closed database was copied")
	}
	s.must(first.Remove())
	if left, err := os.ReadDir(s.state.Path(backup.Dir)); err != nil || len(left) != 1 {
		t.Errorf("the folder holds %v, %v", left, err)
	}
	s.must(os.Mkdir(s.state.Path(backup.Dir, ".partial"), 0o700))
	if all := s.list(); len(all) != 1 || all[0].ID != second.ID {
		t.Errorf("listed: %+v", all)
	}
}

func TestVerifyRefusesAnAlteredBackup(t *testing.T) {
	s := newSite(t)
	for _, c := range []struct{ file, old, new, want string }{
		{"manifest.json", `"repair"`, `"fix"`, ""},
		{"manifest.json", `"version": 1`, `"version": 2`, "newer remit (format 2)"},
		{"manifest.json", `"path": "`, `"path": "../`, "does not restore"},
		{"manifest.json", `"copy": "`, `"copy": "../`, "wrong name"},
		{"manifest.json", "workboard_cards", "auth_profiles", "does not change"},
		{"manifest.json", "{", "", "manifest.json"},
		{strings.ReplaceAll(statedir.BoardDB, "/", "_"), "Card 10", "Card 01", "checksum"},
	} {
		path := filepath.Join(s.take(false).Folder, c.file)
		text, err := os.ReadFile(path)
		s.must(err)
		s.must(os.WriteFile(path, []byte(strings.Replace(string(text), c.old, c.new, 1)), 0o600))
		b := s.list()[0]
		if err := b.Verify(); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q for %q: %v, want %q", c.new, c.old, err, c.want)
		}
		s.must(b.Remove())
	}
}

func TestARewindNamesNewerWorkAndCanBeUndone(t *testing.T) {
	s := newSite(t)
	b, before := s.take(false), s.sql(titles)
	if work, err := b.NewerWork(t.Context(), s.steps(b, "rewind")); err != nil || len(work) > 0 {
		t.Errorf("newer work on an unchanged board: %v, %v", work, err)
	}
	s.sql("UPDATE workboard_cards SET title = 'later', updated_at = 9000000000000 WHERE id = 'c1'")
	s.sql("DELETE FROM workboard_cards WHERE id = 'c12'")
	after := s.sql(titles)
	want := []backup.Work{
		{Kind: "card", ID: "c1", Title: "later", Change: "changed"},
		{Kind: "card", ID: "c12", Title: "Card 12", Change: "deleted"},
	}
	if work, err := b.NewerWork(t.Context(), s.steps(b, "rewind")); err != nil || !slices.Equal(work, want) {
		t.Errorf("newer work: %v, %v", work, err)
	}

	s.must(s.putBack(b, "rewind"))
	all := s.list()
	if got := s.sql(titles); !slices.Equal(got, before) || !all[0].Undone || all[1].Restored != b.ID {
		t.Fatalf("restored: %q, with %+v", got, all)
	}
	s.must(s.putBack(all[1], "rewind"))
	if got := s.sql(titles); !slices.Equal(got, after) || s.list()[0].Undone {
		t.Errorf("returned: %q, with %+v", got, s.list())
	}
}

func TestALostDatabaseComesBackButNotBesideAStrayJournal(t *testing.T) {
	s := newSite(t)
	b, before, path := s.take(false), s.sql(titles), s.state.Path(statedir.BoardDB)
	s.must(s.session.Release(statedir.BoardDB))
	s.must(os.Rename(path, path+"-wal"))
	if err := s.putBack(b, "bring_back"); err == nil || !strings.Contains(err.Error(), "in the way") ||
		s.list()[0].Undone {
		t.Errorf("beside a journal: %v", err)
	}
	s.must(os.Remove(path + "-wal"))
	s.must(s.putBack(b, "bring_back"))
	if got := s.sql(titles); !slices.Equal(got, before) {
		t.Errorf("brought back: %q", got)
	}
}

func TestACreatedDatabaseIsSetAsideUnlessItHoldsOthersData(t *testing.T) {
	s := newSite(t)
	b := s.take(true)
	s.sql("DELETE FROM workboard_boards")
	s.sql("CREATE TABLE theirs AS SELECT 1")
	s.steps(b, "rewind")
	s.sql("DELETE FROM theirs")
	s.must(s.putBack(b, "set_aside"))
	if left, _ := filepath.Glob(s.state.Path(statedir.BoardDB) +
		"*"); len(left) != 1 || !strings.Contains(left[0], ".set-aside.") {
		t.Errorf("left: %q", left)
	}
}

func TestADraftIsNoBackupUntilItIsSealed(t *testing.T) {
	s := newSite(t)
	s.sql("PRAGMA synchronous = EXTRA")
	conn, err := s.session.Open(t.Context(), statedir.BoardDB)
	s.must(err)
	draft, err := backup.Copy(t.Context(), s.state, "repair", time.Now(), []backup.Database{
		{Path: statedir.BoardDB, Tables: []string{"workboard_cards"}, Conn: conn},
	})
	s.must(err)
	if level := s.sql("PRAGMA synchronous"); level[0] != "3" {
		t.Errorf("the database is left with synchronous = %s", level)
	}
	if all := s.list(); len(all) > 0 {
		t.Errorf("listed: %+v", all)
	}
	_, err = draft.Seal()
	s.must(err)
	draft.Discard()
	s.must(s.list()[0].Verify())
}
