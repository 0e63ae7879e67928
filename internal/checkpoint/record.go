package checkpoint

import (
	"context"
	"database/sql"
	"path/filepath"
	"strings"
	"time"

	"github.com/remit/remit/internal/host/checkout"
)

// OpenCall is a call that may be writing now. It lets another process finish the account of one that is killed.
type OpenCall struct {
	ID         string
	Run        string
	Shown      string // what other runs' records call its run
	By         string
	From       time.Time
	Seen       time.Time // when its process was last known to live
	Areas      []checkout.Area
	ReadOnly   []string
	Files      []Named // a file tool's paths, as they were before
	Anywhere   bool
	EndsWithUs bool // its commands cannot outlive the process that follows it
}

// Entry is stored whole or not at all.
type Entry struct {
	// An edit that takes up where the run's last one at that path left off is joined to it, and one that comes to
	// nothing is dropped.
	Edits map[string][]Edit // by run
	// A move is joined in the same way.
	Moves    map[string][]Move // by run
	Listings []Listing
	Opened   []OpenCall // new, or in place of those with the same ids
	Closed   []string
}

// Record survives a kill. Only after [Store.Sync] does it survive a power cut.
func (s *Store) Record(ctx context.Context, entry Entry) error {
	return s.write(ctx, func(tx *transaction) {
		for run, edits := range entry.Edits {
			tx.saveEdits(run, edits)
		}
		for run, moves := range entry.Moves {
			tx.saveMoves(run, moves)
		}
		tx.saveListings(entry.Listings)
		for _, call := range entry.Opened {
			tx.closeCall(call.ID)
			tx.exec("INSERT INTO calls VALUES (?, ?)", call.ID, encode([]OpenCall{call}, (*encoder).call))
		}
		for _, id := range entry.Closed {
			tx.closeCall(id)
		}
	})
}

func (tx *transaction) useRun(name string) (n int64, isNew bool) {
	n = value[int64](tx, "SELECT n FROM runs WHERE name = ?", name)
	if n == 0 {
		return value[int64](tx, "INSERT INTO runs (name, used) VALUES (?, ?) RETURNING n", name, tx.now), true
	}
	tx.exec("UPDATE runs SET used = ?1 WHERE n = ?2 AND used != ?1", tx.now, n)
	return n, false
}

func (tx *transaction) saveEdits(name string, later []Edit) {
	if len(later) == 0 {
		return
	}
	run, isNew := tx.useRun(name)
	for later = byPath(later); len(later) > 0; {
		path := later[0].Path
		var stored []byte
		if !isNew {
			stored = value[[]byte](tx, "SELECT edits FROM edits WHERE run = ? AND path = ?", run, raw(path))
		}
		edits, err := editsAt(path, stored)
		tx.fail(err)
		for ; len(later) > 0 && later[0].Path == path; later = later[1:] {
			count := len(edits)
			edits = joinEdit(edits, later[0])
			if len(edits) <= count {
				// What lay between is no longer named here, but a process may still know it as a file's last state.
				tx.touch(later[0].Before.Content)
			}
		}
		if len(edits) == 0 {
			tx.exec("DELETE FROM edits WHERE run = ? AND path = ?", run, raw(path))
		} else {
			tx.exec("INSERT OR REPLACE INTO edits VALUES (?, ?, ?)", run, raw(path), encode(edits, (*encoder).edit))
		}
	}
}

func editsAt(path string, data []byte) ([]Edit, error) {
	edits, err := decode(data, (*decoder).edit)
	for i := range edits {
		edits[i].Path = path
	}
	return edits, err
}

func (tx *transaction) saveMoves(name string, later []Move) {
	if len(later) == 0 {
		return
	}
	run, _ := tx.useRun(name)
	moves, err := decode(value[[]byte](tx, "SELECT moves FROM moves WHERE run = ?", run), (*decoder).move)
	tx.fail(err)
	tx.exec("INSERT OR REPLACE INTO moves VALUES (?, ?)", run, encode(JoinMoves(moves, later), (*encoder).move))
}

func (tx *transaction) closeCall(id string) {
	stored := value[[]byte](tx, "SELECT call FROM calls WHERE id = ?", id)
	if stored == nil {
		return
	}
	tx.exec("DELETE FROM calls WHERE id = ?", id)
	calls, err := decode(stored, (*decoder).call)
	tx.fail(err)
	for _, call := range calls {
		for _, file := range call.Files {
			tx.touch(file.Content)
		}
	}
}

// Edits gives a run's, by path and then oldest first.
func (s *Store) Edits(ctx context.Context, run string) (all []Edit, err error) {
	const query = "SELECT path, edits FROM edits WHERE run = (SELECT n FROM runs WHERE name = ?) ORDER BY path"
	// There may be many, which a list that grows would hold twice.
	const count = "SELECT count(*) FROM edits WHERE run = (SELECT n FROM runs WHERE name = ?)"
	var paths int
	if err := s.db.QueryRowContext(ctx, count, run).Scan(&paths); err != nil || paths == 0 {
		return nil, s.noting(err)
	}
	all = make([]Edit, 0, paths)
	var path, data sql.RawBytes
	err = s.each(ctx, query, []any{run}, []any{&path, &data}, func() error {
		edits, err := editsAt(string(path), data)
		all = append(all, edits...)
		return err
	})
	return all, err
}

// Moves gives a run's, oldest first.
func (s *Store) Moves(ctx context.Context, run string) ([]Move, error) {
	const query = "SELECT moves FROM moves WHERE run = (SELECT n FROM runs WHERE name = ?)"
	return decodeAll(ctx, s, (*decoder).move, query, run)
}

// OpenCalls gives those of every process.
func (s *Store) OpenCalls(ctx context.Context) ([]OpenCall, error) {
	return decodeAll(ctx, s, (*decoder).call, "SELECT call FROM calls ORDER BY id")
}

func decodeAll[T any](ctx context.Context, s *Store, item func(*decoder) T, query string, args ...any) ([]T, error) {
	var all []T
	err := visitAll(ctx, s, item, func(found T) { all = append(all, found) }, query, args...)
	return all, err
}

// visitAll decodes the lists in a query's one column.
func visitAll[T any](
	ctx context.Context, s *Store, item func(*decoder) T, visit func(T), query string, args ...any,
) error {
	var data sql.RawBytes
	return s.each(ctx, query, args, []any{&data}, func() error {
		items, err := decode(data, item)
		for _, found := range items {
			visit(found)
		}
		return err
	})
}

// RunsAt names the runs that have an edit at a path, or below it.
func (s *Store) RunsAt(ctx context.Context, path string) (runs []string, err error) {
	const query = `SELECT name FROM runs
		WHERE EXISTS (SELECT 1 FROM edits WHERE run = n AND path = ?)
		OR EXISTS (SELECT 1 FROM edits WHERE run = n AND path >= ? AND path < ?) ORDER BY name`
	path = strings.TrimSuffix(path, string(filepath.Separator))
	args := []any{raw(path), append(raw(path), filepath.Separator), append(raw(path), filepath.Separator+1)}
	var name string
	err = s.each(ctx, query, args, []any{&name}, func() error {
		runs = append(runs, name)
		return nil
	})
	return runs, err
}
