//go:build unix

package diff_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/runs/diff"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv"
)

func TestPathsChooseFilesAndTheRoot(t *testing.T) {
	s, other := newSite(t), testenv.Root(t)
	file := s.run(func() {
		s.write("x", "top\n")
		s.write("sub/x", "below\n")
		s.write(other+"/y", "outside\n")
	}, other)
	s.want(s.patch(file, diff.Options{}), "+++ b"+s.work+"/x\n", "+++ b"+other+"/y\n", "every name starts from /")
	s.want(s.patch(file, diff.Options{Paths: []string{"x"}}), "+++ b/x\n", "!below", "!outside", "!#")
	s.want(s.patch(file, diff.Options{Paths: []string{"x"}, Dir: s.path("sub")}), "+++ b/sub/x\n", "!top")
	s.want(s.patch(file, diff.Options{Paths: []string{"sub/", other}, Dir: "/"}), "+below", "+outside", "!top")
	if got := s.diff(file, diff.Options{Paths: []string{"x", "su"}}).Unmatched; !slices.Equal(got, []string{"su"}) {
		t.Errorf("unmatched: %q", got)
	}
}

func TestSecretsShowOnlyWhenAskedFor(t *testing.T) {
	s := newSite(t)
	s.write(s.state.ConfigPath, `{gateway: {auth: {token: "open-sesame"}}, env: {A: "plain-words-only", B: "true"}}`)
	s.write(s.state.Path(".env"), "C=more-plain-words\n")
	session, err := api.Open(s.location, api.Write, func(string) {})
	s.must(err)
	created, err := session.Call(t.Context(), "workboard.cards.create", param.Object{"title": "A", "status": "ready"})
	s.must(err)
	claimed, err := session.Call(t.Context(), "workboard.cards.claim",
		param.Object{"id": created.(api.CardResult).Card.ID, "ownerId": "a"})
	s.must(err)
	claim := claimed.(board.Claimed).Token
	s.write("config/.env", "untouched\nDB_PASSWORD=summer-house-2019\n")
	s.write(".npmrc", "moved away\n")
	s.write("cleaned", "postgres://app:hunter2@db/app\n")
	hidden := map[string]string{
		".env.local": "by its name", "copy": "untouched\nDB_PASSWORD=summer-house-2019\n", "renamed": "moved away\n",
		"quoted": "log in with summer-house-2019", "gateway": "use open-sesame", "block": "plain-words-only",
		"dotenv": "more-plain-words", "claim": claim, "cleaned": "nothing now",
	}
	file := s.run(func() {
		for name, text := range hidden {
			s.write(name, text)
		}
		s.must(os.Remove(s.path(".npmrc")))
		s.write("login.go", "if password == token { return true }\n")
		s.write(".env.example", "DB_PASSWORD=\n")
	})
	for name, text := range hidden {
		line, _, _ := strings.Cut(text, "\n")
		s.want(s.patch(file, diff.Options{Paths: []string{name}}), "# "+name+": ", "looks secret", "!"+line, "!index")
		s.want(s.patch(file, diff.Options{Paths: []string{name}, ShowSecrets: true}), "+"+line)
	}
	var text strings.Builder
	s.must(render.JSON(&text, s.diff(file, diff.Options{})))
	s.want(text.String(), `"+if password == token`, `"+DB_PASSWORD=\n"`, `"hidden": "secret"`, "!hunter2", "!moved away")
}

func TestATerminalGetsOnlyText(t *testing.T) {
	s := newSite(t)
	file := s.run(func() { s.write("a\x1b[2J", "\tx\x1b]0;y\a\r\u009b\u202e\xffé\n") })
	var text strings.Builder
	render.Patch(&text, s.diff(file, diff.Options{}), true)
	s.want(text.String(), "+\t"+`x\x1b]0;y\a\r\u009b\u202e\xffé`+"\n", `"b/a\033[2J"`, "!\x1b")
	s.want(s.patch(file, diff.Options{}), "+\tx\x1b]0;y\a\r\u009b\u202e\xffé\n")
}

// edits records a run of a file tool. Each pair of texts is one edit of "f", and one behind "?" is not kept.
func (s *site) edits(texts ...string) record.RunFile {
	file := s.run(func() {})
	store, err := checkpoint.Open(s.t.Context(), s.state)
	s.must(err)
	defer store.Close()
	reader, err := checkpoint.OpenToRead(s.t.Context(), s.state)
	s.must(err)
	defer reader.Close()
	capture := func(text string) checkpoint.State {
		text, lost := strings.CutPrefix(text, "?")
		s.write("f", text)
		if lost {
			return reader.Capture(s.t.Context(), s.path("f"))
		}
		return store.Capture(s.t.Context(), s.path("f"))
	}
	for pair := range slices.Chunk(texts, 2) {
		delta := checkpoint.Delta{Path: s.path("f"), Before: capture(pair[0]), After: capture(pair[1])}
		edits := map[string][]checkpoint.Edit{file.Name(): {{Delta: delta, By: checkpoint.ByTool}}}
		s.must(store.Record(s.t.Context(), checkpoint.Entry{Edits: edits}))
	}
	return file
}

