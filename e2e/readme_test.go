//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/livegateway"
)

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)\n```")

// readmeBlock gives the lines of the README's block of commands that starts with that one.
func readmeBlock(t *testing.T, first string, count int) []string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join("..", "README.md"))
	check(t, err)
	for _, block := range shellBlock.FindAllStringSubmatch(string(page), -1) {
		lines := strings.Split(block[1], "\n")
		if strings.HasPrefix(block[1], first) && len(lines) == count {
			return lines
		}
	}
	t.Fatalf("the README has no block of %d commands that starts with %s", count, first)
	return nil
}

// The installation is what openclaw onboard makes, with no Docker and no Workboard. Nothing waits between the lines.
func TestTheReadmeConfinesANewUsersAgent(t *testing.T) {
	t.Parallel()
	testenv.Bubblewrap(t)
	testenv.Program(t, "/usr/bin/script")
	g := enforced{livegateway.New(t, livegateway.Options{
		LikeAHost: true, Env: []string{"DOCKER_HOST=unix:///run/no-engine.sock"},
	})}
	g.Onboard(t)
	diary, todo := filepath.Join(g.Home, "diary.txt"), filepath.Join(g.Home, "notes", "todo.md")
	g.WriteFile(t, diary, "a private diary", 0o600)
	g.WriteFile(t, todo, "buy milk\n", 0o600)
	g.remit(t, 0, nil, "version") // installs it
	g.Start(t)

	// typed runs a line on a terminal, where any question is answered with yes.
	typed := func(line string, exit int) string {
		t.Helper()
		cmd := g.Command(t, "script", "--quiet", "--return", "--command",
			"PATH="+filepath.Dir(g.Binary)+":$PATH; "+line, "/dev/null")
		cmd.Stdin = strings.NewReader("y\n")
		result := testenv.Run(t, cmd)
		t.Logf("$ %s\n%s", line, result.Stdout)
		if result.Exit != exit {
			t.Fatalf("it exited with %d, want %d: %s", result.Exit, exit, result.Stderr)
		}
		return result.Stdout
	}

	free := steer(t, g.Talk(t, "main"))
	toolsBefore := free.Tools(t)
	wantIn(t, free.sh("cat "+diary), "a private diary")
	free.End(t)

	lines := readmeBlock(t, "remit audit", 3)
	wantIn(t, typed(lines[0], 1), "/ (everything)", "Fix: On Linux, run `remit confine main`")
	wantIn(t, typed(lines[1], 0), "Go ahead?", "The running Gateway has taken that up.")
	proof := typed(lines[2], 0)
	wantIn(t, proof, "0 errors, 0 warnings", "held by the kernel")
	wantNotIn(t, proof, "everything")

	chat := steer(t, g.Talk(t, "main"))
	// Tool Search is on, and hides the others.
	if tools := chat.Tools(t); !slices.Equal(tools, slices.DeleteFunc(toolsBefore, func(tool string) bool {
		return tool == "openclaw"
	})) {
		t.Fatalf("the agent is left with %q", tools)
	}
	wantIn(t, chat.call("tool_search", object{"query": "web_fetch"}), "web_fetch")
	wantNotIn(t, chat.Prompt(t), "- file_write (") // which would only be refused
	wantIn(t, chat.call("tool_call", object{"id": "memory_get", "args": object{"path": "USER.md"}}), "USER.md", "lines")
	wantIn(t, chat.read(filepath.Join(livegateway.Package(g.Release), "docs", "index.md")), "summary:")
	wantIn(t, chat.sh("cat "+diary), "remit grant main --read")
	wantIn(t, chat.read(todo), "remit grant main --read")

	lines = readmeBlock(t, "remit grant", 4)
	typed(lines[0], 0)
	chat.sh("echo sell the house > ~/notes/todo.md")
	chat.End(t)
	var listing struct {
		Runs []struct{ RunID, EndedAt string }
	}
	livegateway.Await(t, "the run's end", func() bool {
		g.remit(t, 0, &listing, "runs", "--json")
		return len(listing.Runs) == 1 && listing.Runs[0].EndedAt != ""
	})
	ofTheRun := strings.NewReplacer("RUN", listing.Runs[0].RunID).Replace
	wantIn(t, typed(lines[1], 0), "todo.md")
	wantIn(t, typed(ofTheRun(lines[2]), 0), "-buy milk", "+sell the house")
	typed(ofTheRun(lines[3]), 0)
	wantFile(t, todo, "buy milk")
}
