//go:build unix

package restore

import (
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv/randomtree"
	"github.com/remit/remit/internal/testenv/recorded"
)

func TestUndoGivesTheFirstTreeAndUndoingThatTheSecond(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	rapid.Check(t, func(r *rapid.T) {
		s.fill(r)
		first := s.tree()
		run := recorded.Run(t, s.state, record.Run{Workspace: s.ws}, func() { randomtree.Change(r, s.ws) }).Run.RunID
		second := s.tree()
		for _, want := range []tree{first, second} {
			plan := s.apply(run)
			if different := differences(s.tree(), want); len(different) > 0 || !plan.Complete() {
				r.Fatalf("%q differ after %s", different, outcome(plan))
			}
			if again := s.plan(run); !again.Complete() {
				r.Fatalf("a second undo would do %s", outcome(again))
			}
			if plan.Applied {
				run = plan.UndoRunID
			}
		}
	})
}

// fill makes the workspace anew.
func (s site) fill(r *rapid.T) {
	s.must(os.RemoveAll(s.ws))
	s.must(os.RemoveAll(record.RunsDir(s.state)))
	s.must(os.Mkdir(s.ws, 0o755))
	randomtree.Fill(r, s.ws)
}
