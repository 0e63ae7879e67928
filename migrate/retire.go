package migrate

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/remit/remit/internal/store/backup"
)

func (r *run) retireOutdated(ctx context.Context) error {
	if len(r.outdated) == 0 {
		return nil
	}
	if err := r.sidecar.unchanged(); err != nil {
		return err
	}
	if err := r.sidecar.exec(ctx, "BEGIN IMMEDIATE"); err != nil {
		return err
	}
	for _, entry := range r.outdated {
		if err := r.sidecar.exec(ctx, "DELETE FROM plugin_state_entries WHERE "+isEntry, entry[0], entry[1]); err != nil {
			return err
		}
	}
	if err := r.sidecar.exec(ctx, "COMMIT"); err != nil {
		return err
	}
	return r.sidecar.settle(ctx)
}

func (r *run) retireShared(ctx context.Context) error {
	if !slices.Contains(r.entrySources(), r.shared) {
		return nil
	}
	return r.deleteEntries(ctx, r.shared)
}

// retireSidecar leaves a file with other plugins' state in place, for OpenClaw to import.
func (r *run) retireSidecar(ctx context.Context) error {
	if !slices.Contains(r.entrySources(), r.sidecar) {
		return nil
	}
	var others bool
	const hasOthers = "SELECT count(*) > 0 FROM plugin_state_entries WHERE NOT (" + isLegacy + ")"
	if err := r.sidecar.conn.QueryRowContext(ctx, hasOthers).Scan(&others); err != nil {
		return err
	}
	if others {
		return r.deleteEntries(ctx, r.sidecar)
	}
	return r.archive(ctx, r.sidecar)
}

func (r *run) deleteEntries(ctx context.Context, d *database) error {
	if err := d.unchanged(); err != nil {
		return err
	}
	r.result.Retired = append(r.result.Retired, Retired{File: d.name})
	if err := d.exec(ctx, "DELETE FROM plugin_state_entries WHERE "+isLegacy); err != nil {
		return err
	}
	return d.settle(ctx)
}

func (r *run) archiveRegistry(ctx context.Context, d *database) error {
	if !slices.Contains(r.registries(), d) {
		return nil
	}
	return r.archive(ctx, d)
}

// archive renames a sidecar as OpenClaw would, but first folds the WAL in, so that the archive
// is whole by itself.
func (r *run) archive(ctx context.Context, d *database) error {
	if err := d.unchanged(); err != nil {
		return err
	}
	var busy bool
	if err := d.conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, new(int), new(int)); err != nil {
		return fmt.Errorf("%s: %w", d.name, err)
	}
	if err := d.close(); err != nil {
		return err
	}
	if busy || exists(d.path+"-wal") {
		return fmt.Errorf("%w: another process has opened %s", ErrInUse, d.path)
	}
	if err := os.RemoveAll(d.path + "-shm"); err != nil {
		return err
	}
	to := d.path + ".migrated"
	for n := 2; exists(to); n++ {
		to = fmt.Sprint(d.path, ".migrated.", n)
	}
	if exists(d.path + "-journal") {
		if err := backup.Move(d.state, d.path+"-journal", to+"-journal"); err != nil {
			return err
		}
	}
	r.result.Retired = append(r.result.Retired, Retired{File: d.name, Archive: d.name + strings.TrimPrefix(to, d.path)})
	return backup.Move(d.state, d.path, to)
}
