package migrate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/backup"
	"github.com/remit/remit/internal/store/backup/exclusive"
)

// run is one plan or one migration.
type run struct {
	dry    bool
	before func(step string) error // where a test fails or kills a step

	state  statedir.State
	now    time.Time
	result Result
	meter  meter

	session    *exclusive.Session
	backup     *backup.Draft            // nil if no database changes
	fileSystem func(path string) string // where a test names another type

	sidecar, flows, tasks, shared, board *database

	outdated [][2]string // namespace and key of the sidecar's superseded entries
}

type step struct {
	name   string
	writes bool // left out of a plan
	do     func(context.Context) error
}

// steps is the order that makes a stop at any point safe: nothing is committed before the backup is
// on disk, no source changes before every target is committed and read back, and a record that a later
// run meets again compares as present.
func (r *run) steps() []step {
	return []step{
		{"hold the Gateway guard", true, r.holdGuard},
		{"lock the databases", true, r.lock},
		{"back up", true, r.backUp},
		{"move the Workboard entries", false, r.sealingBackup(r.moveEntries)},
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
		if owner, ok := r.state.LockOwner(); ok && !owner.StartedRemit() {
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
			r.meter.begin(step.name)
			err = step.do(ctx)
		}
		switch {
		case errors.Is(err, ErrInUse), errors.Is(err, statedir.ErrFenced):
			return err
		case err != nil && ctx.Err() != nil:
			return fmt.Errorf("interrupted: %w\n%s", ctx.Err(), runAgain)
		case err != nil:
			return fmt.Errorf("could not %s: %w%s", step.name, err, r.advice(err))
		}
	}
	return nil
}

// holdGuard first ends the survey's reading, which would stand in the way of the locks.
func (r *run) holdGuard(ctx context.Context) (err error) {
	var leave []string
	for _, d := range r.databases() {
		if d.problem != nil {
			leave = append(leave, d.name)
		}
		if err := d.close(); err != nil {
			return err
		}
	}
	r.session, err = exclusive.Begin(ctx, r.state, leave...)
	for _, d := range r.databases() {
		d.session = r.session
	}
	return err
}

// lock looks at every database again, now that other processes are shut out until the run ends,
// so no record can change between being read and being retired.
func (r *run) lock(ctx context.Context) error {
	for _, d := range r.databases() {
		if d.problem != nil {
			continue
		}
		err := d.lock(ctx)
		if errors.Is(err, statedir.ErrOutside) {
			err = d.read(ctx) // the survey found nothing to change in it
		}
		if err == nil {
			err = r.inspect(ctx, d)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", d.name, err)
		}
	}
	r.setAsideOutsiders()
	return errors.Join(r.loadHeld(ctx), r.findOldestRelease(ctx))
}

func (r *run) backUp(ctx context.Context) (err error) {
	var copies []backup.Database
	for _, d := range r.databases() {
		if tables := r.changes(d); len(tables) > 0 {
			copies = append(copies, backup.Database{Path: d.name, Tables: tables, Conn: d.conn})
		}
	}
	if len(copies) > 0 {
		r.backup, err = backup.Copy(ctx, r.state, "fix", r.now, copies)
	}
	return err
}

// sealingBackup has the backup go to disk during a step that changes no database in use.
func (r *run) sealingBackup(do func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		if r.backup == nil {
			return do(ctx)
		}
		group, ctx := errgroup.WithContext(ctx)
		group.Go(func() (err error) {
			r.result.Backup, err = r.backup.Seal()
			if err != nil {
				return fmt.Errorf("back up: %w", err)
			}
			return nil
		})
		group.Go(func() error { return do(ctx) })
		return group.Wait()
	}
}

// changes names the tables of a database that this run may change.
func (r *run) changes(d *database) []string {
	var tables []*sqlite.Table
	if slices.Contains(r.entrySources(), d) {
		tables = append(tables, entriesTable)
	}
	switch {
	case d == r.board && len(r.entrySources()) > 0, slices.Contains(r.registries(), d):
		tables = d.tables
	case d == r.shared && len(r.registries()) > 0:
		tables = slices.Concat(tables, r.flows.tables, r.tasks.tables, []*sqlite.Table{heldTable})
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

func (r *run) close() error {
	for _, d := range r.databases() {
		if d != nil {
			d.discard()
		}
	}
	if r.backup != nil {
		r.backup.Discard()
	}
	if r.session == nil {
		return nil
	}
	return r.session.Close()
}
