package ledger

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/store/record"
)

// suspect is a window that was open since the last look at a place, with only what concerns that place.
type suspect struct {
	Call
	by        string
	own       bool        // the place is its own, so its edits come from here
	span      record.Span // with no start if it was open when the look began
	spans     record.Spans
	sureUntil time.Time
	failed    bool
}

func (c Call) overlaps(root string) bool {
	return c.Anywhere || slices.ContainsFunc(c.Files, func(path string) bool { return hostpath.Contains(root, path) }) ||
		slices.ContainsFunc(c.Areas, func(area checkout.Area) bool { return nested(area.Dir, root) })
}

func nested(a, b string) bool { return hostpath.Contains(a, b) || hostpath.Contains(b, a) }

// suspects waits until it is known which calls have left a process.
func (l *Ledger) suspects(p *place, began time.Time) (all []suspect) {
	var open []*Window
	l.mu.Lock()
	for w := range l.windows {
		if !w.from.IsZero() && (w.until.IsZero() || w.until.After(p.looked)) && w.overlaps(p.root) {
			open = append(open, w)
		}
	}
	l.mu.Unlock()
	for _, w := range open {
		if w.decided != nil {
			<-w.decided
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, w := range open {
		if w.void {
			continue
		}
		s := suspect{
			Call: w.Call, by: w.by, own: slices.Contains(w.places, p), span: record.Span{Until: w.until},
			spans: w.spans, sureUntil: w.sureUntil, failed: w.failed,
		}
		if w.from.After(began) || w.from.Equal(w.Latest) {
			s.span.From = w.from
		}
		s.Areas = slices.DeleteFunc(slices.Clone(w.Areas), func(area checkout.Area) bool { return !nested(area.Dir, p.root) })
		s.ReadOnly = slices.DeleteFunc(slices.Clone(w.ReadOnly), func(path string) bool { return !nested(path, p.root) })
		all = append(all, s)
	}
	slices.SortFunc(all, func(a, b suspect) int { return a.rank() - b.rank() })
	return all
}

// rank is lowest for the most exact of a run's windows, which speaks for it. A sweep only stands in for the others.
func (s suspect) rank() int {
	order := []string{checkpoint.ByTool, checkpoint.ByCommand, checkpoint.ByBackground}
	if s.spans != nil {
		return len(order)
	}
	return slices.Index(order, s.by)
}

func (s suspect) couldWrite(path string) bool {
	if s.by == checkpoint.ByTool {
		return slices.Contains(s.Files, path)
	}
	covers := func(top string) bool { return hostpath.Contains(top, path) }
	inArea := slices.ContainsFunc(s.Areas, func(area checkout.Area) bool { return area.Has(path) })
	return s.Anywhere || inArea && !slices.ContainsFunc(s.ReadOnly, covers)
}

// couldMake also goes by the file's time, since a look takes a while.
func (s suspect) couldMake(delta checkpoint.Delta) bool {
	span := s.span
	if s.spans != nil && (delta.After.Kind != checkpoint.File || !s.spans.Cover(delta.At)) {
		return false
	}
	if delta.After.Kind == checkpoint.Absent || delta.After.IsFolder() {
		span.Until = time.Time{} // its time may be that of a later change beside it, or in it
	}
	return span.Covers(delta.At) && s.couldWrite(delta.Path) && !s.isMountPoint(delta)
}

// isMountPoint is true for a folder that a sandbox makes or removes on the way to a read-only mount.
func (s suspect) isMountPoint(delta checkpoint.Delta) bool {
	made := delta.Before.Kind == checkpoint.Absent && delta.After.IsFolder()
	removed := delta.Before.IsFolder() && delta.After.Kind == checkpoint.Absent
	return (made || removed) &&
		slices.ContainsFunc(s.ReadOnly, func(path string) bool { return hostpath.Contains(delta.Path, path) })
}

func (s suspect) isExact() bool { return s.by == checkpoint.ByTool && !s.failed }

// attribute gives each difference to every run that could have made it. A file tool that names the path rules the
// commands out.
func attribute(found differences, all []suspect) (map[string][]checkpoint.Edit, map[string][]checkpoint.Move) {
	edits, moves := map[string][]checkpoint.Edit{}, map[string][]checkpoint.Move{}
	for _, delta := range found.deltas {
		able := those(all, func(s suspect) bool { return s.couldMake(delta) })
		if exact := those(able, suspect.isExact); len(exact) > 0 {
			able = exact
		}
		for _, s := range owners(able) {
			edits[s.Run] = append(edits[s.Run], checkpoint.Edit{
				Delta: delta, By: s.by, Also: s.others(able), Unsure: !s.sureUntil.IsZero() && delta.At.After(s.sureUntil),
			})
		}
	}
	for _, move := range found.moves {
		able := those(all, func(s suspect) bool {
			return s.spans == nil && s.couldWrite(filepath.Join(move.Repository, ".git"))
		})
		for _, s := range owners(able) {
			move.Also = s.others(able)
			moves[s.Run] = append(moves[s.Run], move)
		}
	}
	return edits, moves
}

func those(all []suspect, meets func(suspect) bool) (some []suspect) {
	for _, s := range all {
		if meets(s) {
			some = append(some, s)
		}
	}
	return some
}

// owners gives one window of each run that learns of a difference from this place.
func owners(able []suspect) (first []suspect) {
	for i, s := range able {
		if s.own && !slices.ContainsFunc(able[:i], func(earlier suspect) bool { return earlier.Run == s.Run }) {
			first = append(first, s)
		}
	}
	return first
}

func (s suspect) others(able []suspect) (names []string) {
	for _, other := range able {
		if other.Run != s.Run {
			names = append(names, other.Shown)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
