package migrate

import (
	"errors"
	"io/fs"
	"syscall"

	sqlitelib "modernc.org/sqlite/lib"

	"github.com/remit/remit/internal/sqlite"
)

const runAgain = "Nothing is lost, and the next run finishes the job."

// advice is the line that follows the error of a failed step.
func (r *run) advice(err error) string {
	switch {
	case diskFull(err):
		return "\nThe disk is full: free some space. " + runAgain
	case r.dry:
		return ""
	// A file that could be opened only for reading fails at its write lock.
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS),
		sqlite.HasCode(err, sqlitelib.SQLITE_READONLY, sqlitelib.SQLITE_CANTOPEN, sqlitelib.SQLITE_IOERR_LOCK):
		return "\nMake the file and its folder writable for this user. " + runAgain
	}
	return "\nRemove the cause. " + runAgain
}

// diskFull includes a reader's failure to grow the -shm file.
func diskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || sqlite.HasCode(err, sqlitelib.SQLITE_FULL, sqlitelib.SQLITE_IOERR_SHMSIZE)
}
