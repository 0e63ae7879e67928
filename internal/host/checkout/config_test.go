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
	"[alias]\nl = \"!f() { \\\n  ls; \\\n}; f\"\nm = \\\n  !ls\n",
	"[core]\nbare\nx =\nworktree = /a\n",
	"\uFEFF[CORE]\r\n\tWorkTree = /a\\\r\n/b\r\n",
	"[branch \"a\\\"b\"]\nx-1 = y\n[include]\npath = a\n",
	"[alias]\nl = \"!f() { git log --format=\\\"%h\\t%s\\\"; }; f\"\n[includeIf \"gitdir:~/w/\"]\npath = a\n",
	"[remote \"origin\"]\nurl = C:\\\\repos\\\\x\nfetch = +refs/heads/*:refs/remotes/origin/*\n",
	"[core] worktree = /a\n",
	"[a][core]worktree=/a ; note \" \n",
	"[branch.Main]\nremote = origin\n[a.b \"C\"]\nx = y\n",
	"[core]\nx = a \\\\\nworktree = /a\n",
	"[core]\nx = a ; b \\\nworktree = /a\n",
	"[x]\ny = \\\n[z]\n[core]worktree=/a",
	"[core]\nworktree = /a \\\n\n",
	"[core]\nworktree = /a\\",
}

// entries lists a config as `git config --list` does, in sorted order.
func entries(text string) ([]string, error) {
	settings, err := newScan("").parse(text)
	var all []string
	for _, section := range settings.Sections {
		name := strings.ToLower(section.Name) + "."
		for _, option := range section.Options {
			all = append(all, name+strings.ToLower(option.Key)+"="+option.Value)
		}
		for _, subsection := range section.Subsections {
			for _, option := range subsection.Options {
				all = append(all, name+subsection.Name+"."+strings.ToLower(option.Key)+"="+option.Value)
			}
		}
	}
	slices.Sort(all)
	return all, err
}

func entriesByGit(t *testing.T, text string) ([]string, error) {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, "git"), "config", "--file", "-", "--no-includes", "--null", "--list")
	cmd.Dir = testenv.Root(t)
	cmd.Env, cmd.Stdin = []string{"HOME=" + cmd.Dir, "GIT_CONFIG_NOSYSTEM=1"}, strings.NewReader(text)
	out, err := cmd.Output()
	var all []string
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if key, value, _ := strings.Cut(entry, "\n"); key != "" {
			all = append(all, strings.ToValidUTF8(key+"="+value, "\uFFFD"))
		}
	}
	slices.Sort(all)
	return all, err
}

func TestOrdinaryConfigsAreReadAsGitReadsThem(t *testing.T) {
	for _, text := range ordinaryConfigs {
		got, err := entries(text)
		want, gitErr := entriesByGit(t, text)
		if err != nil || gitErr != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v; Git has %q, %v", text, got, err, want, gitErr)
		}
	}
}

// A config may be refused, but if it is read, nothing that Git sees in it is missed. The versions
// of Git differ on tabs and outer spaces, so a path with those is refused later.
func FuzzConfigAgainstGit(f *testing.F) {
	for _, text := range append([]string{
		"[core]\nworktree = \"\" /a\n", "[core]\nworktree = /a \"\"\n", "[core \"\"]\nworktree=/a",
		"[includeIf.a]\npath=/a", "[core]\nx = \\q\n", "[core]\nx\x00\nworktree=/a",
	}, ordinaryConfigs...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := entries(text)
		if err != nil {
			return
		}
		want, err := entriesByGit(t, text)
		if err != nil {
			return
		}
		for _, entry := range want {
			if !slices.ContainsFunc(got, func(ours string) bool {
				blurred := strings.ContainsFunc(ours, isIllegible) || strings.Contains(ours, "= ") || strings.HasSuffix(ours, " ")
				return ours == entry || blurred && withoutSpace(ours) == withoutSpace(entry)
			}) {
				t.Errorf("%q: Git reads %q, but got %q", text, entry, got)
			}
		}
	})
}

func withoutSpace(text string) string {
	return strings.NewReplacer(" ", "", "\t", "", "\uFFFD", "").Replace(text)
}
