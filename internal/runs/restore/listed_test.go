//go:build unix

package restore

import (
	"slices"
	"testing"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
)

func TestTheRecordCallsLostWhatTheUndoLeaves(t *testing.T) {
	for script, want := range map[string][]string{
		"mv p/big other":               nil,
		"mv p q":                       nil,
		"mv p/.git old":                nil,
		"mv p/big2 x; mv p/big p/big2": nil,
		"rm p/big":                     {"p/big"},
		"mv p/big p/big2":              {"p/big2"},
		"mv p/big x; echo more >>x":    {"p/big", "x"},
		"rm -r p/.git; mkdir .git":     {".git", "p/.git"},

		"cd p; mv big x; mv big2 big; mv x big2": {"p/big", "p/big2"},
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.sh("mkdir -p p/.git; echo c >p/.git/config; touch -t 202001010000 p/.git; large p/big; large p/big2")
			run := s.run(script).Run
			var lost []string
			for _, change := range run.Changed {
				if change.CannotUndo != "" {
					lost = append(lost, change.Path)
				}
			}
			if plan := s.apply(run.ID); !slices.Equal(lost, want) || plan.Complete() != (want == nil) {
				t.Errorf("the record calls %q lost, want %q; the undo did %s", lost, want, outcome(plan))
			}
		})
	}
}

func TestAFolderThatWasRenamedAndAddedToIsNotCalledLost(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sh("mkdir .git; touch -t 202001010000 .git")
	if checkout.TimesOf(s.ws).Born.IsZero() {
		t.Skip("this file system keeps no time of birth")
	}
	run := s.run("mkdir p; mv .git p; touch p/.git/new").Run
	lost := slices.ContainsFunc(run.Changed, func(change record.Change) bool { return change.CannotUndo != "" })
	if plan := s.apply(run.ID); lost || !plan.Complete() {
		t.Errorf("the record has %+v; the undo did %s", run.Changed, outcome(plan))
	}
}

func TestARenameIsKnownAtAPathThatTheRecordDoesNotList(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sh("large x")
	file := s.run("mv x y")
	file.Run.Changed, file.Run.Unlisted = nil, 2
	s.must(record.SaveRun(s.state, file))
	listing, err := runs.List(t.Context(), s.state, runs.Filter{Path: s.ws + "/x"})
	s.must(err)
	if changed := listing.Runs[0].Changed; len(changed) != 1 || changed[0].CannotUndo != "" {
		t.Errorf("got %+v", changed)
	}
}

func TestARunIsPartlyUndoneWhileSomeOfItsChangesStand(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	id := s.run("echo a >a; echo b >b").Run.ID
	want := func(undos int, partly bool) {
		t.Helper()
		listing, err := runs.List(t.Context(), s.state, runs.Filter{Run: id})
		s.must(err)
		if run := listing.Runs[0]; len(run.UndoneBy) != undos || run.UndonePartly != partly {
			t.Errorf("undone by %q, partly: %v; want %d and %v", run.UndoneBy, run.UndonePartly, undos, partly)
		}
	}
	want(0, false)
	s.sh("echo later >b")
	first := s.apply(id)
	want(1, true)
	s.sh("echo b >b")
	second := s.apply(id)
	want(2, false)
	s.apply(first.UndoRunID)
	want(1, true)
	s.apply(second.UndoRunID)
	want(0, false)
	whole := s.apply(id)
	want(1, false)
	s.sh("echo later >b")
	s.apply(whole.UndoRunID)
	want(1, true)
}
