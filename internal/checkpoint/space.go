package checkpoint

import (
	"context"
	"path/filepath"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
)

// Limits bound the store.
type Limits struct {
	Total   int64         // its size, but no more than half of the disk
	Reserve int64         // what it leaves free, but no more than a tenth of the disk
	Age     time.Duration // for which a run's contents, and the listings of a folder that is not looked at, are kept
	Grace   time.Duration // for which a content that nothing names is kept
	Every   time.Duration // between prunings, while the store is not filling up
}

// DefaultLimits are those of a store that has just been opened.
var DefaultLimits = Limits{
	Total: 2 << 30, Reserve: 1 << 30, Age: 30 * 24 * time.Hour, Grace: 5 * time.Minute, Every: 10 * time.Minute,
}

// SetLimits holds for this process alone.
func (s *Store) SetLimits(limits Limits) { s.limits.Store(&limits) }

// space has the limits for the disk that the store is on.
type space struct{ total, reserve, free int64 }

func (s *Store) space() space {
	limits := s.limits.Load()
	size, free, err := diskSpace(filepath.Dir(s.path))
	if err != nil || size == 0 {
		return space{total: limits.Total, free: 4 * limits.Total}
	}
	return space{total: min(limits.Total, size/2), reserve: min(limits.Reserve, size/10), free: free}
}

// crowded is the size past which pruning makes room, so that there is some before it is needed.
func (p space) crowded() int64 { return p.total / 4 * 3 }

// room gives the bytes of contents that may be added to a database of this size. The last of it is not for batches.
func (s *Store) room(size int64, forBatch bool) int64 {
	p := s.space()
	if forBatch {
		p.total -= p.total / 16
	} else {
		p.reserve /= 4
	}
	onlyInLog := max(0, size-sizeOf(s.path))
	// New bytes are in the log and in the database for a while.
	return min(p.total-size, (p.free-onlyInLog-p.reserve)/2)
}

const pageBytes = 4096

// Size gives the bytes that count towards [Limits.Total].
func (s *Store) Size(ctx context.Context) (int64, error) {
	var pages int64
	err := s.db.QueryRowContext(context.WithoutCancel(ctx), "PRAGMA page_count").Scan(&pages)
	return pages * pageBytes, s.noting(err)
}

func (tx *transaction) size() int64 { return value[int64](tx, "PRAGMA page_count") * pageBytes }

// DiskUse gives the bytes that a state's checkpoints take, and opens nothing.
func DiskUse(state statedir.State) (bytes int64) {
	for _, name := range []string{databaseName, databaseName + "-wal", databaseName + "-shm", setAsideName} {
		bytes += sizeOf(pathIn(state, name))
	}
	return bytes
}
