//go:build linux

package cell

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func noteSite(t *testing.T) (*site, running) {
	s := newSite(t, `{never: ["~/prod"], agents: {a: {read: ["$ROOT/lib", "~/.rustup"], write: ["~/new"]}}}`)
	s.env = append(s.env, s.expand("PATH=$ROOT/sdk/bin:/usr/bin"))
	s.write("lib/file", "")
	s.write("ws/a/skills/x/SKILL.md", "")
	testenv.Git(t, s.path("ws/a"), "init", "--quiet")
	must(t, os.Symlink(s.path("data/linked"), s.path("ws/a/link")))
	c := s.open("a", "main")
	must(t, os.Mkdir(filepath.Join(c.tmp, "build"), 0o700))
	cmd := Command{Dir: s.path("ws/a"), Argv: []string{"bash", "-c", "echo > /srv/out/new"}}
	return s, running{cell: c, has: reach{s.walls(c)}, cmd: cmd}
}

func TestTheNoteNamesWhatIsMissing(t *testing.T) {
	s, r := noteSite(t)
	for output, want := range map[string]string{
		"cat: /srv/x: No such file or directory":                           "grant a --read /srv/x --for 2h",
		"cat: '/srv/a b': No such file or directory":                       "--read '/srv/a b' --for",
		"open /srv/a b: no such file or directory":                         "--read '/srv/a b' --for",
		"Error: ENOENT: no such file or directory, open '/srv/x'":          "--read /srv/x ",
		"FileNotFoundError: [Errno 2] No such file or directory: '/srv/x'": "--read /srv/x ",
		"python3: can't open file '/srv/x.py': [Errno 2] No such file":     "--read /srv/x.py ",
		"/bin/sh: 1: cd: can't cd to /srv/x":                               "--read /srv/x ",
		"/bin/sh: 1: /srv/tool: not found":                                 "--read /srv/tool ",
		"zsh: no such file or directory: /srv/x":                           "--read /srv/x ",
		"\x1b[31mcat: /srv/x\x1b[0m: No such file or directory\r\n":        "--read /srv/x ",
		"cat: ../b/readme: No such file or directory":                      "--read $ROOT/ws/b/readme ",
		"cat: link: No such file or directory":                             "--read $ROOT/data/linked ",
		"cat: /run/remit/home/notes/x: No such file or directory":          "--read $ROOT/home/notes/x ",
		"sh: 1: cannot create /srv/out/x: Directory nonexistent":           "--write /srv/out ",
		"bash: line 1: /srv/out/new: No such file or directory":            "--write /srv/out ",
		"mkdir: cannot create directory ‘/srv’: Read-only file system":     "--write /srv ",
		"/bin/sh: 1: cannot create $ROOT/lib/file: Read-only file system":  "--write $ROOT/lib/file ",
		"touch: cannot touch '$ROOT/lib/new': Read-only file system":       "--write $ROOT/lib ",
		"rm: cannot remove '$ROOT/lib/file': Read-only file system":        "--write $ROOT/lib ",
		"curl: (6) Could not resolve host: example.invalid":                "grant a --network --for 2h",
		"dial tcp 192.0.2.1:80: connect: network is unreachable":           "--network",
		"Error: getaddrinfo EAI_AGAIN example.invalid":                     "--network",
		"ConnectionRefusedError: [Errno 111] Connection refused":           "localhost has only",
		"sh: 1: cargo: not found":                                          "PATH also has $ROOT/sdk/bin,",
		"/usr/bin/env: ‘cargo’: No such file or directory":                 "PATH also has",
		"fatal: not a git repository: /srv/main/.git/worktrees/a":          "--write /srv/main/.git ",
		"mkdir: cannot create directory " +
			"‘$ROOT/home/new’: File exists": "$ROOT/home/new is granted, but is not there",
		"sh: 1: cannot create $ROOT/home/new/x: " +
			"Directory nonexistent": "$ROOT/home/new is granted, but is not there",
		"Read-only file system (os error 30)":                                     "something that is read-only",
		"cat: $ROOT/home/prod/key: No such file or directory":                     "`never`",
		"cat: /run/remit/home/.ssh/id: No such file or directory":                 "is protected",
		"touch: cannot touch '/usr/bin/x': Read-only file system":                 "the host's programs",
		"touch: cannot touch 'skills/x/y': Read-only file system":                 "holds skills",
		"sh: 1: cannot create .git/hooks/pre-commit: Read-only file system":       ".git/hooks is read-only under every",
		"error: could not write config file .git/config: Device or resource busy": ".git/config is read-only under every",
		"mv: cannot move '.git' to 'old': Device or resource busy":                ".git cannot be moved",
	} {
		lines := r.note(s.expand(output), 1)
		if len(lines) != 2 || !strings.Contains(lines[0], s.expand(want)) || !strings.Contains(lines[1], s.path("lib")) {
			t.Errorf("%s\ngives %q, want %q", output, lines, want)
		}
	}
}

