//go:build unix

package checkout

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/testenv"
)

// shell runs a script in dir, with a Git that is blind to the user's config.
func shell(t testing.TB, dir, script string) testenv.Result {
	t.Helper()
	testenv.Program(t, "git")
	cmd := exec.Command(
		"sh", "-ec", `repo() { git init -q -b main "$@"; git -C "$1" commit -q --allow-empty -m one; }`+"\n"+script,
	)
	cmd.Dir = dir
	cmd.Env = []string{
		"PATH=" + filepath.Dir(testenv.Program(t, "git")) +
			":/usr/bin:/bin", "HOME=" + dir, "R=" + dir, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test",
		"GIT_COMMITTER_EMAIL=test@example.com",
	}
	return testenv.Run(t, cmd)
}

func build(t testing.TB, script string) string {
	t.Helper()
	root := testenv.Root(t)
	if result := shell(t, root, script); result.Exit != 0 {
		t.Fatal(result.Stderr)
	}
	return root
}

func TestLayouts(t *testing.T) {
	for _, c := range []struct {
		name, script string
		dir          string // "a" unless given
		root, dotGit string
		nearest      string // the root unless given
		targets      string // sorted, from the test's root
		unlikeGit    bool   // rev-parse cannot confirm the root
	}{
		{name: "no checkout", script: "mkdir a", dotGit: "none"},
		{name: "plain", script: "repo a", root: "a", dotGit: "directory"},
		{name: "subfolder", script: "repo a; mkdir a/s", dir: "a/s", root: "a", dotGit: "none"},
		{name: "absent folder", script: "repo a", dir: "a/x/y", root: "a", dotGit: "none", unlikeGit: true},
		{name: "own repository inside another", script: "repo o; repo o/a", dir: "o/a", root: "o/a", dotGit: "directory"},
		{
			name:   "filtered clone",
			script: `repo x; git -C x config uploadpack.allowFilter true; git clone -q --filter=blob:none "file://$R/x" a`,
			root:   "a",
			dotGit: "directory",
		},
		{name: "sparse checkout", script: "repo a; git -C a sparse-checkout set s", root: "a", dotGit: "directory"},
		{name: "sha256", script: "repo a --object-format=sha256", root: "a", dotGit: "directory"},
		{
			name:   "partialClone",
			script: "repo a; git -C a config core.repositoryformatversion 1; git -C a config extensions.partialClone origin",
			root:   "a",
			dotGit: "directory",
		},
		{name: "reftable",
			script: `mkdir -p a/.git/objects a/.git/refs a/.git/reftable; cd a/.git
			echo 'ref: refs/heads/.invalid' >HEAD; touch refs/heads reftable/tables.list
			printf '[core]\nrepositoryformatversion = 1\n[extensions]\nrefstorage = reftable\n' >config`, root: "a",
			dotGit: "directory", unlikeGit: true},
		{name: "relativeWorktrees",
			script: `repo a; git -C a worktree add -q ../w; echo ../../../../w/.git >a/.git/worktrees/w/gitdir
			printf '[core]\nrepositoryformatversion = 1\n[extensions]\nrelativeWorktrees = true\n' >a/.git/config`, root: "a",
			dotGit: "directory", targets: "a/.git", unlikeGit: true},
		{name: "linked worktree", script: "repo x; git -C x worktree add -q ../a", root: "a", dotGit: "file"},
		{
			name:   "submodule",
			script: "repo x; repo a; git -C a -c protocol.file.allow=always submodule -q add ../x l/s",
			dir:    "a/l/s",
			root:   "a/l/s",
			dotGit: "file",
		},
		{
			name:    "has a submodule",
			script:  "repo x; repo a; git -C a -c protocol.file.allow=always submodule -q add ../x l/s",
			root:    "a",
			dotGit:  "directory",
			targets: "a/.git/modules/l/s a/l/s",
		},
		{
			name:      "core.worktree",
			script:    "repo a; mkdir b; git -C a config core.worktree ../../b",
			root:      "a",
			dotGit:    "directory",
			targets:   "b",
			unlikeGit: true,
		},
		{
			name:    "config.worktree",
			script:  `repo a; printf '[CORE]\r\nWorkTree = "%s/b c"\r\n' "$R" >a/.git/config.worktree`,
			root:    "a",
			dotGit:  "directory",
			targets: "b c",
		},
		{name: "includes",
			script: `repo a; git -C a config includeIf.onbranch:x.path ../inc; printf '[include]\npath=inc\npath=../out\n` +
				`[core]\nworktree=../../b\n' >a/inc`,
			root: "a", dotGit: "directory", targets: "a/inc a/inc b out"},
		{
			name:   "config with a BOM and Latin-1",
			script: `repo a; printf '\357\273\277[user]\nname = Ren\351\n' >a/.git/config`,
			root:   "a",
			dotGit: "directory",
		},
		{
			name: "config that go-git finds invalid",
			script: `repo a; cd a; git config remote.o.fetch ^refs/heads/x; git config branch.main.rebase merges; git ` +
				`config pack.window 1k`,
			root:   "a",
			dotGit: "directory",
		},
		{name: "detached HEAD", script: "repo a; git -C a checkout -q --detach", root: "a", dotGit: "directory"},
		{
			name: "core.bare", script: "repo a; git -C a config core.bare true", root: "a", dotGit: "directory", unlikeGit: true,
		},
		{
			name:    "commondir",
			script:  "repo x; repo a; echo ../../x/.git >a/.git/commondir",
			root:    "a",
			dotGit:  "directory",
			targets: "x/.git",
		},
		{
			name:    "commondir inside, leading on",
			script:  "repo x; repo a; git clone -q --bare --shared x a/c; echo ../c >a/.git/commondir",
			root:    "a",
			dotGit:  "directory",
			targets: "a/c x/.git/objects",
		},
		{
			name:    "shared clone",
			script:  "repo x; git clone -q --shared x a",
			root:    "a",
			dotGit:  "directory",
			targets: "x/.git/objects",
		},
		{name: "chain of alternates",
			script: `repo a; mkdir -p a/c/info; printf '# note\n\n"../../\\143"\n` +
				`' >a/.git/objects/info/alternates; printf '../.git/objects\n../../x\n' >a/c/info/alternates`,
			root: "a", dotGit: "directory", targets: "a/.git/objects a/c x"},
		{
			name:    "dots after a symlink",
			script:  "repo a; mkdir -p x/deep; ln -s ../x/deep a/l; echo ../../l/../store >a/.git/objects/info/alternates",
			root:    "a",
			dotGit:  "directory",
			targets: "x/store",
		},
		{
			name:    "symlinked objects",
			script:  "repo a; mv a/.git/objects x; ln -s ../../x a/.git/objects",
			root:    "a",
			dotGit:  "directory",
			targets: "x",
		},
		{
			name:    "symlink behind a symlink",
			script:  "repo a; mv a/.git/refs a/r; ln -s ../r a/.git/refs; ln -s ../../../gone a/r/tags/t; ln -s . a/r/self",
			root:    "a",
			dotGit:  "directory",
			targets: "a/r a/r gone",
		},
		{name: "symlink to a subfolder", script: "repo x; mkdir x/s; ln -s x/s a", root: "x", dotGit: "none"},
		{
			name:    "empty .git in a checkout",
			script:  "repo o; mkdir -p o/a/.git",
			dir:     "o/a",
			root:    "o",
			nearest: "o/a",
			dotGit:  "directory",
		},
		{
			name:    "bad HEAD in a checkout",
			script:  "repo o; repo o/a; echo x >o/a/.git/HEAD",
			dir:     "o/a",
			root:    "o",
			nearest: "o/a",
			dotGit:  "directory",
		},
		{name: "empty .git alone", script: "mkdir -p a/.git", nearest: "a", dotGit: "directory"},
		{name: "below an empty .git", script: "mkdir -p o/.git o/a", dir: "o/a", nearest: "o", dotGit: "none"},
		{name: ".git symlink", script: "repo x; mkdir a; ln -s ../x/.git a/.git", root: "a", dotGit: "symlink"},
		{name: ".git FIFO", script: "mkdir a; mkfifo a/.git", nearest: "a", dotGit: "other", unlikeGit: true},
		{
			name:      "gitfile to nowhere",
			script:    "mkdir a; echo 'gitdir: gone' >a/.git",
			root:      "a",
			dotGit:    "file",
			unlikeGit: true,
		},
		{name: "bare", script: "git init -q --bare a", dotGit: "none"},
		{
			name:    "bare shared clone",
			script:  "repo x; git clone -q --bare --shared x a",
			dotGit:  "none",
			targets: "x/.git/objects",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			root := build(t, c.script)
			short := func(path string) string { return strings.TrimPrefix(strings.TrimSpace(path), root+"/") }
			dir := hostpath.Canon(filepath.Join(root, cmp.Or(c.dir, "a")))
			facts := Inspect(dir)
			var targets []string
			for _, pointer := range facts.Pointers {
				targets = append(targets, short(pointer.Target))
			}
			slices.Sort(targets)
			if short(facts.Root) != c.root || short(facts.Nearest) != cmp.Or(c.nearest, c.root) ||
				facts.DotGit != c.dotGit || strings.Join(targets, " ") != c.targets || facts.Problem != "" {
				t.Errorf("got %+v, want root %q, .git %q, targets %q", facts, c.root, c.dotGit, c.targets)
			}
			if !c.unlikeGit {
				if top := shell(t, dir, "git rev-parse --show-toplevel").Stdout; short(top) != c.root {
					t.Errorf("Git's root is %q, want %q", top, c.root)
				}
			}
		})
	}
}

