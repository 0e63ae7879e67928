package migrate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	sqlitelib "modernc.org/sqlite/lib"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/backup/exclusive"
)

var errCorrupt = errors.New("the database is damaged")

// survey opens the five databases for reading, and sets aside those that cannot be used.
func (r *run) survey(ctx context.Context) error {
	at := func(name string, tables ...*sqlite.Table) *database {
		return &database{state: r.state, name: name, path: r.state.Path(name), tables: tables}
	}
	r.sidecar = at(statedir.EntriesSidecar, entriesTable)
	r.flows = at(statedir.FlowsSidecar, flows.FlowsTable)
	r.tasks = at(statedir.TasksSidecar, flows.TasksTable, flows.DeliveryTable)
	r.shared = at(statedir.SharedDB, entriesTable, flows.FlowsTable, flows.TasksTable, flows.DeliveryTable, heldTable)
	boardTables := append(board.DataTables(), sqlite.New(board.MarkersTable), heldTable, board.KeptTable)
	r.board = at(statedir.BoardDB, boardTables...)

	for _, d := range r.databases() {
		d.fileSystem = r.fileSystem(d.path)
		if sqlite.IsRemote(d.fileSystem) {
			r.result.RemoteFileSystem = d.fileSystem
		}
		err := d.read(ctx)
		if err == nil && d.found && d != r.shared && d != r.board && size(d.path) == 0 {
			err = fmt.Errorf("%w: the file is empty", errCorrupt)
		}
		if err == nil {
			err = r.inspect(ctx, d)
		}
		switch {
		case ctx.Err() != nil:
			return fmt.Errorf("interrupted: %w", ctx.Err())
		case diskFull(err):
			return fmt.Errorf("could not read %s: %w%s", d.name, err, r.advice(err))
		case sqlite.HasCode(err, sqlitelib.SQLITE_BUSY):
			return fmt.Errorf("%w: another process has %s locked", ErrInUse, d.path)
		case err != nil && d.found && !exists(d.path):
			return fmt.Errorf("%w: another process has just moved %s", ErrInUse, d.path)
		case sqlite.HasCode(err, sqlitelib.SQLITE_READONLY) && !r.dry && exists(d.path+"-journal"):
			d.unfinished = true
		case err != nil:
			if outside := r.state.CheckInside(d.name); errors.Is(outside, statedir.ErrOutside) {
				err = outside // SQLite refuses a -wal that is a link, but does not say why
			}
			r.setAside(d, err)
		}
	}
	r.setAsideOutsiders()
	return errors.Join(r.loadHeld(ctx), r.findOldestRelease(ctx))
}

// inspect checks a database's schema and, once, its pages, and counts its Workboard entries.
func (r *run) inspect(ctx context.Context, d *database) error {
	d.entries = 0
	if d.conn == nil {
		return nil
	}
	if err := exclusive.CheckSchema(ctx, d.name, d.conn); err != nil {
		return err
	}
	var present []string
	for _, t := range d.tables {
		columns, err := sqlite.Columns(ctx, d.conn, t.Name)
		if len(columns) > 0 {
			present = append(present, t.Name)
		}
		if len(columns) > 0 && t == entriesTable {
			err = d.conn.QueryRowContext(ctx, "SELECT count(*) FROM plugin_state_entries WHERE "+isLegacy).Scan(&d.entries)
		}
		if err != nil {
			return err
		}
	}
	if d.checked {
		return nil
	}
	d.checked = true
	return r.checkPages(ctx, d, present)
}

// setAsideOutsiders leaves out each database that could be changed only outside the state directory.
func (r *run) setAsideOutsiders() {
	for _, d := range r.databases() {
		if d.problem == nil && (d.unfinished || len(r.changes(d)) > 0) {
			if err := r.state.CheckInside(d.name); err != nil {
				r.setAside(d, err)
			}
		}
	}
}

func (r *run) setAside(d *database, err error) {
	code := "unreadable"
	switch {
	case errors.Is(err, errCorrupt), sqlite.HasCode(err, sqlitelib.SQLITE_CORRUPT, sqlitelib.SQLITE_NOTADB):
		code = "corrupt"
	case errors.Is(err, statedir.ErrNewer):
		code = "newer_schema"
	case errors.Is(err, statedir.ErrOutside):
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
	return slices.DeleteFunc([]*database{r.shared, r.sidecar}, func(d *database) bool {
		return d.entries == 0 || r.board.problem != nil
	})
}

// registries lists the flow and task sidecars that this run moves.
func (r *run) registries() []*database {
	return slices.DeleteFunc([]*database{r.flows, r.tasks}, func(d *database) bool {
		return !d.found || d.problem != nil || r.shared.problem != nil
	})
}

func (r *run) hasWork() bool {
	return len(r.entrySources())+len(r.registries()) > 0 ||
		slices.ContainsFunc(r.databases(), func(d *database) bool { return d.unfinished })
}
