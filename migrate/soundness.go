package migrate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"modernc.org/sqlite"
)

// checkPages reads all of a database that the run will change, since the backup will, and of any
// other only the tables that the migration looks at.
func (r *run) checkPages(ctx context.Context, d *database, present []string) error {
	if err := d.checkLength(ctx); err != nil {
		return err
	}
	// Only integrity_check compares an index with its table, and a wrong index hides records.
	if len(r.changes(d)) > 0 {
		return d.check(ctx, "integrity_check(1)")
	}
	pragma := "integrity_check"
	if d == r.board {
		pragma = "quick_check"
	}
	for _, name := range present {
		if err := d.check(ctx, pragma+"("+name+")"); err != nil {
			return err
		}
	}
	return nil
}

func (d *database) check(ctx context.Context, pragma string) error {
	var verdict string
	if err := d.conn.QueryRowContext(ctx, "PRAGMA "+pragma).Scan(&verdict); err != nil || verdict == "ok" {
		return err
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(verdict, "*** in database main ***\n"), "\n")
	return fmt.Errorf("%w: %s", errCorrupt, first)
}

// checkLength finds a cut inside the last page, which SQLite would fill with zeros.
func (d *database) checkLength(ctx context.Context) error {
	if size(d.path+"-wal")+size(d.path+"-journal") > 0 {
		return nil // a write that was cut short, which SQLite completes or undoes
	}
	var pageSize int64
	if err := d.conn.QueryRowContext(ctx, "PRAGMA page_size").Scan(&pageSize); err != nil || size(d.path)%pageSize == 0 {
		return err
	}
	return fmt.Errorf("%w: the file ends in the middle of a page", errCorrupt)
}

// fileStamp is the length and time of a database's file and of its -wal.
type fileStamp [2]struct{ size, modified int64 }

func (d *database) stampNow() (now fileStamp) {
	for i, path := range []string{d.path, d.path + "-wal"} {
		if info, err := os.Stat(path); err == nil {
			now[i].size, now[i].modified = info.Size(), info.ModTime().UnixNano()
		}
	}
	return now
}

// settle folds the WAL into the file and notes how both then look. Otherwise closing would fold it
// in later, over whatever a writer that ignores the lock has put there.
func (d *database) settle(ctx context.Context) (err error) {
	if size(d.path+"-wal") > 0 {
		err = d.exec(ctx, "PRAGMA wal_checkpoint(FULL)")
	}
	d.stamp = d.stampNow()
	return err
}

// unchanged notices a writer that the lock did not bind, such as one on the far side of a shared folder.
func (d *database) unchanged() error {
	if d.stampNow() == d.stamp {
		return nil
	}
	// Closing would delete the -wal, with what the other process has put there.
	err := d.conn.Raw(func(conn any) error {
		_, err := conn.(sqlite.FileControl).FileControlPersistWAL("main", 1)
		return err
	})
	return errors.Join(fmt.Errorf("%w: another process has changed %s in spite of its lock", ErrInUse, d.path), err)
}

func size(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
