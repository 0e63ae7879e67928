package folder

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"syscall"

	"github.com/remit/remit/internal/checkpoint"
)

// visit is one directory's turn in a scan.
type visit struct {
	dir        string
	volume     volume // of the one above, until it is fetched
	arrived    int64  // as in [history]
	unfollowed bool   // as in [history]
	admitted   bool   // it lies in an ignored folder that has just been found small
	crowded    bool   // it has too many entries to follow new ones

	// What the file system said:
	err     error
	found   []found          // by name
	isWhole bool             // whether an entry that was not found is gone, or else as it was
	stamp   checkpoint.Stamp // for its new listing
	touched int64
}

// found is an entry without its content. It may be absent.
type found struct {
	name string
	checkpoint.Found
	failed bool
}

// volume is a mounted file system.
type volume struct {
	device uint64
	kind   volumeKind
}

type volumeKind uint8

const (
	unasked   volumeKind = iota
	local                // the kernel sees every write, and dates it
	shared               // it may be written from elsewhere
	synthetic            // like /proc, it holds no files
)

var errSynthetic = errors.New("is on a file system that holds no files")

// isShortage reports an error that is about this process, and says nothing of the file.
func isShortage(err error) bool {
	return errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || errors.Is(err, syscall.ENOMEM)
}

// fetch changes nothing of the scan but the visit, so that several can go on at once.
func (s *scan) fetch(ctx context.Context, c *cursor, v *visit) error {
	dir, err := c.open(v.dir)
	if err != nil {
		return err
	}
	defer dir.Close()
	self, err := checkpoint.FindAt(dir, ".")
	if err != nil {
		return err
	}
	if v.volume.kind == unasked || v.volume.device != self.Device {
		v.volume = volume{self.Device, volumeKindOf(dir)}
	}
	if v.volume.kind == synthetic {
		return errSynthetic
	}
	names, err := s.namesToVisit(dir, self.Stamp, v)
	if err != nil {
		return err
	}
	v.found, v.touched = make([]found, 0, len(names)), self.Stamp.Touched
	hidden, mayHaveLost := s.area.hidden[v.dir], v.isWhole
	for i, name := range names {
		if i%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if hidden[name] {
			continue
		}
		entry, err := checkpoint.FindAt(dir, name)
		if isShortage(err) {
			return err
		}
		failed := err != nil && !checkpoint.IsAbsent(err)
		if err != nil {
			mayHaveLost, v.stamp = true, checkpoint.Stamp{}
		}
		v.found = append(v.found, found{name: name, Found: entry, failed: failed})
	}
	if mayHaveLost {
		// Only a time that is taken now is no earlier than the removals that were seen.
		self, err = checkpoint.FindAt(dir, ".")
		v.touched = self.Stamp.Touched
	}
	return err
}

// namesToVisit gives those that may have changed, in order. It sets the watch before it reads them.
func (s *scan) namesToVisit(dir *os.File, stamp checkpoint.Stamp, v *visit) ([]string, error) {
	old := s.draft.listing(v.dir)
	isCovered, isLocal := old != nil, v.volume.kind == local
	wasWatched := s.watch.follow(v.dir, dir, isLocal)
	v.stamp = old.stamp()
	if wasWatched && isCovered && !s.named.all && !v.unfollowed {
		return slices.Sorted(maps.Keys(s.named.names[v.dir])), nil
	}
	if isLocal && isCovered && stamp == v.stamp {
		return old.names(), nil
	}
	v.stamp = stamp
	if !isLocal || isRacy(stamp, s.began) {
		v.stamp = checkpoint.Stamp{}
	}
	names, err := readNames(dir, len(old.entries())+s.room(v, isCovered))
	if isCovered && errors.Is(err, errTooMany) {
		v.crowded = true
		return old.names(), nil
	}
	v.isWhole = true
	return names, err
}