func TestAnOrdinaryFailureGetsNoNote(t *testing.T) {
	s, r := noteSite(t)
	for _, output := range []string{
		"",
		"--- FAIL: TestX\nError: 404 not found",
		"ModuleNotFoundError: No module named 'requests'",
		"Error: not found\nGET /api/users: not found",
		`cat: '/srv/'$'\377': No such file or directory`,
		"cat: typo: No such file or directory",
		"cat: $ROOT/lib/typo: No such file or directory",
		"cat: /tmp/build/typo: No such file or directory",
		"/bin/sh: 1: ./readme: Permission denied",
		"cat: /proc/1/environ: Permission denied",
		"Error: Cannot find module 'left-pad'",
		"fatal: 'https://example.invalid/x' does not exist",
		"mkdir: cannot create directory ‘/srv’: File exists",
		"fatal: not a git repository (or any of the parent directories): .git",
		"connection refused, trying again\nok",
	} {
		if lines := r.note(s.expand(output), 0); lines != nil {
			t.Errorf("%s\ngives %q", output, lines)
		}
	}
	r.has.Network = true
	if lines := r.note("curl: (6) Could not resolve host: example.invalid", 6); lines != nil {
		t.Errorf("with the network, a bad name gives %q", lines)
	}
}

func TestTheNoteTellsNothingOfHiddenFiles(t *testing.T) {
	s, r := noteSite(t)
	output := s.expand(
		"cat: $ROOT/data/x/y: No such file\ntouch: cannot touch '$ROOT/data/z': No such file\nx: command not found",
	)
	absent := r.note(output, 1)
	s.write("data/z", "")
	s.write("sdk/bin/x", "")
	must(t, os.Symlink(s.path("s3cret"), s.path("data/x")))
	if present := r.note(output, 1); len(absent) != 4 || fmt.Sprint(present) != fmt.Sprint(absent) {
		t.Errorf("without the files:\n%q\nwith them:\n%q", absent, present)
	}
}

func TestTheNoteIsShortAndQuoted(t *testing.T) {
	_, r := noteSite(t)
	var output string
	for i := range 100 {
		output += fmt.Sprintf("open /srv/%d$(id): no such file or directory\n", i)
	}
	lines := r.note(output, 1)
	if len(lines) != maxExplanations+1 || !strings.Contains(lines[0], "--read '/srv/99$(id)' --for") {
		t.Errorf("the note is %q", lines)
	}
}

func FuzzSigns(f *testing.F) {
	f.Add("cat: '/srv/x': No such file or directory")
	f.Add(": not found")
	f.Add("İ: \x1b[mpermission denied: ")
	f.Fuzz(func(t *testing.T, output string) {
		for _, sign := range signsIn(output) {
			for _, path := range sign.paths {
				if path == "" || strings.ContainsAny(path, "\r\n") {
					t.Errorf("%q names the path %q", output, path)
				}
			}
		}
	})
}
