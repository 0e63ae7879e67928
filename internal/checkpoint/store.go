package checkpoint

import (
	"context"
	"errors"
	"time"

	"github.com/gofrs/flock"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// MaxFileBytes bounds a file whose content is kept.
const MaxFileBytes = 16 << 20

// ErrGone is for a content that has been pruned, or was never kept.
var ErrGone = errors.New("its content is no longer kept")

var errUnbuilt = errors.New("not built")

// Store is safe for concurrent use, also by several processes. A run is named by its record's [record.RunFile.Name].
type Store struct{}

// Open makes the store if there is none.
func Open(ctx context.Context, state statedir.State) (*Store, error) { return &Store{}, nil }

// OpenToRead changes nothing. An absent store is empty, contents are only hashed, and [Store.Record] fails.
func OpenToRead(ctx context.Context, state statedir.State) (*Store, error) { return &Store{}, nil }

// Close frees the database.
func (s *Store) Close() error { return nil }

// Capture keeps what is at a path, and follows no link at its end. A folder is not looked into. What cannot be read or
// stored has a [Gap].
func (s *Store) Capture(ctx context.Context, path string) State { return State{} }

// Content gives a file's bytes or a link's target, or [ErrGone].
func (s *Store) Content(ctx context.Context, id ID) ([]byte, error) { return nil, ErrGone }

// Has reports whether a content is kept.
func (s *Store) Has(ctx context.Context, id ID) bool { return false }

// Batch stores many contents in few transactions and little memory. It is safe for concurrent use.
type Batch struct{}

// NewBatch begins one.
func (s *Store) NewBatch(ctx context.Context) *Batch { return &Batch{} }

// Keep does not hold on to the bytes. It is false if there is no room.
func (b *Batch) Keep(content []byte) (id ID, kept bool) { return ID{}, false }

// Flush returns once all that was kept would survive a kill.
func (b *Batch) Flush() error { return errUnbuilt }

// Listing is what one directory of a watched folder held at the last look.
type Listing struct {
	Folder  string  // the key of the watched folder
	Dir     string  // from its root, with slashes
	Entries []Named // by name
	Gone    bool    // the listing is to be deleted
}

// Named is an entry of a directory.
type Named struct {
	Name string
	State
}

// Listings gives those of a watched folder, in any order.
func (s *Store) Listings(ctx context.Context, folder string, each func(Listing)) error { return nil }

// OpenCall is a call that may be writing now. It lets another process finish the account of one that is killed.
type OpenCall struct {
	ID         string
	Run        string
	By         string
	From       time.Time
	Seen       time.Time // when its process was last known to live
	Areas      []checkout.Area
	ReadOnly   []string
	Files      []Named // a file tool's paths, as they were before
	Anywhere   bool
	EndsWithUs bool // its commands cannot outlive the process that follows it
}

// Entry is stored whole or not at all.
type Entry struct {
	// An edit that takes up where the run's last one at that path left off is joined to it, and one that comes to
	// nothing is dropped.
	Edits map[string][]Edit // by run
	// A move is joined in the same way.
	Moves    map[string][]Move // by run
	Listings []Listing
	Opened   []OpenCall // new, or in place of those with the same ids
	Closed   []string
}

// Record survives a kill. Only after [Store.Sync] does it survive a power cut.
func (s *Store) Record(ctx context.Context, entry Entry) error { return errUnbuilt }

// Sync puts all that has been stored on the disk.
func (s *Store) Sync(ctx context.Context) error { return errUnbuilt }

// Edits gives a run's, by path and then oldest first.
func (s *Store) Edits(ctx context.Context, run string) ([]Edit, error) { return nil, nil }

// Join adds later edits to those of a run as [Store.Record] would, in memory.
func Join(edits, later []Edit) []Edit { return append(edits, later...) }

// Moves gives a run's, oldest first.
func (s *Store) Moves(ctx context.Context, run string) ([]Move, error) { return nil, nil }

// RunsAt names the runs that have an edit at a path, or below it.
func (s *Store) RunsAt(ctx context.Context, path string) ([]string, error) { return nil, nil }

// OpenCalls gives those of every process.
func (s *Store) OpenCalls(ctx context.Context) ([]OpenCall, error) { return nil, nil }

// Prune holds the store to its age and its size, and forgets the runs that are no longer recorded.
func (s *Store) Prune(ctx context.Context, recorded func(run string) bool) error { return nil }

// UndoLock is held alone by an undo. A call that may write waits until it could share it.
func UndoLock(state statedir.State) *flock.Flock {
	return flock.New(state.Path(statedir.RemitDir, "checkpoints", "undo.lock"), flock.SetPermissions(0o600))
}
