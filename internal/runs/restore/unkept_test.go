//go:build unix && slow

package restore

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv/randomtree"
	"github.com/remit/remit/internal/testenv/recorded"
)

// Pipes and repositories have no checkpoint, so they are moved back or left.
func TestAnUndoLosesNothingThatIsNotKept(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	rapid.Check(t, func(r *rapid.T) {
		s.fill(r)
		folders := []string{"."}
		for path, entry := range s.tree() {
			if entry.Mode.IsDir() {
				folders = append(folders, path)
			}
		}
		slices.Sort(folders)
		for i := range rapid.IntRange(1, 4).Draw(r, "unkept") {
			dir := filepath.Join(s.ws, rapid.SampledFrom(folders).Draw(r, "in"))
			s.must(os.MkdirAll(filepath.Join(dir, ".git"), 0o755))
			s.must(os.WriteFile(filepath.Join(dir, ".git", "config"), []byte{byte(i)}, 0o644))
			s.must(syscall.Mkfifo(filepath.Join(dir, fmt.Sprint("pipe", i)), 0o644))
		}
		run := recorded.Run(t, s.state, record.Run{Workspace: s.ws}, func() { randomtree.Change(r, s.ws) })
		second := s.tree()
		plan := s.apply(run.Run.ID)
		if !plan.Applied {
			return
		}
		back := s.apply(plan.UndoRunID)
		if different := differences(s.tree(), second); len(different) > 0 || !back.Complete() {
			r.Fatalf("%q differ after %s\nand then %s", different, outcome(plan), outcome(back))
		}
	})
}
