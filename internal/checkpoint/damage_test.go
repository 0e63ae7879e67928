package checkpoint

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/store"
)

func execute(t *testing.T, s *Store, statement string) {
	t.Helper()
	check(t, s.write(t.Context(), func(tx *transaction) { tx.exec(statement) }))
}

func TestANewerStoreIsLeftAlone(t *testing.T) {
	state := newState(t)
	s := open(t, state)
	execute(t, s, "PRAGMA user_version = 2")
	check(t, s.Close())
	check(t, os.WriteFile(s.beside(markName), nil, 0o600))
	before := must(os.ReadFile(s.path))
	_, err := Open(t.Context(), state)
	equal(t, errors.Is(err, store.ErrNewer), true)
	_, err = OpenToRead(t.Context(), state)
	equal(t, errors.Is(err, store.ErrNewer), true)
	equal(t, bytes.Equal(must(os.ReadFile(s.path)), before), true)
}

func TestOnlyOpenSetsADamagedStoreAside(t *testing.T) {
	state := newState(t)
	for name, damage := range map[string]func(*Store) error{
		"overwritten": func(s *Store) error { return errors.Join(s.Close(), os.WriteFile(s.path, noise(1, 9000), 0o600)) },
		"emptied":     func(s *Store) error { return errors.Join(s.Close(), os.Truncate(s.path, 0)) },
		"cut short":   func(s *Store) error { return errors.Join(s.Close(), os.Truncate(s.path, 5000)) },
		"a table gone": func(s *Store) error {
			execute(t, s, "DROP TABLE calls")
			return s.Close()
		},
	} {
		s := open(t, state)
		check(t, damage(s))
		damaged := must(os.ReadFile(s.path))
		if _, err := OpenToRead(t.Context(), state); err == nil {
			t.Errorf("%s: it was read", name)
		}
		s = open(t, state)
		recordEdits(t, s, "run", edit("/a", State{}, file("a")))
		equal(t, bytes.Equal(must(os.ReadFile(s.beside(setAsideName))), damaged), true)
		check(t, s.Close())
		s = open(t, state)
		equal(t, len(must(s.Edits(t.Context(), "run"))), 1)
		check(t, s.Close())
	}
	a := &aging{Store: open(t, state), t: t}
	a.now = a.clock
	a.pruneAfter(day)
	equal(t, hostpath.Exists(a.beside(setAsideName)), true)
	a.pruneAfter(setAsideAge)
	equal(t, hostpath.Exists(a.beside(setAsideName)), false)
}

func TestDamageThatShowsLaterEndsWithTheNextOpen(t *testing.T) {
	state := newState(t)
	s := open(t, state)
	check(t, s.Close())
	data := must(os.ReadFile(s.path))
	copy(data[2*pageBytes:], noise(1, len(data)))
	check(t, os.WriteFile(s.path, data, 0o600))
	s = open(t, state)
	equal(t, s.Replaced(), false)
	equal(t, s.Record(t.Context(), Entry{Opened: []OpenCall{{ID: "a"}}}) != nil, true)
	equal(t, s.Replaced(), true)
	check(t, s.Close())
	s = open(t, state)
	check(t, s.Record(t.Context(), Entry{Opened: []OpenCall{{ID: "a"}}}))
	equal(t, s.Replaced(), false)
}

func TestADamagedContentIsNeverGivenOut(t *testing.T) {
	s := open(t, newState(t))
	for _, size := range []int{100, 2 * pieceBytes} {
		id := keep(t, s, noise(size, size)).Content
		execute(t, s, "UPDATE blobs SET data = substr(data, 1, length(data) - 4) || 'evil' WHERE length(data) > 99")
		_, err := s.Content(t.Context(), id)
		equal(t, errors.Is(err, ErrGone), true)
		equal(t, s.Has(t.Context(), id), false)
	}
	equal(t, must(s.Content(t.Context(), keep(t, s, noise(100, 100)).Content)), noise(100, 100))
}

func TestADeletedStoreDoesNotHarmTheNext(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be deleted there")
	}
	for _, whole := range []bool{true, false} {
		state := newState(t)
		old := open(t, state)
		recordEdits(t, old, "old", edit("/a", State{}, file("a")))
		gone := old.path
		if whole {
			gone = filepath.Dir(gone)
		}
		check(t, os.RemoveAll(gone))
		equal(t, old.Replaced(), true)
		next := open(t, state)
		recordEdits(t, next, "next", edit("/a", State{}, file("a")))
		equal(t, old.Replaced(), true)
		_ = old.Close()
		reader := must(OpenToRead(t.Context(), state))
		equal(t, must(reader.RunsAt(t.Context(), "/a")), []string{"next"})
		check(t, reader.Close())
	}
}
