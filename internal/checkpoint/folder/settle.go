package folder

import (
	"context"

	"github.com/remit/remit/internal/checkpoint"
)

// settle gives an entry's new state. For one whose content is wanted, it is the state until that has been read.
func (s *scan) settle(
	ctx context.Context, v *visit, now found, before checkpoint.State,
) (state checkpoint.State, isWanted bool) {
	if now.failed {
		s.draft.below(join(v.dir, now.name), s.watch.unfollow)
		s.watch.revisitEntry(v.dir, now.name)
		return before, false
	}
	if before.Kind == checkpoint.Folder && now.Kind != checkpoint.Folder {
		s.drop(join(v.dir, now.name), history{touched: max(v.touched, now.Stamp.Touched), arrived: v.arrived})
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
		if s.draft.listing(dir) != nil {
			s.draft.put(dir, nil, why)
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
	isCovered := s.draft.listing(inner.dir) != nil
	state := now.State
	if before.IsFolder() {
		state.Kind, state.Gap = before.Kind, before.Gap
	}
	wasCrowded := before.IsFolder() && before.Gap == checkpoint.TooMany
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
	case ctx.Err() != nil:
		return checkpoint.TooMany // the look fails, so the rules need not be tried
	case had == checkpoint.Ignored && (!s.review || s.ignores.ignoresFolder(v.dir)):
		return checkpoint.Ignored
	case had == checkpoint.TooMany && (!s.review || s.draft.entries > s.limits.area.entries/2), depth(v.dir) > maxDepth:
		return checkpoint.TooMany
	case v.admitted || !s.ignores.ignoresFolder(v.dir):
		return 0
	case !s.ignores.admit(ctx, v.dir):
		return checkpoint.Ignored
	}
	v.admitted = true
	return 0
}
