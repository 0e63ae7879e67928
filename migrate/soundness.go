package migrate

import (
	"context"
	"fmt"
	"strings"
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
