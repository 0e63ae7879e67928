package configedit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// fixture is a state directory.
type fixture struct {
	*testing.T
	state statedir.State
}

func newFixture(t *testing.T, config string) fixture {
	dir := t.TempDir()
	f := fixture{t, statedir.State{Dir: dir, ConfigPath: filepath.Join(dir, "openclaw.json")}}
	f.write("openclaw.json", config)
	return f
}

func (f fixture) write(name, text string) {
	f.Helper()
	path := f.state.Path(name)
	must(f.T, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

func (f fixture) read(name string) string {
	text, _ := os.ReadFile(f.state.Path(name))
	return string(text)
}

func (f fixture) want(name, text string) {
	f.Helper()
	if got := f.read(name); got != text {
		f.Errorf("%s holds %q, want %q", name, got, text)
	}
}

// plan drafts changes, and returns the function that commits them.
func (f fixture) plan(changes ...Change) func(context.Context) error {
	f.Helper()
	redraft := func() (*Draft, error) {
		draft := New(f.state)
		_, err := draft.Apply(changes)
		return draft, err
	}
	draft, err := redraft()
	must(f.T, err)
	return func(ctx context.Context) error {
		_, err := draft.Commit(ctx, redraft)
		return err
	}
}

func set(value any, key ...any) Change { return Change{Key: key, Value: Encode(value)} }

func TestAnEditSavedMeanwhileStays(t *testing.T) {
	f := newFixture(t, "{a: 1, b: 1}")
	commit := f.plan(set(2, "a"))
	f.write("openclaw.json", "{b: 3, a: 1} // theirs")
	must(t, commit(t.Context()))
	f.want("openclaw.json", "{b: 3, a: 2} // theirs")

	commit = f.plan(set(4, "a"))
	f.write("openclaw.json", "{a: 5}")
	if err := commit(t.Context()); !errors.Is(err, ErrChanged) {
		t.Errorf("over their value of the same key: %v", err)
	}
	f.want("openclaw.json", "{a: 5}")
}

func TestAConfigMadeMeanwhileStays(t *testing.T) {
	f := newFixture(t, "")
	must(t, os.Remove(f.state.ConfigPath))
	commit := f.plan(set(1, "a"))
	f.write("openclaw.json", "{b: 1}")
	must(t, commit(t.Context()))
	f.want("openclaw.json", `{b: 1, "a": 1}`)
}

func TestWritersTakeTurns(t *testing.T) {
	f := newFixture(t, "{}")
	var commits []func(context.Context) error
	for i := range 6 {
		commits = append(commits, f.plan(set(true, fmt.Sprint("key", i))))
	}
	var all sync.WaitGroup
	errs := make([]error, len(commits))
	for i, commit := range commits {
		all.Go(func() { errs[i] = commit(t.Context()) })
	}
	all.Wait()
	must(t, errs...)
	if got := f.read("openclaw.json"); strings.Count(got, "key") != len(commits) {
		t.Errorf("an edit is lost: %s", got)
	}
}

func TestOpenClawsLockHoldsUnlessItIsStale(t *testing.T) {
	now, old := time.Now(), time.Now().Add(-time.Hour)
	const noProcess = 1<<22 + 1
	for name, c := range map[string]struct {
		lock  string
		made  time.Time
		holds bool
	}{
		"a live process":       {fmt.Sprintf(`{"pid": %d, "createdAt": "2020-01-01"}`, os.Getpid()), old, true},
		"a dead process":       {fmt.Sprintf("{\"pid\": %d}\n\t\t \t\n", noProcess), old, false},
		"one just out of view": {fmt.Sprintf(`{"pid": %d}`, noProcess), now, true},
		"no process, and new":  {fmt.Sprintf(`{"createdAt": %q}`, now.Add(time.Hour).Format(time.RFC3339)), now, true},
		"no process, and old":  {fmt.Sprintf(`{"createdAt": %q}`, old.Format(time.RFC3339)), old, false},
		"not yet written":      {"", now, true},
	} {
		for _, file := range []string{"openclaw.json", "part.json"} {
			t.Run(name+" on "+file, func(t *testing.T) {
				t.Parallel()
				f := newFixture(t, `{a: {$include: "part.json"}}`)
				f.write("part.json", "{b: 1}")
				f.write(file+".lock", c.lock)
				if !c.holds || c.made.Before(now) {
					must(t, os.Chtimes(f.state.Path(file+".lock"), c.made, c.made))
				}
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				if c.holds {
					cancel() // it still tries once
				}
				err := f.plan(set(2, "a", "b"))(ctx)
				if (err != nil) != c.holds {
					t.Fatal(err)
				}
				if c.holds {
					f.want(file+".lock", c.lock)
					f.want("part.json", "{b: 1}")
				} else if left, _ := filepath.Glob(f.state.Path("*.lock*")); len(left) > 0 {
					t.Errorf("left: %v", left)
				}
			})
		}
	}
}

func TestWhatAKillLeftIsDeleted(t *testing.T) {
	f := newFixture(t, `{a: {$include: "conf/part.json"}}`)
	f.write("conf/part.json", "{b: 1}")
	left := []string{".remit-1", "conf/.remit-2", copiesDir + "/.remit-3", copiesDir + "/unfinished"}
	for _, name := range append(left, ".remit-notes") {
		f.write(name, "secret")
	}
	must(t, f.plan(set(2, "a", "b"))(t.Context()))
	for _, name := range left {
		f.want(name, "")
	}
	f.want(".remit-notes", "secret")
}

func TestAStagedTextIsPrivateUntilItIsWhole(t *testing.T) {
	copies := copyFolder{dir: t.TempDir()}
	must(t, copies.stage("secret", func(file *os.File) error {
		if !holds(file.Name(), "secret") {
			t.Error("it gets the config's mode before it is written")
		}
		return nil
	}))
}

func TestAnEditIsNotLeftForOpenClawToRollBack(t *testing.T) {
	const small = `{gateway: {mode: "local"}}`
	large := `{gateway: {mode: "local"}, a: "` + strings.Repeat("x", 1000) + `"}`
	remove := Change{Key: configdoc.Key{"a"}}

	f := newFixture(t, large)
	must(t, f.plan(remove)(t.Context()))
	f.want("openclaw.json", small) // OpenClaw has never seen it

	f = newFixture(t, large)
	f.write("openclaw.json.bak", small)
	must(t, f.plan(remove)(t.Context()))
	if got := f.read("openclaw.json"); len(got) < len(large)/2 || strings.TrimSpace(got) != small {
		t.Errorf("beside a backup: %q", got)
	}

	f = newFixture(t, small)
	must(t, sqlite.CreateEmpty(f.state.Path(statedir.SharedDB)))
	db, err := sqlite.Open(t.Context(), f.state.Path(statedir.SharedDB), nil)
	must(t, err)
	_, err = db.ExecContext(t.Context(), `
		CREATE TABLE config_health_entries (config_path, last_known_good_json, updated_at_ms);
		INSERT INTO config_health_entries
		VALUES ('/home/node/.openclaw/openclaw.json', '{"bytes": 3001, "gatewayMode": null}', 1)`)
	must(t, err, db.Close(), f.plan(set(1, "a"))(t.Context()))
	if got := f.read("openclaw.json"); len(got) < 1500 {
		t.Errorf("after a larger one was found good: %q", got)
	}

	f = newFixture(t, small)
	f.write("openclaw.json.bak", `{meta: {}, gateway: {mode: "local"}}`)
	if _, err := New(f.state).Apply([]Change{set(1, "a")}); err == nil || !strings.Contains(err.Error(), "would put") {
		t.Errorf("without the backup's meta block: %v", err)
	}
}

func TestRevertFollowsAnItemThatHasMoved(t *testing.T) {
	f := newFixture(t, `{list: [{id: "a"}, {id: "b", box: {on: true}}]}`)
	draft := New(f.state)
	_, err := draft.Apply([]Change{set(true, "list", 0, "box", "on")})
	must(t, err)
	const other = `{list: [{id: "b", box: {on: true}}`
	for text, want := range map[string]string{
		other + `, {id: "a", box: {on: true}}]}`: other + `, {id: "a"}]}`,
		other + `]}`:                             "",
	} {
		f.write("openclaw.json", text)
		back := New(f.state)
		standing, err := back.Revert(draft.Steps()[0])
		got := back.Texts()[f.state.ConfigPath]
		if err != nil || got != want || (standing == Different) != (want == "") {
			t.Errorf("%s became %q (%v, %v)", text, got, standing, err)
		}
	}
}
