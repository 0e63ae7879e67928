//go:build unix

package restore

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/store/record"
)

func TestARunThatIsWritingThereStopsIt(t *testing.T) {
	t.Parallel()
	type writer struct {
		record.RunFile
		call checkpoint.OpenCall
	}
	for name, place := range map[string]func(w *writer, dir string){
		"its workspace": func(w *writer, dir string) { w.Run.Workspace = dir },
		"its bounds":    func(w *writer, dir string) { w.Run.Bounds.Write = []string{"/", dir} },
		"its areas":     func(w *writer, dir string) { w.Writable = []checkout.Area{{Dir: dir}} },
		"a process that it left": func(w *writer, dir string) {
			w.Run.EndedAt, w.call.Areas = time.Now(), []checkout.Area{{Dir: dir}}
		},
		"a file tool": func(w *writer, dir string) { w.call.Files = []checkpoint.Named{{Name: filepath.Join(dir, "a")}} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			run := s.run("echo 1 > a").Run.RunID
			second, agreed := s.tree(), s.plan(run)
			begin := func(id, dir string) (end func() error) {
				w := writer{RunFile: record.RunFile{Followed: true, Run: record.Run{RunID: id, StartedAt: time.Now()}}}
				place(&w, dir)
				hold, err := record.Hold(s.state, w.RunFile)
				s.must(err)
				s.must(record.SaveRun(s.state, w.RunFile))
				w.call.ID, w.call.Run = id, w.Name()
				s.must(s.store().Record(t.Context(), checkpoint.Entry{Opened: []checkpoint.OpenCall{w.call}}))
				return hold.Close
			}
			endElsewhere := begin("elsewhere", s.outside)
			defer func() { s.must(endElsewhere()) }()
			end := begin("here", s.ws)
			s.must(agreed.Apply(t.Context()))
			for _, plan := range []*Plan{agreed, s.plan(run)} {
				if plan.Refusal == nil || plan.Refusal.Run != "here" || plan.Pending() || plan.Complete() {
					t.Errorf("got the refusal %v", plan.Refusal)
				}
			}
			s.wantTree(second)
			s.must(end())
			s.wantLeft(s.undo(run))
			s.wantTree(tree{})
		})
	}
}

func TestARunIsNotUndoneWhileItGoesOn(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	run := s.run("echo 1 > a")
	run.Run.EndedAt = time.Time{}
	s.must(record.SaveRun(s.state, run))
	hold, err := record.Hold(s.state, run)
	s.must(err)
	if refusal := s.plan(run.Run.ID).Refusal; refusal == nil || refusal.Code != CodeWriting {
		t.Errorf("got the refusal %v", refusal)
	}
	time.AfterFunc(50*time.Millisecond, func() { hold.Close() })
	plan, err := Prepare(t.Context(), s.state, Request{Run: run.Run.ID, Patience: 10 * time.Second})
	s.must(err)
	s.must(plan.Apply(t.Context()))
	s.wantLeft(plan)
	s.wantTree(tree{})
}

func TestARunWithNoCheckpoint(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	run := s.run("echo 1 > a")
	run.Followed = false
	s.must(record.SaveRun(s.state, run))
	if plan := s.plan(run.Run.ID); plan.Refusal == nil || plan.Refusal.Code != CodeNoCheckpoint || plan.Complete() {
		t.Errorf("got the refusal %v", plan.Refusal)
	}
}

func TestItWaitsForTheLockAndHoldsIt(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	plan := s.plan(s.run("echo 1 > a").Run.ID)
	second := s.tree()
	call := checkpoint.UndoLock(s.state)
	s.must(call.RLock())
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if plan.Apply(brief) == nil {
		t.Error("it did not wait")
	}
	s.wantTree(second)
	s.must(call.Unlock())

	ctx := atMoment(t.Context(), 12, func() {
		if shared, _ := call.TryRLock(); shared {
			t.Error("a call could begin")
		}
	})
	s.must(plan.Apply(ctx))
	s.wantLeft(plan)
	if shared, _ := call.TryRLock(); !shared || !ctx.came() {
		t.Errorf("free afterwards: %v, tried meanwhile: %v", shared, ctx.came())
	}
	s.must(call.Close())
}
