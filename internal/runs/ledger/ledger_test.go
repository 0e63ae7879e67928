package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/checkpoint/folder"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv"
)

type fixture struct {
	*Ledger
	t    *testing.T
	root string
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	store, err := checkpoint.Open(t.Context(), statedir.State{Dir: testenv.Root(t)})
	if err != nil {
		t.Fatal(err)
	}
	watcher := folder.NewWatcher()
	f := &fixture{New(store, watcher), t, testenv.Root(t)}
	t.Cleanup(func() {
		f.Close()
		watcher.Close()
		f.must(store.Close())
	})
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.root, name) }

func (f *fixture) write(name, text string) {
	f.must(cmp.Or(os.MkdirAll(filepath.Dir(f.path(name)), 0o700), os.WriteFile(f.path(name), []byte(text), 0o600)))
}

func (f *fixture) command(run string) Call {
	return Call{Run: run, Shown: run, Areas: []checkout.Area{{Dir: f.root}}}
}

func (f *fixture) open(call Call) *Window {
	w := f.NewWindow(call)
	f.must(w.Open(f.t.Context(), time.Minute, func(work func()) { go work() }))
	return w
}

func (f *fixture) end(w *Window, failed bool) {
	w.End(failed)
	f.must(w.Settle(f.t.Context()))
}

// edits gives those of files.
func (f *fixture) edits(run string) (all []string) {
	edits, err := f.store.Edits(f.t.Context(), run)
	f.must(err)
	for _, edit := range edits {
		if !edit.After.IsFolder() {
			all = append(all, fmt.Sprint(edit.Path[len(f.root)+1:], " ", edit.By, edit.Also, edit.Unsure))
		}
	}
	return all
}

func (f *fixture) want(run string, edits ...string) {
	f.t.Helper()
	if got := f.edits(run); !slices.Equal(got, edits) {
		f.t.Errorf("run %s has %q, want %q", run, got, edits)
	}
}

// Each file is written once, so the runs that must be named are those that could write it at that moment.
func TestAChangeIsPutDownToExactlyTheCallsThatCouldMakeIt(t *testing.T) {
	f, round := newFixture(t), 0
	top := f.root
	rapid.Check(t, func(t *rapid.T) {
		round++
		f.root = filepath.Join(top, fmt.Sprint(round))
		dirs := []string{"a", "a/in", "a/hidden", "b"}
		for _, dir := range dirs {
			f.write(dir+"/old", "")
		}
		areas := []checkout.Area{
			{Dir: f.path("a")}, {Dir: f.path("a"), Except: []string{f.path("a/hidden")}}, {Dir: f.path("a/in")},
			{Dir: f.path("b")},
		}
		runs := []string{fmt.Sprint(round, "x"), fmt.Sprint(round, "y"), fmt.Sprint(round, "z")}
		open, want := map[string]*Window{}, map[string][]string{}
		for step := range rapid.IntRange(1, 14).Draw(t, "steps") {
			run := rapid.SampledFrom(runs).Draw(t, "run")
			name := fmt.Sprintf("%s/%02d", rapid.SampledFrom(dirs).Draw(t, "dir"), step)
			switch action := rapid.IntRange(0, 3).Draw(t, "action"); {
			case action == 0:
				w := f.open(Call{Run: run, Shown: run, Files: []string{f.path(name)}})
				f.write(name, "by a tool")
				f.end(w, false)
				want[run] = append(want[run], name+" tool[] false")
			case action == 1:
				f.write(name, "by anyone")
				able := slices.DeleteFunc(slices.Clone(runs), func(run string) bool {
					return open[run] == nil || !open[run].Areas[0].Has(f.path(name))
				})
				for i, run := range able {
					want[run] = append(want[run], fmt.Sprint(name, " command", slices.Delete(slices.Clone(able), i, i+1), false))
				}
			case open[run] == nil:
				open[run] = f.open(Call{Run: run, Shown: run, Areas: []checkout.Area{rapid.SampledFrom(areas).Draw(t, "area")}})
			default:
				f.end(open[run], false)
				delete(open, run)
			}
		}
		for _, w := range open {
			f.end(w, false)
		}
		for _, run := range runs {
			slices.Sort(want[run])
			if !slices.Equal(f.edits(run), want[run]) {
				t.Fatalf("run %s has %q, want %q", run, f.edits(run), want[run])
			}
		}
		f.Close()
	})
}

func TestAFileToolThatFailsDoesNotClearACommand(t *testing.T) {
	f := newFixture(t)
	command := f.open(f.command("x"))
	tool := f.open(Call{Run: "y", Shown: "y", Files: []string{f.path("f")}})
	f.write("f", "by either")
	f.end(tool, true)
	f.end(command, false)
	f.want("x", "f command[y] false")
	f.want("y", "f tool[x] false")
}

