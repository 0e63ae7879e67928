package migrate

import (
	"context"
	"errors"
	"fmt"
	"os"

	"modernc.org/sqlite"
)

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
	if d.stampNow() == d.stamp || d.session.Shares(d.name) {
		return nil
	}
	// Closing would delete the -wal, with what the other process has put there.
	err := d.conn.Raw(func(conn any) error {
		_, err := conn.(sqlite.FileControl).FileControlPersistWAL("main", 1)
		return err
	})
	return errors.Join(fmt.Errorf("%w: another process has changed %s in spite of its lock", ErrInUse, d.path), err)
}
