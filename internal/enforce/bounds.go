package enforce

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/runs/ledger"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/policy"
)

// noteStart records what holds a card's worker. A runtime of another program's may write with no call that remit sees.
func (r *run) noteStart(ctx context.Context) {
	r.startOver()
	card, err := r.card(ctx)
	if err != nil || r.refresh(ctx, card) != nil {
		return // its calls meet the same error
	}
	r.noteBounds()
	unseen := slices.ContainsFunc(r.around.access.Paths, func(held input.HeldPath) bool {
		return held.Kind == "runtime" && held.Setting != "subagents"
	})
	if unseen && !r.anyCall(func(writes *writingCall) bool { return writes.wholeRun && !writes.over }) {
		if writes := r.followWrites(ctx, Call{}, judgement{
			decision: policy.CallDecision{Writes: writesAnywhere},
		}); writes != nil {
			writes.wholeRun = true
			r.mu.Unlock()
			writes.open(checkpointWait - surveyWait)
			r.mu.Lock()
		}
	}
	r.save()
}

// noteReach adds a call's reach to its run's record, and reports whether that has grown.
func (r *run) noteReach(reach ledger.Call) (grown bool) {
	size := func() int { return len(r.Writable) + len(r.ReadOnly) + len(r.Run.Bounds.Write) + len(r.Run.Uncertain) }
	before := size()
	r.noteBounds()
	if reach.Anywhere {
		r.Run.Bounds.Write = withAll(r.Run.Bounds.Write, []string{"/"})
		runs.Doubt(&r.Run, runs.WroteAnywhere)
	}
	if len(reach.Files) == 0 && r.around.neighbor {
		runs.Doubt(&r.Run, "another container could write the folder meanwhile")
	}
	if len(reach.Areas) > 0 && !reflect.DeepEqual(reach.Areas, r.Writable) {
		gone := slices.DeleteFunc(slices.Clone(r.Writable), func(old checkout.Area) bool {
			return slices.ContainsFunc(reach.Areas, func(area checkout.Area) bool { return area.Dir == old.Dir })
		})
		r.Writable = slices.Concat(reach.Areas, gone)
	}
	r.ReadOnly = withAll(r.ReadOnly, reach.ReadOnly)
	return size() > before
}

// noteBounds adds what the session holds now to what it has held.
func (r *run) noteBounds() {
	access, bounds := r.around.access, &r.Run.Bounds
	if r.around.config == nil || access == r.boundsOf {
		return
	}
	r.boundsOf = access
	var write, read []string
	for _, held := range access.mounted() {
		switch {
		case held.Delegated:
		case held.Writable:
			write = append(write, held.Path)
		default:
			read = append(read, held.Path)
		}
	}
	switch {
	case r.around.onKernel:
		bounds.By = "kernel"
	case access.Sandboxed:
		bounds.By = "container"
	case r.settings().Mode == record.ModeEnforce && (access.Bound || !slices.Contains(write, "/")):
		bounds.By = "plugin"
	default:
		bounds.By, write = "nothing", append(write, "/")
	}
	bounds.Write = withAll(bounds.Write, write)
	bounds.Read = slices.DeleteFunc(withAll(bounds.Read, read), func(path string) bool {
		_, writable := slices.BinarySearch(bounds.Write, path)
		return writable
	})
	r.Run.Authority = r.givenAuthority()
}

// givenAuthority is a card's, less the roots that its worker never had. A turn's is what it may write.
func (r *run) givenAuthority() policy.Authority {
	bounds := r.Run.Bounds
	switch {
	case !r.hasCard() && bounds.By == "nothing":
		return policy.Authority{Unrestricted: true, Writable: true}
	case !r.hasCard():
		return policy.Authority{Roots: bounds.Write, Writable: true}
	case r.Admitted.Unrestricted:
		return r.Admitted
	}
	given := r.Admitted
	given.Roots = []string{}
	allHeld := slices.Concat(bounds.Write, bounds.Read)
	for _, root := range r.Admitted.Roots {
		resolved := canonical(root)
		for _, held := range allHeld {
			if hostpath.ContainsSlashed(held, resolved) {
				given.Roots = append(given.Roots, root)
			} else if hostpath.ContainsSlashed(resolved, held) {
				given.Roots = append(given.Roots, held)
			}
		}
	}
	given.Roots = withAll(nil, given.Roots)
	return given
}

// withAll gives a new sorted list, which is never nil.
func withAll(list, more []string) []string {
	all := append(append([]string{}, list...), more...)
	slices.Sort(all)
	return slices.Compact(all)
}

// maxSpans bounds a run's. Past it, the oldest are joined.
const maxSpans = 500

func (r *run) beginSpan(from time.Time) {
	if last := len(r.Spans) - 1; last >= 0 && r.Spans[last].Until.IsZero() {
		return
	}
	if len(r.Spans) == maxSpans {
		r.Spans[1].From = r.Spans[0].From
		r.Spans = r.Spans[1:]
	}
	r.Spans = append(r.Spans, record.Span{From: from})
}

func (r *run) endSpan(until time.Time) {
	if last := len(r.Spans) - 1; last >= 0 && r.Spans[last].Until.IsZero() {
		r.Spans[last].Until = until
	}
}