func TestAWriteAfterACallsEndIsNotItsEvenBeforeTheLook(t *testing.T) {
	f := newFixture(t)
	w := f.open(f.command("x"))
	f.write("during", "")
	w.End(false)
	time.Sleep(30 * time.Millisecond) // files are dated by a coarse clock
	f.write("after", "")
	f.must(w.Settle(t.Context()))
	f.want("x", "during command[] false")
}

func TestOnlyAProcessThatWasLeftKeepsAWindowOpen(t *testing.T) {
	for goesOn, want := range map[bool][]string{true: {"late background[] false"}, false: nil} {
		t.Run(fmt.Sprint(goesOn), func(t *testing.T) {
			f := newFixture(t)
			w := f.open(f.command("x"))
			left := w.EndOrGoOn()
			time.Sleep(30 * time.Millisecond)
			f.write("late", "")
			var settling sync.WaitGroup
			settling.Go(func() { _ = w.Settle(t.Context()) })
			f.must(left.Decide(t.Context(), goesOn))
			settling.Wait()
			if goesOn {
				f.end(left, false)
			}
			f.want("x", want...)
			if calls, _ := f.store.OpenCalls(t.Context()); len(calls) > 0 || !f.Idle() {
				t.Errorf("%+v are still open", calls)
			}
		})
	}
}

func TestWhatACommandCannotWriteIsNotIts(t *testing.T) {
	f := newFixture(t)
	call := f.command("x")
	call.ReadOnly = []string{f.path("own/skills")}
	w := f.open(call)
	f.write("own/skills/a", "")
	f.write("own/b", "")
	f.end(w, false)
	f.want("x", "own/b command[] false")
}

func TestAnotherProcessFinishesTheCallsOfOneThatWasKilled(t *testing.T) {
	for endsWithUs, want := range map[bool][]string{
		true:  {"during command[] false"},
		false: {"during command[] false", "later command[] true"},
	} {
		t.Run(fmt.Sprint(endsWithUs), func(t *testing.T) {
			f := newFixture(t)
			call := f.command("x")
			call.EndsWithUs = endsWithUs
			f.open(call)
			f.write("during", "")
			time.Sleep(BeatEvery * 3 / 2)
			f.write("later", "")
			pending, err := Preview(t.Context(), f.store)
			f.must(err)
			f.want("x")
			if len(pending.Edits["x"]) != len(want) {
				t.Errorf("the preview has %+v", pending)
			}
			calls, err := f.store.OpenCalls(t.Context())
			f.must(err)
			f.must(New(f.store, nil).Finish(t.Context(), calls))
			f.want("x", want...)
		})
	}
}

func TestAWriteThroughAPassingHardLinkIsFoundAtTheEnd(t *testing.T) {
	f := newFixture(t)
	f.write("dir/hidden", "old")
	f.write("dir/later", "old")
	time.Sleep(50 * time.Millisecond)
	w := f.open(f.command("x"))
	f.must(os.Link(f.path("dir/hidden"), f.path("alias")))
	f.write("alias", "new")
	f.must(os.Remove(f.path("alias")))
	span := record.Span{From: w.from, Until: time.Now()}
	f.end(w, false)
	time.Sleep(30 * time.Millisecond)
	f.write("dir/later", "by the operator")
	if seen := f.Sweep(t.Context(), f.command("x"), []record.Span{span}); !seen.Whole {
		t.Errorf("the sweep saw %+v", seen)
	}
	f.want("x", "dir/hidden command[] false")
}

func TestASweepLeavesABackgroundProcessItsChanges(t *testing.T) {
	f := newFixture(t)
	w := f.open(f.command("x"))
	f.write("during", "")
	left := w.EndOrGoOn()
	f.must(left.Decide(t.Context(), true))
	f.must(w.Settle(t.Context()))
	f.write("late", "")
	f.Sweep(t.Context(), f.command("x"), []record.Span{{From: w.Span().From}})
	f.want("x", "during command[] false", "late background[] false")
}

func TestIdleFoldersGiveUpTheirMemoryOldestFirst(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"old", "open", "new"} {
		w := f.open(Call{Run: name, Areas: []checkout.Area{{Dir: f.path(name)}}})
		if name != "open" {
			f.end(w, false)
		}
		w.places[0].entries = maxEntries / 2
	}
	f.must(f.Beat(t.Context()))
	if kept := slices.Sorted(maps.Keys(f.places)); !slices.Equal(kept, []string{f.path("new"), f.path("open")}) {
		t.Errorf("it keeps %v", kept)
	}
}
