package checkout

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

// ordinaryConfigs are accepted by Git, and so must be read.
var ordinaryConfigs = []string{
	"[core]\n\tworktree = /a b # note\n",
	"[core]\nworktree = \"/a;\"b\\\\c\n",
	"[core]\n# note \\\nworktree = /a",
	"[alias]\nl = log \\\n --oneline\n",
	"[core]\nbare\nx =\nworktree = /a\n",
	"[branch \"a\\\"b\"]\nx-1 = y\n[include]\npath = a\n",
	"[alias]\nl = \"!f() { git log --format=\\\"%h\\t%s\\\"; }; f\"\n[includeIf \"gitdir:~/w/\"]\npath = a\n",
	"[remote \"origin\"]\nurl = C:\\\\repos\\\\x\nfetch = +refs/heads/*:refs/remotes/origin/*\n",
}

// refusedConfigs are accepted by Git, which never writes them, but not by go-git's parser.
var refusedConfigs = []string{
	"[core] worktree = /a\n",
	"[core]\nworktree = /a\\\n/b\n",
	"[branch.main]\nremote = origin\n[core]\nworktree = /a\n",
}

func TestWhatTheParserCannotReadIsRefused(t *testing.T) {
	for _, text := range refusedConfigs {
		if settings, err := pathSettings(text); err == nil {
			t.Errorf("%q was read as %q", text, settings)
		}
	}
}

func TestOrdinaryConfigsAreRead(t *testing.T) {
	for _, text := range ordinaryConfigs {
		if _, err := pathSettings(text); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}

// A config may be refused, but if it is read, no path that Git sees in it is missed.
func FuzzConfigAgainstGit(f *testing.F) {
	for _, text := range append([]string{
		"[core]\nx = a \\\\\nworktree = /a\n", "[core]\nx = a ; b \\\nworktree = /a\n", "[x]\ny = \\\n[z]\n[core]worktree=/a",
		"[core]\nworktree = \"\" /a\n", "[core]\nworktree = /a \"\"\n", "[core]\nworktree = /a \\\n\n", "[core \"\"]\nworktree=/a",
		"[includeIf.a]\npath=/a", "[core]\nx = \\q\n", "[core]\nx\x00\nworktree=/a", "[a][core]\nworktree=/a",
	}, slices.Concat(ordinaryConfigs, refusedConfigs)...) {
		f.Add(text)
	}
	git, dir := testenv.Program(f, "git"), testenv.Root(f)
	f.Fuzz(func(t *testing.T, text string) {
		settings, err := pathSettings(text)
		if err != nil {
			return
		}
		cmd := exec.Command(git, "config", "--file", "-", "--no-includes", "--null", "--get-regexp", `^(core\.worktree|include\.path|includeif\..*\.path)$`)
		cmd.Dir, cmd.Env, cmd.Stdin = dir, []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}, strings.NewReader(text)
		out, _ := cmd.Output() // Git fails when nothing matches.
		for entry := range strings.SplitSeq(string(out), "\x00") {
			_, value, _ := strings.Cut(entry, "\n")
			if value != "" && !slices.ContainsFunc(settings, func(s setting) bool { return s.value == value }) {
				t.Errorf("%q: Git reads %q, but got %q", text, entry, settings)
			}
		}
	})
}
