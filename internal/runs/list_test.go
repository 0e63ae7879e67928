//go:build unix

package runs_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/recorded"
)

// desk has the workspace ws in a home, which is also the working directory.
type desk struct {
	t        *testing.T
	home, ws string
	state    statedir.State
}

func newDesk(t *testing.T) desk {
	home := testenv.Root(t)
	d := desk{t, home, filepath.Join(home, "ws"), statedir.State{Dir: testenv.Root(t), UserHome: home, WorkDir: home}}
	d.must(os.Mkdir(d.ws, 0o700))
	return d
}

func (d desk) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

// writes records a run that writes its own id into the files.
func (d desk) writes(run record.Run, names ...string) record.RunFile {
	run.Workspace = d.ws
	return recorded.Run(d.t, d.state, run, func() {
		for _, name := range names {
			path := filepath.Join(d.ws, name)
			d.must(os.MkdirAll(filepath.Dir(path), 0o700))
			d.must(os.WriteFile(path, []byte(run.RunID), 0o600))
		}
	})
}

func (d desk) save(file record.RunFile) record.RunFile {
	d.must(record.SaveRun(d.state, file))
	return file
}

// want takes OpenClaw's ids of the runs, newest first.
func (d desk) want(filter runs.Filter, ids string) runs.Listing {
	d.t.Helper()
	listing, err := runs.List(d.t.Context(), d.state, filter)
	d.must(err)
	var got []string
	for _, run := range listing.Runs {
		got = append(got, run.RunID)
	}
	if strings.Join(got, " ") != ids {
		d.t.Fatalf("%+v lists %q, want %q", filter, got, ids)
	}
	return listing
}

func (d desk) shows(listing runs.Listing, parts ...string) {
	d.t.Helper()
	var text strings.Builder
	render.Runs(&text, shell.Shell{}, listing)
	for _, part := range parts {
		if rest, banned := strings.CutPrefix(part, "!"); strings.Contains(text.String(), rest) == banned {
			d.t.Errorf("want %q in:\n%s", part, &text)
		}
	}
}

func TestAPathIsFoundHoweverItIsSpelt(t *testing.T) {
	d := newDesk(t)
	d.writes(record.Run{RunID: "file"}, "a", "docs/notes.md")
	d.writes(record.Run{RunID: "beside"}, "docs2/notes.md")
	recorded.Run(t, d.state, record.Run{RunID: "link", Workspace: d.ws}, func() {
		d.must(os.Symlink("docs/notes.md", filepath.Join(d.ws, "latest")))
	})
	d.must(os.Symlink("ws", filepath.Join(d.home, "alias")))
	for range 2 {
		for _, path := range []string{
			d.ws + "/docs/notes.md", "ws/docs/notes.md", "~/ws/docs/", "alias/docs", "./alias/x/../docs//notes.md",
		} {
			run := d.want(runs.Filter{Path: path, Limit: 1}, "file").Runs[0]
			if run.Matched != 1 || run.Changed[0].Path != "docs/notes.md" || len(run.Changed) != 2 {
				t.Errorf("%s: %+v", path, run)
			}
		}
		d.want(runs.Filter{Path: "alias/latest"}, "link file")
		d.want(runs.Filter{Path: "/"}, "link beside file")
		d.want(runs.Filter{Path: "ws/doc"}, "")
		d.must(os.RemoveAll(filepath.Join(d.ws, "docs")))
	}
	d.shows(d.want(runs.Filter{Path: "ws/a"}, "file"), "a (during a command)", "1 change elsewhere", "!notes.md",
		"agent:main:main", "a user's message", "the kernel", "remit runs diff ")
}

