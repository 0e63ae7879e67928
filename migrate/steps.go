package migrate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/remit/remit/internal/backup"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/table"
)

// run is one plan or one migration.
type run struct {
	dry    bool
	before func(step string) error // where a test fails or kills a step

	state  openclaw.State
	now    time.Time
	result Result
	guard  *openclaw.Guard

	sidecar, flows, tasks, shared, board *database

	outdated [][2]string // namespace and key of the sidecar's superseded entries
}

type step struct {
	name   string
	writes bool // left out of a plan
	do     func(context.Context) error
}

// steps is the order that makes a stop at any point safe: no source changes before every target
// is committed and read back, and a record that a later run meets again compares as present.
func (r *run) steps() []step {
	return []step{
		{"hold the Gateway guard", true, r.holdGuard},
		{"lock the databases", true, r.lock},
		{"back up", true, r.backUp},
		{"move the Workboard entries", false, r.moveEntries},
		{"commit the board", true, r.board.commit},
		{"move the flows and tasks", false, r.moveRegistries},
		{"commit the flows and tasks", true, r.shared.commit},
		{"read back", true, r.readBack},
		// An older copy must go before the later one, or the next run would take it for a conflict.
		{"retire superseded entries", true, r.retireOutdated},
		{"retire the shared database's entries", true, r.retireShared},
		{"retire the sidecar's entries", true, r.retireSidecar},
		{"archive the flows", true, func(ctx context.Context) error { return r.archiveRegistry(ctx, r.flows) }},
		{"archive the tasks", true, func(ctx context.Context) error { return r.archiveRegistry(ctx, r.tasks) }},
	}
}

func (r *run) perform(ctx context.Context) error {
	if err := r.survey(ctx); err != nil {
		return err
	}
	if !r.hasWork() {
		return nil
	}
	if r.dry {
		r.result.Pending = true
		if owner, ok := r.state.LockOwner(); ok {
			r.result.Running = owner.String()
		}
	}
	for _, step := range r.steps() {
		if step.writes && r.dry {
			continue
		}
		err := ctx.Err()
		if err == nil && r.before != nil {
			err = r.before(step.name)
		}
		if err == nil {
			err = step.do(ctx)
		}
		switch {
		case errors.Is(err, ErrInUse):
			return err
		case err != nil && ctx.Err() != nil:
			return fmt.Errorf("interrupted: %w", ctx.Err())
		case err != nil:
			return fmt.Errorf("could not %s: %w", step.name, err)
		}
	}
	return nil
}

func (r *run) holdGuard(ctx context.Context) (err error) {
	for _, name := range []string{r.state.GuardFile(), backup.Dir} {
		if err := staysInside(r.state, name); err != nil {
			return err
		}
	}
	r.guard, err = r.state.HoldGuard(ctx)
	return err
}

// lock shuts other processes out of every database until the run ends, so no record can change
// between being read and being retired. It also finds a Gateway whose lock file is out of sight.
func (r *run) lock(ctx context.Context) error {
	for _, d := range r.databases() {
		if d.problem != nil {
			continue
		}
		if err := d.lock(ctx); err != nil {
			return err
		}
		if err := r.inspect(ctx, d); err != nil {
			return fmt.Errorf("%s: %w", d.name, err)
		}
	}
	return r.loadHeld(ctx)
}

func (r *run) backUp(ctx context.Context) (err error) {
	var copies []backup.Database
	for _, d := range r.databases() {
		if tables := r.changes(d); len(tables) > 0 {
			copies = append(copies, backup.Database{Path: d.name, Tables: tables, Conn: d.conn})
		}
	}
	if len(copies) > 0 {
		r.result.Backup, err = backup.Take(ctx, r.state, "fix", r.now, copies)
	}
	return err
}

// changes names the tables of a database that this run may change.
func (r *run) changes(d *database) []string {
	var tables []*table.Table
	if slices.Contains(r.entrySources(), d) {
		tables = append(tables, entriesTable)
	}
	switch {
	case d == r.board && len(r.entrySources()) > 0, slices.Contains(r.registries(), d):
		tables = d.tables
	case d == r.shared && len(r.registries()) > 0:
		tables = slices.Concat(tables, r.flows.tables, r.tasks.tables, []*table.Table{heldTable})
	}
	var names []string
	for _, t := range tables {
		names = append(names, t.Name)
	}
	return names
}

func (r *run) readBack(ctx context.Context) error {
	for _, d := range []*database{r.board, r.shared} {
		if d.writer == nil {
			continue
		}
		// Dropping the page cache makes SQLite read from the file.
		if err := d.exec(ctx, "PRAGMA shrink_memory"); err != nil {
			return err
		}
		if err := d.writer.Verify(ctx, d.conn); err != nil {
			return fmt.Errorf("%s: %w", d.name, err)
		}
	}
	return nil
}

func (r *run) close() {
	for _, d := range r.databases() {
		if d != nil {
			d.discard()
		}
	}
	if r.guard != nil {
		r.guard.Release()
	}
}
