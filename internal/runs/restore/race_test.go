//go:build unix

package restore

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/remit/remit/internal/testenv/randomtree"
)

// atEachMoment undoes a run again and again, and interferes one step later each time.
func atEachMoment(t *testing.T, setup, script, interference string, check func(site, *Plan, tree)) {
	s := newSite(t)
	for moment := 1; ; moment++ {
		s.sh("rm -rf ./* ../out/* ../state/remit/runs; " + setup)
		plan := s.plan(s.run(script).Run.RunID)
		var then tree
		ctx := atMoment(t.Context(), moment, func() {
			s.sh(interference)
			then = randomtree.Read(t, filepath.Dir(s.ws))
		})
		s.must(plan.Apply(ctx))
		if !ctx.came() {
			if moment < 10 {
				t.Errorf("there were only %d moments", moment)
			}
			return
		}
		check(s, plan, then)
	}
}

func TestALinkThatIsSwappedInIsNotFollowed(t *testing.T) {
	t.Parallel()
	atEachMoment(t, "mkdir d; echo 1 > d/a; echo 1 > d/b; mkdir d/c", "echo 2 > d/a; rm d/b; chmod 700 d/c; echo > d/e",
		"cp -Rp d ../out/d; mv d aside; ln -s ../out/d d",
		func(s site, plan *Plan, then tree) {
			for _, path := range differences(then, randomtree.Read(s, filepath.Dir(s.ws))) {
				if filepath.Dir(path) == "out/d" {
					s.Errorf("changed %s, with %s", path, outcome(plan))
				}
			}
		})
}

func TestAWriteDuringTheUndoIsNotLost(t *testing.T) {
	t.Parallel()
	atEachMoment(t, "echo 1 > a; echo 1 > b", "echo 2 > a; rm b; echo 1 > c", "for f in a b c; do echo theirs > $f; done",
		func(s site, plan *Plan, _ tree) {
			for _, name := range []string{"a", "b", "c"} {
				if content, _ := os.ReadFile(filepath.Join(s.ws, name)); string(content) != "theirs\n" {
					s.Errorf("%s has %q after %s", name, content, outcome(plan))
				}
			}
			if undos := s.undos(); len(undos) > 0 && len(undos[0].Run.Changed) != len(plan.Restored) {
				s.Errorf("recorded %v after %s", undos[0].Run.Changed, outcome(plan))
			}
		})
}
