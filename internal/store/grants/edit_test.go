package grants

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/openclaw/statedir"
)

var (
	soon      = moment("2030-01-01T00:00:00Z")
	byCommand = Author{User: "ada", How: "remit grant"}
	webReads  = Grant{Agent: "web", Kind: KindRead, Value: "~/b"}
)

func open(t testing.TB, state statedir.State) *Draft {
	t.Helper()
	draft, err := Open(state, roster)
	must(t, err)
	return draft
}

func draftOf(t testing.TB, text string) *Draft {
	t.Helper()
	state := newState(t)
	put(t, state, text)
	return open(t, state)
}

func add(t testing.TB, draft *Draft, grant Grant) Outcome {
	t.Helper()
	outcome, err := draft.Add(grant)
	must(t, err)
	return outcome
}

func TestAddKeepsTheLayout(t *testing.T) {
	for before, want := range map[string]string{
		`{agents: {Web: {read: '~/a/' /* mine */}}}`: `{agents: {Web: {read: ['~/a/', "~/b"] /* mine */}}}`,
		`{"version": 1}`: `{"version": 1, "agents": {"web": {"read": ["~/b"]}}}`,
		"{\r\n\tnever: [], // none\r\n}\r\n": "{\r\n\tnever: [], // none\r\n" +
			"\tagents: {\r\n\t\tweb: {read: [\"~/b\"]}\r\n\t},\r\n}\r\n",
		"{agents: {web: {read: [\n  '/a', // a\n]}}}": "{agents: {web: {read: [\n  '/a', // a\n  \"~/b\",\n]}}}",
		"// mine": "// mine\n" + strings.TrimSuffix(newFile, "}\n") + "  agents: {\n    web: {read: [\"~/b\"]}\n  },\n}\n",
	} {
		draft := draftOf(t, before)
		if outcome := add(t, draft, webReads); outcome != Added || draft.Text() != want {
			t.Errorf("%q: %s as %q, want %q", before, outcome, draft.Text(), want)
		}
	}
}

func TestGrantingAgain(t *testing.T) {
	const lasting, timed = `"/home/ada/b/"`, `{path: '~/b', until: '2029-05-05'}`
	timedGrant, network := webReads, Grant{Agent: "web", Kind: KindNetwork, Until: soon}
	timedGrant.Until = soon
	for _, c := range []struct {
		before  string
		grant   Grant
		outcome Outcome
		after   string
	}{
		{"read: " + lasting, webReads, Unchanged, "read: " + lasting},
		{"read: " + lasting, timedGrant, Lasting, "read: " + lasting},
		{"read: " + timed, timedGrant, Renewed, `read: {path: '~/b', until: "2030-01-01T00:00:00Z"}`},
		{"read: " + timed, webReads, Renewed, `read: {path: '~/b'}`},
		{"network: {until: '2031-01-01'}", network, Shortened, `network: {until: "2030-01-01T00:00:00Z"}`},
		{"network: true", network, Lasting, "network: true"},
		{"network: false", network, Added, `network: {until: "2030-01-01T00:00:00Z"}`},
		{"network: {until: '2030-01-01'}", network, Unchanged, "network: {until: '2030-01-01'}"},
		{"network: {until: '2030-01-01'}", Grant{Agent: "web", Kind: KindNetwork}, Renewed, "network: true"},
	} {
		draft := draftOf(t, "{agents: {web: {"+c.before+"}}}")
		if got := add(t, draft, c.grant); got != c.outcome || draft.Text() != "{agents: {web: {"+c.after+"}}}" {
			t.Errorf("%s: %s as %s", c.before, got, draft.Text())
		}
	}
}

