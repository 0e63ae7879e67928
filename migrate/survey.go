package migrate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	sqlitelib "modernc.org/sqlite/lib"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/table"
	"github.com/remit/remit/internal/taskflow"
	"github.com/remit/remit/internal/workboard"
)

var (
	errCorrupt = errors.New("the database is damaged")
	errNewer   = errors.New("written by a newer OpenClaw")
	errOutside = errors.New("a symlink leads out of the state directory")
)

// survey opens the five databases for reading, and sets aside those that cannot be used.
func (r *run) survey(ctx context.Context) error {
	at := func(name string, tables ...*table.Table) *database {
		return &database{state: r.state, name: name, path: r.state.Path(name), tables: tables}
	}
	r.sidecar = at("plugin-state/state.sqlite", entriesTable)
	r.flows = at("flows/registry.sqlite", taskflow.FlowsTable)
	r.tasks = at("tasks/runs.sqlite", taskflow.TasksTable, taskflow.DeliveryTable)
	r.shared = at(openclaw.SharedDB, entriesTable, taskflow.FlowsTable, taskflow.TasksTable, taskflow.DeliveryTable, heldTable)
	r.board = at(openclaw.BoardDB, append(workboard.DataTables(), table.New(workboard.MarkersTable), heldTable)...)

	for _, d := range r.databases() {
		err := d.read(ctx)
		if err == nil {
			err = r.inspect(ctx, d)
		}
		switch {
		case ctx.Err() != nil:
			return fmt.Errorf("interrupted: %w", ctx.Err())
		case openclaw.HasCode(err, sqlitelib.SQLITE_BUSY):
			return fmt.Errorf("%w: another process has %s locked", ErrInUse, d.path)
		case openclaw.HasCode(err, sqlitelib.SQLITE_READONLY) && !r.dry && exists(d.path+"-journal"):
			d.unfinished = true
		case err != nil:
			r.setAside(d, err)
		}
	}
	for _, d := range r.databases() {
		if d.unfinished || len(r.changes(d)) > 0 {
			if err := staysInside(r.state, d.name); err != nil {
				r.setAside(d, err)
			}
		}
	}
	return r.loadHeld(ctx)
}

// inspect checks a database's schema and, once, its pages, and counts its Workboard entries.
func (r *run) inspect(ctx context.Context, d *database) error {
	d.entries = 0
	if d.conn == nil {
		return nil
	}
	read, newest := taskflow.SchemaVersion, taskflow.NewestSchema
	if d == r.board {
		read, newest = workboard.SchemaVersion, workboard.NewestSchema
	}
	version, err := read(ctx, d.conn)
	if err != nil {
		return err
	}
	if version > newest {
		return fmt.Errorf("%w: its schema is version %d, and remit knows up to %d", errNewer, version, newest)
	}
	for _, t := range d.tables {
		columns, err := openclaw.Columns(ctx, d.conn, t.Name)
		if err == nil && len(columns) > 0 && !d.checked {
			err = d.check(ctx, t)
		}
		if err == nil && len(columns) > 0 && t == entriesTable {
			err = d.conn.QueryRowContext(ctx, "SELECT count(*) FROM plugin_state_entries WHERE "+isLegacy).Scan(&d.entries)
		}
		if err != nil {
			return err
		}
	}
	d.checked = true
	return nil
}

func (r *run) setAside(d *database, err error) {
	code := "unreadable"
	switch {
	case errors.Is(err, errCorrupt), openclaw.HasCode(err, sqlitelib.SQLITE_CORRUPT, sqlitelib.SQLITE_NOTADB):
		code = "corrupt"
	case errors.Is(err, errNewer):
		code = "newer_schema"
	case errors.Is(err, errOutside):
		code = "outside_state"
	}
	_ = d.close()
	d.problem, d.entries = err, 0
	message := strings.TrimPrefix(err.Error(), "open "+d.path+": ")
	r.result.Problems = append(r.result.Problems, Problem{File: d.name, Code: code, Message: message})
}

func (r *run) databases() []*database {
	return []*database{r.sidecar, r.flows, r.tasks, r.shared, r.board}
}

// entrySources lists the databases whose Workboard entries this run moves.
func (r *run) entrySources() []*database {
	return slices.DeleteFunc([]*database{r.shared, r.sidecar}, func(d *database) bool { return d.entries == 0 || r.board.problem != nil })
}

// registries lists the flow and task sidecars that this run moves.
func (r *run) registries() []*database {
	return slices.DeleteFunc([]*database{r.flows, r.tasks}, func(d *database) bool { return !d.found || d.problem != nil || r.shared.problem != nil })
}

func (r *run) hasWork() bool {
	return len(r.entrySources())+len(r.registries()) > 0 ||
		slices.ContainsFunc(r.databases(), func(d *database) bool { return d.unfinished })
}

// staysInside fails if writing to name, which need not exist, would leave the state directory.
func staysInside(state openclaw.State, name string) error {
	top, err := filepath.EvalSymlinks(state.Dir)
	if err != nil {
		return err
	}
	path := state.Path(name)
	for !exists(path) {
		path = filepath.Dir(path)
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	if below, err := filepath.Rel(top, resolved); err != nil || !filepath.IsLocal(below) {
		return fmt.Errorf("%w: %s is really %s", errOutside, path, resolved)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