func TestAChangePastTheListedOnesIsFound(t *testing.T) {
	d := newDesk(t)
	names := []string{"z"}
	for i := range 1001 {
		names = append(names, fmt.Sprint("many/", i))
	}
	d.writes(record.Run{RunID: "many"}, names...)
	run := d.want(runs.Filter{Path: "ws/z"}, "many").Runs[0]
	if run.Matched != 1 || run.Changed[0].Path != "z" || len(run.Changed)+run.Unlisted != len(names) {
		t.Errorf("%d matched, %d unlisted, first %+v", run.Matched, run.Unlisted, run.Changed[0])
	}
	if run := d.want(runs.Filter{Path: "ws/many"}, "many").Runs[0]; run.Matched != 1001 {
		t.Errorf("%d matched", run.Matched)
	}
}

func TestAPathIsFoundInRunsWithNoEditOfIt(t *testing.T) {
	d := newDesk(t)
	now := time.Now()
	d.save(record.RunFile{Run: record.Run{
		RunID: "old", CardID: "c", Workspace: d.ws, StartedAt: now, EndedAt: now,
		Changed: []record.Change{{Path: "a", Change: "added"}},
	}})
	file := d.writes(record.Run{RunID: "commit"})
	file.Run.Changed = []record.Change{{Path: "a", Change: "changed", By: record.ByCommit}}
	d.save(file)
	d.shows(d.want(runs.Filter{Path: "ws/a"}, "commit old"), "a (only in a commit)", "!pruned")

	d.must(os.MkdirAll(filepath.Join(d.ws, "inner/.git/hooks"), 0o700))
	recorded.Run(t, d.state, record.Run{RunID: "tree", Workspace: d.ws}, func() {
		d.must(os.RemoveAll(filepath.Join(d.ws, "inner")))
	})
	d.want(runs.Filter{Path: "ws/inner/.git/hooks"}, "tree")
	d.want(runs.Filter{Path: "ws/inner/never-there"}, "")
}

func TestWhoCouldHaveWrittenUnseenIsNamed(t *testing.T) {
	d := newDesk(t)
	host := d.writes(record.Run{RunID: "host", Bounds: record.Bounds{By: "nothing", Write: []string{"/"}}})
	host.Run.Uncertain, host.Spans = []string{runs.WroteAnywhere}, []record.Span{{From: host.Run.StartedAt}}
	d.save(host)
	d.writes(record.Run{RunID: "held"}, "a")
	d.writes(record.Run{RunID: "file tools", Bounds: host.Run.Bounds}, "a")
	d.writes(record.Run{RunID: "failed", Uncertain: []string{"a checkpoint failed"}})
	tree := d.writes(record.Run{RunID: "tree"})
	tree.Touched = []string{d.ws + "/node_modules"}
	d.save(tree)
	for path, want := range map[string]string{"elsewhere": "host", "ws/b": "failed", "ws/node_modules/x": "tree failed"} {
		listing := d.want(runs.Filter{Path: path}, "")
		var got []string
		for _, run := range listing.Unwatched {
			got = append(got, run.RunID)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: %q, want %q", path, got, want)
		}
		d.shows(listing, "could have written there", "not bound leave no record")
	}
}

func TestFiltersComeBeforeTheLimit(t *testing.T) {
	d := newDesk(t)
	ago := func(hours int) time.Time { return time.Now().Add(-time.Duration(hours) * time.Hour) }
	d.writes(record.Run{RunID: "long", Agent: "web", CardID: "diff", StartedAt: ago(9), EndedAt: ago(1)}, "a")
	d.writes(record.Run{RunID: "short", Agent: "web", StartedAt: ago(8), EndedAt: ago(7)}, "a")
	d.writes(record.Run{RunID: "new", Agent: "webhook"}, "b")
	d.want(runs.Filter{Since: ago(2)}, "new long")
	d.want(runs.Filter{Since: ago(-1)}, "")
	d.want(runs.Filter{Card: "DI"}, "long")
	d.want(runs.Filter{Run: "sho"}, "short")
	if !d.want(runs.Filter{Agent: "WEB", Limit: 1}, "short").More {
		t.Error("nothing says that there are more")
	}
	if d.want(runs.Filter{Agent: "web", Since: ago(2), Path: "ws/a", Limit: 1}, "long").More {
		t.Error("there are no more")
	}
}