func TestSeveralEditsOfOnePathComeInOrder(t *testing.T) {
	s := newSite(t)
	patch := s.patch(s.edits("1\n", "2\n", "3\n", "4\n"), diff.Options{})
	if first := strings.Index(patch, "-1\n+2\n"); first < 0 || strings.Index(patch, "-3\n+4\n") < first {
		t.Error(patch)
	}
}

func TestTheDiskServesOnlyWhileItHasTheContent(t *testing.T) {
	s := newSite(t)
	file := s.edits("old\n", "?new\n")
	s.want(s.patch(file, diff.Options{}), "-old\n+new\n")
	s.write("f", "later\n")
	s.want(s.patch(file, diff.Options{}), "# f: changed; its new content is not kept", "!later")
}

func TestWhatWasNotKeptSaysWhy(t *testing.T) {
	s := newSite(t)
	file := s.run(func() {
		s.write("huge", "")
		s.must(os.Truncate(s.path("huge"), checkpoint.MaxFileBytes+1))
	})
	s.want(s.patch(file, diff.Options{}), "# huge: added; its new content was not kept: it is larger than 16 MiB\n")
	file.Followed = false
	s.want(s.patch(file, diff.Options{}), "# huge: added; the version of remit that recorded this run kept no contents")
}

func TestABoundedDiffSaysWhatItLeftOut(t *testing.T) {
	s := newSite(t)
	file := s.run(func() {
		s.write("a", strings.Repeat("long\n", 100))
		s.write("b", "short\n")
		s.write("c", "third\n")
	})
	bounded := s.diff(file, diff.Options{}).Bounded(2, 100)
	var text strings.Builder
	s.must(render.JSON(&text, bounded))
	s.want(text.String(), `"more": true`, `"hidden": "limit"`, `"added": 100`, `"+short\n"`, "!+long", "!third")
}

func TestAFileThatChangedOnlyInACommitIsReadFromGit(t *testing.T) {
	s := newSite(t)
	testenv.Git(t, s.work, "init")
	commit := func(text string) string {
		s.write("f", text)
		s.write(".env", "A="+text)
		testenv.Git(t, s.work, "add", "--all")
		testenv.Git(t, s.work, "commit", "--message", "A commit")
		return testenv.Git(t, s.work, "rev-parse", "HEAD")
	}
	between := record.Between{Repository: ".", From: commit("old\n"), To: commit("new\n")}
	file := s.run(func() {})
	for _, name := range []string{".env", "f"} {
		change := record.Change{Path: name, Change: "changed", By: record.ByCommit, Between: between}
		file.Run.Changed = append(file.Run.Changed, change)
	}
	s.want(s.patch(file, diff.Options{}), "# f: changed only in a commit\n", "-old\n+new\n", "looks secret", "!A=")
	s.must(os.RemoveAll(s.path(".git")))
	s.want(s.patch(file, diff.Options{}), "# f: changed; ", "!+new")
}

func TestANameThatIsNotUTF8IsFoundAndNotCalledPruned(t *testing.T) {
	const name = "caf\xe9"
	s := newSite(t)
	if os.WriteFile(s.path(name), []byte("old\n"), 0o644) != nil {
		t.Skip("this file system refuses such a name")
	}
	file := s.run(func() { s.write(name, "new\n") })
	s.want(s.patch(file, diff.Options{}), "-old\n+new\n", "!#")
	listing, err := runs.List(t.Context(), s.state, runs.Filter{Path: s.path(name)})
	s.must(err)
	if found := listing.Runs; len(found) != 1 || found[0].Matched != 1 || found[0].Changed[0].CannotUndo != "" {
		t.Errorf("got %+v", found)
	}
}

func TestAPlainPasswordIsKnownByItsLineInAFileOfSecrets(t *testing.T) {
	s := newSite(t)
	s.write(".env", "PORT=8080\r\nexport DB_PASSWORD=postgres\r\nAPI_KEY=changeme\r\n")
	file := s.run(func() {
		s.write("notes", "a note\nDB_PASSWORD=postgres\n")
		s.write("README", "Start postgres with PORT=8080 and API_KEY=changeme.\n")
	})
	s.want(s.patch(file, diff.Options{}), "# notes: added; it looks secret", "!DB_PASSWORD", "+Start postgres")
}
