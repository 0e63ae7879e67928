//go:build unix

package restore

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/runs/ledger"
	"github.com/remit/remit/internal/store/record"
)

func TestATreeIsNotCalledUndoneWhileAChangeInItStands(t *testing.T) {
	const tree = "node_modules"
	for script, stands := range map[string]bool{
		"mv node_modules sub":                                   false,
		"mv node_modules old":                                   false,
		"chmod 700 node_modules":                                false,
		"chmod -R 700 node_modules":                             true,
		"echo more >>node_modules/a/small; mv node_modules sub": true,
		"mv node_modules sub; rm sub/node_modules/a/small":      true,
		"mv node_modules old; echo more >>old/a/small":          true,
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.sh("mkdir -p sub node_modules/a; cd node_modules/a; large big; touch small $(seq 501)")
			time.Sleep(50 * time.Millisecond) // past the lag of the clock that dates files
			from := time.Now()
			file := s.run(script)
			file.Spans = record.Spans{{From: from, Until: time.Now()}}
			var seen ledger.Seen
			for _, path := range []string{filepath.Join(s.ws, tree), filepath.Join(s.ws, "sub", tree)} {
				if _, err := os.Stat(path); err == nil {
					seen.LeftOut = append(seen.LeftOut, path)
				}
			}
			runs.SumUp(t.Context(), s.store(), &file, seen)
			s.must(record.SaveRun(s.state, file))
			isLost := func(change record.Change) bool { return change.Path == tree && change.CannotUndo != "" }
			if slices.ContainsFunc(file.Run.Changed, isLost) != stands {
				t.Errorf("the record has %+v", file.Run.Changed[0])
			}
			var left []string
			if stands {
				left = []string{tree + ":not_kept"}
			}
			s.wantLeft(s.undo(file.Run.ID), left...)
			if mode := s.stat(tree).Mode().Perm(); mode != 0o755 {
				t.Errorf("its mode is %o", mode)
			}
		})
	}
}
