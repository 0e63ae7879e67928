package folder

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/remit/remit/internal/checkpoint"
)

// visitRoot treats the root as the one entry of the folder above.
func (s *scan) visitRoot(ctx context.Context) error {
	root := found{name: s.area.name}
	above, err := s.cursors[0].reach(header)
	if err == nil {
		root.Found, err = checkpoint.FindAt(above, root.name)
	}
	switch {
	case isShortage(err):
		return err
	case err != nil && !checkpoint.IsAbsent(err):
		// Nothing can be said of it, so all stays as it was.
		s.watch.reset()
		return nil
	}
	v := &visit{dir: header, found: []found{root}}
	if root.Kind != checkpoint.Folder {
		v.touched = touchedAbove(s.area.root)
		s.drop(top, history{touched: v.touched}) // a first look that was cut short has it without a header
	}
	s.merge(ctx, v)
	return nil
}

// touchedAbove gives the time of the nearest folder above a path.
func touchedAbove(path string) int64 {
	for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
		opened, err := checkpoint.PassDir(dir)
		if err == nil {
			defer opened.Close()
			return checkpoint.StatAt(opened, ".").Stamp.Touched
		}
		if dir == filepath.Dir(dir) {
			return time.Now().UnixNano()
		}
	}
}

// enter puts what was fetched of a directory into the draft.
func (s *scan) enter(ctx context.Context, v *visit) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	old := s.draft.listing(v.dir)
	isCovered := old != nil
	if v.err == nil && growth(old, v) > s.room(v, isCovered) {
		v.crowded = true
		if !isCovered {
			v.err = errTooMany
		}
	}
	kind, gap := checkpoint.Folder, checkpoint.Gap(0)
	switch {
	case isShortage(v.err):
		return v.err
	case checkpoint.IsAbsent(v.err):
		s.outrun(v, isCovered)
		return nil
	case v.err != nil:
		// What it held is remembered, and is compared once it can be read again.
		s.draft.below(v.dir, s.watch.unfollow)
		gap = checkpoint.Unreadable
		if isCovered {
			s.watch.revisit(v.dir)
		} else {
			kind = checkpoint.LeftOut
		}
	default:
		s.merge(ctx, v)
	}
	if v.crowded && v.err == nil || errors.Is(v.err, errTooMany) {
		gap = checkpoint.TooMany
	}
	parent, name := s.area.split(v.dir)
	s.draft.classify(parent, name, kind, gap)
	return nil
}

// outrun leaves to the next look a directory that has gone since the one above was read.
func (s *scan) outrun(v *visit, isCovered bool) {
	s.draft.below(v.dir, s.watch.unfollow)
	s.watch.revisit(v.dir)
	if !isCovered && !v.unfollowed {
		s.draft.put(v.dir, newListing(checkpoint.Stamp{}, nil), history{})
	}
}

// growth is how many more entries a directory has than it had.
func growth(old listing, v *visit) int {
	if v.isWhole {
		return len(v.found) - len(old.entries())
	}
	more := 0
	for _, entry := range v.found {
		had, has := old.find(entry.name) != nil, entry.Kind != checkpoint.Absent
		switch {
		case has && !had:
			more++
		case had && !has:
			more--
		}
	}
	return more
}

// merge makes a directory's new listing from its old one and what was found.
func (s *scan) merge(ctx context.Context, v *visit) {
	old := s.draft.listing(v.dir)
	entries, rest, firstWanted := s.spare[:0], old.entries(), len(s.wanted)
	passOver := func(count int) {
		if v.isWhole {
			for _, entry := range rest[:count] {
				s.settle(ctx, v, found{name: entry.Name}, entry.State)
			}
		} else {
			entries = append(entries, rest[:count]...)
		}
		rest = rest[count:]
	}
	for _, now := range v.found {
		before := checkpoint.Named{Name: now.name}
		passed := 0
		for passed < len(rest) && rest[passed].Name < now.name {
			passed++
		}
		passOver(passed)
		if len(rest) > 0 && rest[0].Name == now.name {
			before, rest = rest[0], rest[1:]
		} else if v.crowded {
			continue
		}
		state, isWanted := s.settle(ctx, v, now, before.State)
		if isWanted {
			s.wanted = append(s.wanted, wanted{dir: v.dir, index: int32(len(entries)), wasKept: isKept(before.State)})
		}
		if state.Kind != checkpoint.Absent {
			entries = append(entries, checkpoint.Named{Name: before.Name, State: state})
		}
	}
	passOver(len(rest))
	s.spare = entries
	if v.crowded {
		v.stamp = checkpoint.Stamp{}
	}
	if old == nil || len(s.wanted) > firstWanted || v.stamp != old.stamp() || !slices.Equal(entries, old.entries()) {
		s.draft.put(v.dir, newListing(v.stamp, entries), history{v.unfollowed, v.touched, v.arrived})
	}
}