func TestAddRefusesAMistake(t *testing.T) {
	for _, grant := range []Grant{
		{Agent: "wbe", Kind: KindNetwork}, {Agent: "web", Kind: KindRead, Value: "b"}, {Kind: KindNever, Value: "/*"},
		{Agent: "web", Kind: KindMayAsk, Value: "x"}, {Agent: "web", Kind: KindRequireApproval, Until: soon},
		{Agent: "ops", Kind: KindHost},
	} {
		draft := draftOf(t, "{agents: {ops: true}}")
		if _, err := draft.Add(grant); err == nil || draft.Changed() {
			t.Errorf("%+v gave %s", grant, draft.Text())
		}
	}
}

func TestAnOddNameOutlivesItsFolder(t *testing.T) {
	draft, folder := draftOf(t, "{}"), filepath.Join(t.TempDir(), "[id]")
	must(t, os.Mkdir(folder, 0o700))
	add(t, draft, Grant{Kind: KindNever, Value: folder})
	must(t, os.Remove(folder))
	if file := draft.After(); len(file.Never) != 1 {
		t.Error(file.Problem())
	}
}

func TestRemove(t *testing.T) {
	draft := draftOf(t, `{never: ["/*", "/a"], agents: {gone: {}, web: {read: ["/home/ada/b/", {path: "~/b"}]}, `+
		`ops: {host: {until: "2001-01-01"}, write: [{path: "/a", until: "2001-01-01"}, "/b"]}}}`)
	for _, grant := range []Grant{webReads, {Kind: KindNever, Value: "/*"}} {
		if found, err := draft.Remove(grant); !found || err != nil {
			t.Errorf("%+v: %v", grant, err)
		}
	}
	if found, err := draft.Remove(webReads); found || err != nil {
		t.Errorf("it was there twice: %v", err)
	}
	if found, err := draft.RemoveEntry("Gone"); !found || err != nil {
		t.Errorf("an unknown agent's entry stays: %v", err)
	}
	draft.DropExpired("ops", soon)
	if want := `{never: ["/a"], agents: {web: {}, ops: {write: ["/b"]}}}`; draft.Text() != want {
		t.Errorf("%s, want %s", draft.Text(), want)
	}
}

func TestAnExpiredItemWithACommentStays(t *testing.T) {
	const text = `{never: [{path: "/a", /* why */ until: "2020-01-01"}]}`
	if draft := draftOf(t, text); draft.DropExpired("", soon) || draft.Text() != text {
		t.Error(draft.Text())
	}
}

func TestSpell(t *testing.T) {
	for path, want := range map[string]string{"/home/ada": "~", "/home/ada/.a": "~/.a", "/home/adam": "/home/adam"} {
		if got := Spell(newState(t), path); got != want {
			t.Errorf("%s is spelt %s", path, got)
		}
	}
}

func TestSaveKeepsTheLinkTheModeTheEncodingAndTheOldText(t *testing.T) {
	const before, after = "// é\n{agents: {web: {}}}", "// é\n{agents: {web: {read: [\"~/b\"]}}}"
	for _, encode := range []func(string) string{
		func(text string) string { return "\ufeff" + text },
		func(text string) string { return strings.ReplaceAll(text, "é", "\xe9") },
		func(text string) string { return inUTF16(text, unicode.LittleEndian) },
		func(text string) string { return inUTF16(text, unicode.BigEndian) },
	} {
		state, kept := newState(t), filepath.Join(t.TempDir(), "kept.json5")
		must(t, os.WriteFile(kept, []byte(encode(before)), 0o600))
		must(t, errors.Join(os.Chmod(kept, 0o640), os.Mkdir(state.Path("remit"), 0o700), os.Symlink(kept, Path(state))))
		draft := open(t, state)
		add(t, draft, webReads)
		must(t, draft.Save(t.Context(), byCommand))
		text, _ := os.ReadFile(kept)
		old, _ := os.ReadFile(Path(state) + ".bak")
		info, _ := os.Stat(kept)
		if string(text) != encode(after) || string(old) != encode(before) || info.Mode() != 0o640 {
			t.Errorf("%q with mode %v, and a copy %q", text, info.Mode(), old)
		}
	}
}