func TestAnUnfinishedTurnIsListedOnceItHasSomethingToShow(t *testing.T) {
	d := newDesk(t)
	for _, file := range []record.RunFile{
		d.writes(record.Run{RunID: "idle"}), d.writes(record.Run{RunID: "card", CardID: "c"}),
		d.writes(record.Run{RunID: "host", Bounds: record.Bounds{By: "nothing", Write: []string{"/"}}}),
		d.writes(record.Run{RunID: "wrote"}, "a"),
	} {
		file.Run.EndedAt, file.Run.Changed = time.Time{}, nil
		d.save(file)
	}
	var text strings.Builder
	d.must(render.JSON(&text, d.want(runs.Filter{}, "wrote host card")))
	if strings.Contains(text.String(), "null") {
		t.Error(&text)
	}
	d.want(runs.Filter{Path: "ws/a", Since: time.Now().Add(-time.Second)}, "wrote")
}

func TestWhatBecameOfARunIsMarked(t *testing.T) {
	d := newDesk(t)
	first := d.writes(record.Run{RunID: "first"}, "a")
	undo := d.writes(record.Run{RunID: "undo", Trigger: record.TriggerUndo, Undoes: first.Run.ID}, "a")
	d.shows(d.want(runs.Filter{Run: "first"}, "first"), "by run "+undo.Run.ID, "!still running")
	d.writes(record.Run{RunID: "redo", Trigger: record.TriggerUndo, Undoes: undo.Run.ID}, "a")
	d.shows(d.want(runs.Filter{Run: "first"}, "first"), "!undone")

	first.Uncompared, first.Spans = true, []record.Span{{From: first.Run.StartedAt}}
	d.save(first)
	d.shows(d.want(runs.Filter{Run: "first"}, "first"), "!still running")
	hold, err := record.Hold(d.state, first)
	d.must(err)
	defer hold.Close()
	d.shows(d.want(runs.Filter{Run: "first"}, "first"), "still running")
}

func TestAPrunedChangeCannotBeUndone(t *testing.T) {
	d := newDesk(t)
	d.writes(record.Run{RunID: "first"}, "a")
	d.writes(record.Run{RunID: "second"}, "a")
	d.shows(d.want(runs.Filter{Path: "ws/a"}, "second first"), "!cannot be undone")
	store, err := checkpoint.Open(t.Context(), d.state)
	d.must(err)
	defer store.Close()
	store.SetLimits(checkpoint.Limits{Total: 1 << 30, Age: -time.Hour, Grace: -time.Hour})
	d.must(store.Prune(t.Context(), func(string) bool { return true }))
	d.shows(d.want(runs.Filter{Path: "ws/a", Limit: 1}, "second"), "cannot be undone: ", "pruned")
}

func TestFindSaysWhatToDo(t *testing.T) {
	d := newDesk(t)
	one, two := d.writes(record.Run{RunID: "run-1", CardID: "card"}), d.writes(record.Run{RunID: "run-12"})
	book, err := runs.OpenBook(t.Context(), d.state)
	d.must(err)
	defer book.Close()
	for _, name := range []string{"run-1", one.Run.ID, strings.ToUpper(one.Run.ID[:8])} {
		if found, err := book.Find(name); err != nil || found.Run.ID != one.Run.ID {
			t.Errorf("%s: %s, %v", name, found.Run.ID, err)
		}
	}
	for name, parts := range map[string][]string{
		"run": {one.Run.ID, two.Run.ID}, "card": {"is a card", one.Run.ID}, "zzz": {"remit runs"}, "": {"remit runs"},
	} {
		_, err := book.Find(name)
		lacks := func(part string) bool { return !strings.Contains(err.Error(), part) }
		if !errors.Is(err, runs.ErrNoRun) || slices.ContainsFunc(parts, lacks) {
			t.Errorf("%q: %v", name, err)
		}
	}
}
