//go:build unix

package restore

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/randomtree"
)

func TestHooksAndFiltersDoNotRun(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "git")
	s := newSite(t)
	s.sh(`git init -q; git config user.name a; git config user.email a@example.org
		echo 1 > a; echo '* filter=spy' > .gitattributes; git add .; git commit -qm one`)
	run := s.run("echo 2 > a; echo 1 > b; git add .; git commit -qm two")
	s.sh(fmt.Sprintf(`printf '#!/bin/sh\ntouch %s/ran; cat' > .git/spy; chmod +x .git/spy
		for hook in post-checkout post-index-change reference-transaction; do cp .git/spy .git/hooks/$hook; done
		for key in filter.spy.clean filter.spy.smudge core.fsmonitor; do git config $key "$PWD/.git/spy"; done`, s.outside))
	git := randomtree.Read(t, filepath.Join(s.ws, ".git"))
	s.wantLeft(s.undo(run.Run.RunID))
	if changed := differences(git, randomtree.Read(t, filepath.Join(s.ws, ".git"))); len(changed) > 0 {
		t.Errorf("changed %q in .git", changed)
	}
	s.sh(`test ! -e ../out/ran; test "$(cat a)" = 1; git checkout -q a </dev/null; test -e ../out/ran`)
}

func TestWhatIsInGitIsListedOrAdvised(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sh("git init -q -b main; git -c user.name=a -c user.email=a@example.org commit -q --allow-empty -m one; sleep 0.05")
	span := record.Span{From: time.Now()}
	run := s.run("echo 1 > a; git branch side; printf '#!/bin/sh\n' > .git/hooks/pre-push; chmod +x .git/hooks/pre-push")
	run.Spans = []record.Span{span}
	run.Run.Branches = []record.Branch{{
		Repository: ".", Kind: record.KindBranch, Name: "side", Change: "added",
		To: testenv.Git(t, s.ws, "rev-parse", "side"),
	}}
	runs.FindPlanted(t.Context(), &run, nil, nil)
	s.must(record.SaveRun(s.state, run))
	plan := s.undo(run.Run.ID)
	s.wantLeft(plan, ".git/hooks/pre-push:planted")
	s.sh("git rev-parse --verify side; rm .git/hooks/pre-push\n" + strings.Join(plan.History, "\n"))
	s.sh(`test -z "$(git branch --list side)"`)
	s.wantLeft(s.undo(run.Run.ID))
}