func TestProblems(t *testing.T) {
	for script, want := range map[string]string{
		"rm config; mkfifo config":                                       "not a regular file",
		"rm HEAD; mkfifo HEAD":                                           "not a regular file",
		"mkfifo index":                                                   "index: not a regular file",
		"mkfifo ../.gitmodules":                                          ".gitmodules",
		"echo '[x' >../.gitmodules":                                      ".gitmodules: cannot be parsed",
		"dd if=/dev/null of=index bs=1048576 seek=9000":                  "MiB of index",
		"echo garbage >index":                                            "not an index",
		"echo x >HEAD; mkfifo packed-refs":                               "to go-git, but not to Git",
		"rm HEAD; ln -s refs/heads/unborn HEAD":                          "go-git does not open it",
		`seq 30000 | sed 's/.*/[a "&"]/' >config`:                        "sections",
		"git config -f config extensions.refStorage db://me:SECRET@host": "not a folder",
		"mkfifo commondir":                                               "not a regular file",
		"dd if=/dev/null of=config bs=1048576 seek=9000":                 "larger than",
		"echo '[core' >config":                                           "cannot be parsed",
		`echo '"open' >objects/info/alternates`:                          "badly quoted",
		"seq 20000 >objects/info/alternates":                             "pointers",
		"ln -s loop refs/loop":                                           "refs/loop",
		"mkdir -p refs/$(seq -s / 70)":                                   "nested more than",
		"git config include.path '~someone/config'":                      "a user's home",
		`printf '[core]\nworktree = "a\\nb"\n' >config`:                  "control character",
		`for i in $(seq 12); do printf '[include]\npath=%s\n' $((i+1)) >$i; done; cp 1 config`: "includes are nested",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			root := build(t, "git init -q a; cd a/.git; "+script)
			if got := Inspect(root + "/a").Problem; !strings.Contains(got, want) || strings.Contains(got, "SECRET") {
				t.Errorf("%s: problem %q, want %q", script, got, want)
			}
		})
	}
}

func BenchmarkInspect(b *testing.B) {
	root := build(b, "mkdir none; repo small; cd small; touch a; git add a; git commit -qm two")
	for _, name := range []string{"none", "small"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Inspect(root + "/" + name)
			}
		})
	}
}
