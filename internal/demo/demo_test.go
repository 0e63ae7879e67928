//go:build slow && unix

package demo_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/testenv"
)

func wantLines(t *testing.T, output string, wanted bool, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if regexp.MustCompile("(?m)"+pattern).MatchString(output) != wanted {
			t.Errorf("a line should match %q: %v, in:\n%s", pattern, wanted, output)
		}
	}
}

func TestTheDemoSkipsOnlyTheSandbox(t *testing.T) {
	forEachReader(t, func(t *testing.T, r *reader) {
		demo := r.command("demo")
		relative, err := filepath.Rel(demo.Dir, demo.Path) // as in bin/remit demo
		must(t, err)
		demo.Args[0] = relative
		output := r.output(demo)
		before, after, _ := strings.Cut(output, "\n2. ")
		wantLines(t, before, true, `^  write  / \(everything\)$`)
		wantLines(t, after, false, `\(everything\)`, "48,200")
		wantLines(t, after, true,
			`^  refused  read .*/taxes/2026.txt$`, `call\.outside`, "`remit grant main --read .*/taxes --for 2h`$",
			`^-Renew the passport$`, `^  revert +todo.md$`, `^  1 allowed, 4 denied$`)
		wantLines(t, after, r.bubblewrap,
			`^Confine it`, `cat: .*/taxes/2026.txt: No such file`, `^-A reading lamp`, `^  recreate +ideas.md$`)
		wantLines(t, after, !r.bubblewrap, "The sandbox is skipped", "bubblewrap was not found")
	})
}

func TestABubblewrapThatFailsIsSkippedToo(t *testing.T) {
	t.Parallel()
	r := newReader(t, reader{})
	broken := "#!/bin/sh\necho 'bwrap: out of order' >&2\nexit 1\n"
	must(t, os.WriteFile(filepath.Join(r.path, "bwrap"), []byte(broken), 0o755))
	wantLines(t, r.output(r.command("demo")), true, "The sandbox is skipped", `^  refused  read`, `^  revert +todo.md$`)
}

func TestAKeptExampleHasWhatWasShown(t *testing.T) {
	forEachReader(t, func(t *testing.T, r *reader) {
		kept := filepath.Join(r.mkdir("Sam's files"), "my demo")
		must(t, os.Symlink(filepath.Dir(kept), filepath.Join(r.root, "link")))
		var shown struct {
			StateDir string
			Agent    struct {
				StateDir  string
				NoSandbox *struct{ Cause string }
				Calls     []render.DemoCall
				Diff      struct{ Files []struct{ Path string } }
				Undo      struct{ Applied bool }
			}
		}
		must(t, json.Unmarshal([]byte(r.output(r.command("demo", "--keep", "link/my demo", "--json"))), &shown))
		agent, files := shown.Agent, 1
		if r.bubblewrap {
			files = 2
		}
		if shown.StateDir != filepath.Join(kept, "state") || agent.StateDir != filepath.Join(kept, "home", ".openclaw") ||
			(agent.NoSandbox == nil) != r.bubblewrap || agent.Calls[0].Allowed || len(agent.Diff.Files) != files ||
			!agent.Undo.Applied {
			t.Errorf("it showed %+v", shown)
		}
		workspace := filepath.Join(agent.StateDir, "workspace")
		notes := read(t, filepath.Join(workspace, "todo.md")) + read(t, filepath.Join(workspace, "ideas.md"))
		if notes != "Book the dentist\nRenew the passport\nA reading lamp for Sam\n" {
			t.Errorf("after the undo, the notes are %q", notes)
		}
		wantLines(t, r.output(r.on(agent.StateDir, "runs")), true, `a turn of main$`, `^  undone +by run`)
		for _, state := range []string{agent.StateDir, shown.StateDir} {
			wantNoDefaults(t, kept, state)
		}
	})
}

// wantNoDefaults sees where a command would dial if its environment named no engine and no Gateway. It dials nothing.
func wantNoDefaults(t *testing.T, kept, state string) {
	t.Helper()
	inst, err := openclaw.Open(t.Context(), statedir.Location{StateDir: state, Environ: []string{"HOME=" + kept}}, "")
	must(t, err)
	defer inst.Close()
	env := inst.Env()
	if env["DOCKER_HOST"] != "unix://"+filepath.Join(kept, "no-engine.sock") || env["OPENCLAW_GATEWAY_PORT"] == "" {
		t.Errorf("%s has the environment %q", state, env)
	}
}

func TestTheServedExampleHasGrantsARefusalAndARun(t *testing.T) {
	t.Parallel()
	r := newReader(t, reader{})
	_, stop := testenv.Serve(t, r.command("demo", "--serve", "--keep", "kept", "--json"))
	stop()
	state := filepath.Join(r.root, "kept", "state")
	wantLines(t, r.output(r.on(state, "grants")), true, "^Agent web: bound", "^Agent desk: bound")
	wantLines(t, r.output(r.on(state, "runs", "diff", "announce-release")), true, `^\+The newest version is 2\.4`)
	decisions := r.output(r.on(state, "decisions", "--json"))
	wantLines(t, decisions, true, `"call\.escalates"`, `"may-ask"`)
}

func TestTheShellTakesNoneOfTheReadersSettings(t *testing.T) {
	t.Parallel()
	r := newReader(t, reader{})
	shell := r.command("demo", "--shell", "--keep", "my demo")
	shell.Stdin = strings.NewReader("export -p; . ./board.sh; echo \"state: $OPENCLAW_STATE_DIR\"; false\n")
	output := r.output(shell)
	wantLines(t, output, false, regexp.QuoteMeta(filepath.Join(r.root, "own")))
	wantLines(t, output, true, "HOME=.*/my demo/home", "DOCKER_HOST=.*/my demo/", "OPENCLAW_GATEWAY_PORT=",
		"^state: .*/my demo/state$", "keeps the example")
}