func TestSaveLosesNoOtherEdit(t *testing.T) {
	state := newState(t)
	draft := open(t, state)
	add(t, draft, webReads)
	put(t, state, "{}")
	if err := draft.Save(t.Context(), byCommand); !errors.Is(err, ErrChanged) {
		t.Errorf("a hand edit was overwritten: %v", err)
	}
	const writers = 6
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			for err := ErrChanged; errors.Is(err, ErrChanged); {
				draft := open(t, state)
				add(t, draft, Grant{Kind: KindNever, Value: fmt.Sprint("/", i)})
				err = draft.Save(t.Context(), byCommand)
			}
		})
	}
	group.Wait()
	changes, err := History(state)
	if never := Read(state, roster).Never; len(never) != writers || len(changes) != writers || err != nil {
		t.Errorf("%v, recorded as %v: %v", never, changes, err)
	}
}

func TestEachChangeIsRecordedOnce(t *testing.T) {
	state := newState(t)
	notice := func() { must(t, errors.Join(Notice(t.Context(), state), Notice(t.Context(), state))) }
	notice()
	if _, err := os.Stat(state.Path("remit")); err == nil {
		t.Error("something was written with no grants")
	}
	put(t, state, `{never: "/a"}`)
	draft := open(t, state)
	add(t, draft, Grant{Kind: KindNever, Value: "/b", Until: soon})
	must(t, draft.Save(t.Context(), byCommand))
	for _, text := range []string{"// only a comment\n" + draft.Text(), "{", `{never: "/b"}`} {
		put(t, state, text)
		notice()
	}
	info, _ := os.Stat(Path(state))
	must(t, os.Remove(Path(state))) // nothing notices that before the history is read

	changes, err := History(state)
	must(t, err)
	var got []string
	for _, change := range changes {
		line := strings.Replace(change.User, fileowner.Name(info), "owner", 1) + " " + change.How
		for _, difference := range change.Differences {
			line += fmt.Sprintf(" %s:%d:%t", difference.Value, difference.Until.Year(), difference.Removed)
		}
		got = append(got, line+strings.TrimPrefix(change.Problem, Path(state)))
	}
	want := []string{
		"owner by hand /a:1:false", "ada remit grant /b:2030:false",
		"owner by hand, line 1: not valid JSON5: the file ends before its brackets are closed",
		"owner by hand /a:1:true /b:1:false", " by hand /b:1:true",
	}
	if !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}

// FuzzEdit holds that any text is read, and that an edit of a sound one changes only what it names.
func FuzzEdit(f *testing.F) {
	for _, text := range []string{typed, "", "{}", `{"agents": {"deploy": {"write": "/a"}}}`, "{ops: {host: true} '"} {
		f.Add(text)
	}
	state := newState(f)
	f.Fuzz(func(t *testing.T, text string) {
		before := Parse(state, text, roster)
		if before.Problem() != "" {
			if _, listed := before.Agents["main"]; !listed && len(before.Never) > 0 && before.Doubt("main") == "" {
				t.Fatalf("%q: a bound agent is not in doubt", text)
			}
			return
		}
		draft := &Draft{names: newNames(state, roster), state: state, found: true, old: text, text: text}
		grant := Grant{Agent: "deploy", Kind: KindWrite, Value: "/fuzz/new", Until: soon}
		if add(t, draft, grant) != Added {
			return
		}
		made := slices.DeleteFunc(Diff(before, draft.After()), func(d Difference) bool { return d.Kind == KindEntry })
		if draft.After().Problem() != "" || !reflect.DeepEqual(made, []Difference{{Grant: grant}}) {
			t.Fatalf("%q became %q", text, draft.Text())
		}
		_, err := draft.Remove(grant)
		if _, listed := before.Agents["deploy"]; !listed && err == nil {
			_, err = draft.RemoveEntry("deploy")
		}
		if err != nil || draft.After().Problem() != "" || len(Diff(before, draft.After())) > 0 {
			t.Fatalf("%q came back as %q: %v", text, draft.Text(), err)
		}
	})
}
