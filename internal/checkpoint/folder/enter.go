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
	old, isCovered := s.draft.listing(v.dir)
	if v.err == nil && growth(old, v) > s.room(v.dir, isCovered) {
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
		if !isCovered {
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
		s.draft.put(v.dir, &change{})
	}
}

// growth is how many more entries a directory has than it had.
func growth(old []checkpoint.Named, v *visit) int {
	if v.isWhole {
		return len(v.found) - len(old)
	}
	more := 0
	for _, entry := range v.found {
		_, had := search(old, entry.name)
		switch has := entry.Kind != checkpoint.Absent; {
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
	old, isCovered := s.draft.listing(v.dir)
	entries, rest, firstWanted := s.spare[:0], old, len(s.wanted)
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
			s.wanted = append(s.wanted, wanted{dir: v.dir, index: len(entries), wasKept: isKept(before.State)})
		}
		if state.Kind != checkpoint.Absent {
			entries = append(entries, checkpoint.Named{Name: before.Name, State: state})
		}
	}
	passOver(len(rest))
	s.spare = entries
	if !isCovered || len(s.wanted) > firstWanted || !slices.Equal(entries, old) {
		s.draft.put(v.dir, &change{entries: slices.Clone(entries), history: history{v.unfollowed, v.touched, v.arrived}})
	}
}

// settle gives an entry's new state. For one whose content is wanted, it is the state until that has been read.
func (s *scan) settle(
	ctx context.Context, v *visit, now found, before checkpoint.State,
) (state checkpoint.State, isWanted bool) {
	if now.failed {
		s.watch.revisitEntry(v.dir, now.name)
		return before, false
	}
	if before.Kind == checkpoint.Folder && now.Kind != checkpoint.Folder {
		s.drop(join(v.dir, now.name), history{touched: v.touched, arrived: v.arrived})
	}
	if now.name == ignoreName && now.Stamp != plain(before).Stamp {
		s.rulesChanged = true
	}
	switch now.Kind {
	case checkpoint.Folder:
		return s.settleFolder(ctx, v, now, before), false
	case checkpoint.File, checkpoint.Link:
		return s.settleFile(v, now, before)
	}
	return steady(now.State, before), false
}

// steady spares a listing the changes of a stamp by which nothing goes, as that of a folder.
func steady(now, before checkpoint.State) checkpoint.State {
	kept := now
	kept.Stamp.Size = before.Stamp.Size
	kept.Stamp.Modified = before.Stamp.Modified
	kept.Stamp.Touched = before.Stamp.Touched
	if kept == before {
		return before
	}
	return now
}

func (s *scan) drop(dir string, why history) {
	s.draft.below(dir, func(dir string) {
		s.watch.unfollow(dir)
		if _, isCovered := s.draft.listing(dir); isCovered {
			s.draft.put(dir, &change{gone: true, history: why})
		}
	})
}

func isKept(state checkpoint.State) bool { return state.Kind == checkpoint.File && state.Gap == 0 }

func (s *scan) settleFile(v *visit, now found, before checkpoint.State) (state checkpoint.State, isWanted bool) {
	if now.Links > 1 {
		s.watch.revisitEntry(v.dir, now.name)
		s.hasNewLink = s.hasNewLink || now.Stamp.Inode != before.Stamp.Inode
	}
	state = now.State
	isSame := state.Stamp == before.Stamp && state.Kind == before.Kind && state.Mode == before.Mode
	switch {
	case state.Gap == checkpoint.TooLarge:
		return state, false
	case isSame && (before.Gap == 0 || !s.review) && !s.named.names[v.dir][now.name]:
		return before, false
	case s.isLargeAndIgnored(v.dir, now, before):
		state.Gap = checkpoint.Ignored
		return state, false
	}
	state.Gap = checkpoint.NoRoom
	if isSame {
		state.Content = before.Content
	}
	return state, true
}

func (s *scan) isLargeAndIgnored(dir string, now found, before checkpoint.State) bool {
	switch {
	case now.Stamp.Size <= maxSmallBytes || dir == header:
		return false
	case isKept(before) && before.Stamp.Size > maxSmallBytes:
		return false // what was covered stays covered
	case before.Kind == checkpoint.File && before.Gap == checkpoint.Ignored && !s.review:
		return true
	}
	return s.ignores.ignoresFile(dir, now.name)
}

// settleFolder queues a visit, unless the folder is left out.
func (s *scan) settleFolder(ctx context.Context, v *visit, now found, before checkpoint.State) checkpoint.State {
	inner := &visit{dir: join(v.dir, now.name), volume: v.volume, arrived: v.arrived, admitted: v.admitted}
	_, isCovered := s.draft.listing(inner.dir)
	state := now.State
	if before.IsFolder() {
		state.Kind, state.Gap = before.Kind, before.Gap
	}
	wasCrowded := before.IsFolder() && before.Gap == checkpoint.TooMany
	inner.crowded = wasCrowded && (!s.review || s.draft.entries > s.limits.area.entries/2)
	inner.unfollowed = wasCrowded || !isCovered && (v.unfollowed || before.IsFolder())
	if !before.IsFolder() || before.Stamp.Inode != now.Stamp.Inode {
		inner.arrived = max(v.arrived, now.Stamp.Touched)
	}
	if !isCovered {
		if gap := s.whyLeftOut(ctx, inner, state.Gap); gap != 0 {
			state.Kind, state.Gap = checkpoint.LeftOut, gap
			return steady(state, before)
		}
	}
	s.queue = append(s.queue, inner)
	return steady(state, before)
}

// whyLeftOut is for a folder that is not covered yet, and may have had a gap.
func (s *scan) whyLeftOut(ctx context.Context, v *visit, had checkpoint.Gap) checkpoint.Gap {
	switch {
	case had == checkpoint.Ignored && (!s.review || s.ignores.ignoresFolder(v.dir)):
		return checkpoint.Ignored
	case v.crowded || depth(v.dir) > maxDepth:
		return checkpoint.TooMany
	case v.admitted || !s.ignores.ignoresFolder(v.dir):
		return 0
	case !s.ignores.admit(ctx, v.dir):
		return checkpoint.Ignored
	}
	v.admitted = true
	return 0
}
