package bridge

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/input"
)

// linkedWorld has the links and odd files that a command could have made.
func linkedWorld(t *testing.T) *world {
	w := newWorld(t)
	for path, target := range map[string]string{
		"$/ws/to-lib": "$/lib", "$/ws/to-out": "../lib/out", "$/ws/to-a": "a.txt", "$/ws/to-new": "dir/new.txt",
		"$/ws/to-outside": "$/outside", "$/ws/to-key": "../outside/key", "$/ws/to-never": "deep/er/never",
		"$/ws/to-nothing": "$/outside/new", "$/ws/to-home": input.SandboxHome, "$/ws/to-cell": "$/cell/home",
		"$/ws/to-git": "repo/.git", "$/ws/loop": "loop", "$/ws/via-outside": "$/outside/../ws/a.txt",
		"$/ws/to-proc": "/proc/self/root$/outside/key", "$/cell/home/up": "..", "$/ws/dir/out": "$/outside",
	} {
		w.link(path, target)
	}
	must(t, unix.Mkfifo(w.at("$/ws/fifo"), 0o644))
	must(t, unix.Mknod(w.at("$/ws/socket"), unix.S_IFSOCK|0o644, 0))
	w.put("plain", "$/ws/kit/worktree-setup.sh", "$/ws/node_modules/p/own.js", "$/outside/store.js")
	must(t, os.Link(w.at("$/outside/key"), w.at("$/ws/hard")))
	must(t, os.Link(w.at("$/outside/store.js"), w.at("$/ws/node_modules/p/index.js")))
	must(t, os.Chmod(w.at("$/home/key"), 0o600))
	must(t, os.Link(w.at("$/home/key"), w.at("$/ws/node_modules/p/key")))
	return w
}

func TestEachRefusalChangesNothingAndHasASoundTwin(t *testing.T) {
	for _, c := range []struct{ refused, code, twin string }{
		{"read $/outside/key", "EACCES", "read $/lib/c.txt"},
		{"stat $/outside/key", "EACCES", "stat $/home"},
		{"list $/outside", "EACCES", "list $"},
		{"read $/home/key", "EACCES", "read $/home/doc.txt"},
		{"read $/lib/key", "EACCES", "read $/spelt/ws/a.txt"},
		{"read $/state/config", "EACCES", "read $/state/own/e.txt"},
		{"read $/state/own/../config", "EACCES", "read $/state/own/../../ws/a.txt"},
		{"read $/ws/deep/er/never/key", "EACCES", "read $/ws/deep/er/open.txt"},
		{"read $/cell/home/f.txt", "EACCES", "read /run/remit/home/f.txt"},
		{"read $/cell/skills/s/SKILL.md", "EACCES", "read $/ws/.openclaw/skills/s/SKILL.md"},
		{"read /run/remit/home/up/skills/s/SKILL.md", "EACCES", "read /run/remit/home/up/home/f.txt"},

		{"read $/ws/to-key", "EACCES", "read $/ws/to-a"},
		{"read $/ws/to-outside/key", "EACCES", "read $/ws/to-lib/c.txt"},
		{"read $/ws/to-never/key", "EACCES", "read $/ws/to-out/../c.txt"},
		{"read $/ws/to-cell/f.txt", "EACCES", "read $/ws/to-home/f.txt"},
		{"read $/ws/via-outside", "EACCES", "read $/ws/dir/../a.txt"},
		{"read $/ws/to-proc", "EACCES", "remove $/ws/to-proc"},
		{"read $/ws/loop", "ELOOP", "remove $/ws/loop"},
		{"write $/ws/to-key", "EACCES", "write $/ws/to-a"},
		{"write $/ws/to-nothing", "EACCES", "write $/ws/to-new"},
		{"write $/ws/to-lib/new", "EROFS", "write $/ws/to-out/new"},
		{"create $/ws/to-new", "EEXIST", "create $/ws/dir/new.txt"},
		{"remove $/ws/to-outside/key", "EACCES", "remove-r $/ws/to-outside"},

		{"read $/ws/hard", "EPERM", "read $/ws/node_modules/p/index.js"},
		{"read $/ws/node_modules/p/key", "EPERM", "stat $/ws/hard"},
		{"write $/ws/hard", "EPERM", "remove $/ws/hard"},
		{"write $/ws/node_modules/p/index.js", "EPERM", "write $/ws/node_modules/p/own.js"},
		{"rename $/ws/hard $/ws/node_modules/x", "EPERM", "rename $/ws/a.txt $/ws/node_modules/x"},

		{"read $/ws/fifo", "EACCES", "stat $/ws/fifo"},
		{"write $/ws/fifo", "EACCES", "remove $/ws/fifo"},
		{"list $/ws/fifo", "ENOTDIR", "list $/ws"},
		{"read $/ws/socket", "EACCES", "stat $/ws/socket"},

		{"write $/lib/c.txt", "EROFS", "write $/lib/out/d.txt"},
		{"write $/home/doc.txt", "EROFS", "write $/home/one.txt"},
		{"write $/home/other.txt", "EACCES", "write $/home/new.txt"},
		{"mkdir $/lib/new", "EROFS", "mkdir $/lib"},
		{"mkdir $/home/new", "EACCES", "mkdir $/home"},
		{"remove $/lib/c.txt", "EROFS", "remove $/lib/out/d.txt"},
		{"rename $/lib/c.txt $/ws/c.txt", "EROFS", "rename $/lib/out/d.txt $/ws/new/d.txt"},
		{"rename $/ws/a.txt $/outside/a.txt", "EACCES", "rename $/ws/a.txt $/ws/dir/b.txt"},
		{"write $/ws/.openclaw/skills/s/SKILL.md", "EROFS", "write $/ws/.openclaw/tmp/note"},

		{"write $/ws/later/never", "EACCES", "write $/ws/later/other"},
		{"mkdir $/ws/later/never/x", "EACCES", "mkdir $/ws/later/x"},
		{"write $/ws/Later/NEVER./x", "EACCES", "write $/ws/Later/x"},
		{"write $/ws/rules/x", "EROFS", "write $/ws/rules2/x"},
		{"mkdir $/ws/RULES", "EROFS", "mkdir $/ws/RULES~1"},
		{"rename $/ws/dir $/ws/rules", "EROFS", "rename $/ws/dir $/ws/rules2"},
		{"rename $/ws/dir $/ws/later", "EBUSY", "rename $/ws/dir $/ws/sooner"},
		{"rename $/ws/to-out $/ws/later", "EBUSY", "rename $/ws/to-out $/ws/sooner"},
		{"rename $/ws/deep $/ws/moved", "EBUSY", "rename $/ws/deep/er/open.txt $/ws/moved"},
		{"rename $/ws/repo $/ws/moved", "EBUSY", "rename $/ws/repo/.git/HEAD $/ws/moved"},
		{"remove-r $/ws/deep", "EBUSY", "remove-r $/ws/dir"},
		{"remove-r $/ws", "EBUSY", "remove-r $/ws/node_modules"},
		{"remove $/home/one.txt", "EBUSY", "remove $/ws/a.txt"},
		{"remove $/spelt/ws", "EACCES", "remove $/spelt/ws/a.txt"},

		{"write $/ws/repo/.git/hooks/pre-push", "EROFS", "write $/ws/repo/.git/info/exclude"},
		{"write $/ws/to-git/config", "EROFS", "write $/ws/to-git/HEAD"},
		{"write $/ws/x/y/.git/HEAD", "EROFS", "write $/ws/x/y/.github/HEAD"},
		{"create $/ws/dir/.GIT", "EROFS", "create $/ws/dir/.gitignore"},
		{"write $/ws/.config/git/config", "EROFS", "write /run/remit/home/.config/git/config"},
		{"write $/ws/dir/.openclaw/worktree-setup.sh", "EROFS", "write $/ws/dir/worktree-setup.sh"},
		{"rename $/ws/kit $/ws/dir/.openclaw", "EROFS", "rename $/ws/node_modules $/ws/dir/.openclaw"},

		{"read $/ws/absent", "ENOENT", "write $/ws/absent"},
		{"stat $/ws/absent/../a.txt", "ENOENT", "stat $/ws/./dir//../a.txt"},
		{"read $/ws/dir", "EISDIR", "list $/ws/dir"},
		{"write $/ws/dir", "EISDIR", "mkdir $/ws/dir"},
		{"write $/ws/a.txt/x", "ENOTDIR", "write $/ws/a/x"},
		{"mkdir $/ws/a.txt", "EEXIST", "mkdir $/ws/to-out"},
		{"create $/ws/a.txt", "EEXIST", "write $/ws/a.txt"},
		{"remove $/ws/dir", "ENOTEMPTY", "remove $/ws/dir/b.txt"},
		{"read ws/a.txt", "EINVAL", "read $/ws/a.txt"},
		{"read $/ws/a.txt\x00", "EINVAL", "write $/ws/é\xff"},
	} {
		t.Run(c.refused, func(t *testing.T) {
			w := linkedWorld(t)
			before, outside := w.snapshot("$"), w.snapshot("$/outside")
			w.expect(c.refused, c.code)
			if w.snapshot("$") != before {
				t.Error("the refusal changed something")
			}
			w.expect(c.twin, "ok")
			if w.snapshot("$/outside") != outside {
				t.Error("the twin changed something outside")
			}
		})
	}
}

func TestChangesLandWhereACommandsWould(t *testing.T) {
	for line, lands := range map[string]string{
		"write $/ws/to-a":             "$/ws/a.txt",
		"write $/ws/to-new":           "$/ws/dir/new.txt",
		"create $/spelt/ws/x/y/z":     "$/ws/x/y/z",
		"write $/ws/to-home/x/y":      "$/cell/home/x/y",
		"write $/home/one.txt":        "$/home/one.txt",
		"write $/home/new.txt":        "$/home/new.txt",
		"write $/ws/Later/x":          "$/ws/Later/x",
		"write $/ws/.openclaw/tmp/ok": "$/ws/.openclaw/tmp/ok",
	} {
		w := linkedWorld(t)
		w.expect(line, "ok")
		w.holds(lands, "new")
		if strings.Contains(w.snapshot("$"), ".remit-") {
			t.Errorf("%s left a draft", line)
		}
	}
}

func TestAWriteMakesFoldersOnlyIfAsked(t *testing.T) {
	w := newWorld(t)
	for path, want := range map[string]string{"$/ws/x/y": "ENOENT", "$/ws/dir/y": "ok", "$/ws/.openclaw/y": "ok"} {
		if _, err := w.do(Request{Op: OpWrite, Path: path}); codeOf(err) != want {
			t.Errorf("%s: got %v, want %s", path, err, want)
		}
	}
}

func TestAListHasWhatTheWallsShow(t *testing.T) {
	w := newWorld(t)
	for folder, want := range map[string][]Entry{
		"$":              {{"home", true}, {"lib", true}, {"spelt", true}, {"state", true}, {"ws", true}},
		"$/home":         {{"doc.txt", false}, {"one.txt", false}},
		"$/lib":          {{"c.txt", false}, {"out", true}},
		"$/state":        {{"own", true}},
		"$/spelt":        {{"ws", false}},
		"$/ws":           {{".openclaw", true}, {"a.txt", false}, {"deep", true}, {"dir", true}, {"repo", true}},
		"$/ws/deep/er":   {{"open.txt", false}},
		"$/ws/.openclaw": {{"skills", true}},
	} {
		got, err := w.do(Request{Op: OpList, Path: folder})
		if err != nil || !reflect.DeepEqual(got.Entries, want) {
			t.Errorf("%s: got %v (%v), want %v", folder, got.Entries, err, want)
		}
	}
}

func TestAReadGivesItsSourceAndKeepsToItsLimit(t *testing.T) {
	w := linkedWorld(t)
	got, err := w.do(Request{Op: OpRead, Path: "$/spelt/ws/to-a", MaxBytes: new(int64(5))})
	if err != nil || string(got.Data) != "plain" || got.Path != w.at("$/ws/a.txt") {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := w.do(Request{Op: OpRead, Path: "$/ws/a.txt", MaxBytes: new(int64(4))}); codeOf(err) != "EFBIG" {
		t.Errorf("over the caller's limit: %v", err)
	}
	must(t, os.Truncate(w.at("$/ws/a.txt"), MaxFileBytes+1))
	w.expect("read $/ws/a.txt", "EFBIG")
	got, err = w.do(Request{Op: OpStat, Path: "$/ws/a.txt"})
	must(t, err)
	info, err := os.Stat(w.at("$/ws/a.txt"))
	must(t, err)
	if want := (Stat{"file", MaxFileBytes + 1, float64(info.ModTime().UnixNano()) / 1e6}); *got.Stat != want {
		t.Errorf("got %+v, want %+v", *got.Stat, want)
	}
}

func TestARefusalNamesTheGrantThatWouldAllowIt(t *testing.T) {
	w := linkedWorld(t)
	for line, want := range map[string]*Grant{
		"read $/ws/to-outside/a/b":        {"read", w.at("$/outside/a/b")},
		"write $/outside/key":             {"write", w.at("$/outside/key")},
		"write $/lib/c.txt":               {"write", w.at("$/lib/c.txt")},
		"read $/lib/key":                  nil,
		"read $/ws/deep/er/never/key":     nil,
		"write $/ws/repo/.git/hooks/post": nil,
	} {
		_, err := w.do(requestOf(line))
		refused, ok := errors.AsType[*Error](err)
		if !ok || !reflect.DeepEqual(refused.Missing, want) {
			t.Errorf("%s: got %#v, want %v", line, err, want)
		}
	}
}

func TestARefusalIsTheSameWhetherTheFileExistsOrNot(t *testing.T) {
	w := newWorld(t)
	answers := func() (all []string) {
		for _, path := range []string{"$/outside/key", "$/lib/key", "$/lib/key/x", "$/ws/deep/er/never/key"} {
			for _, op := range []string{OpStat, OpRead, OpList, OpWrite, OpCreate, OpMkdir, OpRemove} {
				_, err := w.do(Request{Op: op, Path: path})
				all = append(all, fmt.Sprint(codeOf(err), err))
			}
		}
		return all
	}
	present := answers()
	for _, path := range []string{"$/outside", "$/lib/key", "$/ws/deep/er/never"} {
		must(t, os.RemoveAll(w.at(path)))
	}
	if absent := answers(); !reflect.DeepEqual(present, absent) {
		t.Errorf("present: %q\nabsent: %q", present, absent)
	}
}

// Two names of one file stand in for a file system that ignores case or has short names.
func TestAnotherSpellingOfAHiddenFileIsHidden(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"KEY", "KEY~1"} {
		must(t, os.Link(w.at("$/lib/key"), w.at("$/lib/"+name)))
		w.expect("stat $/lib/"+name, "EACCES")
	}
	w.put("another file", "$/lib/Key", "$/lib/key~")
	w.expect("read $/lib/Key", "ok")
	w.expect("read $/lib/key~", "ok")
}

func TestTheWholeHostHasNoKernelFiles(t *testing.T) {
	w := newWorld(t)
	w.walls = input.Walls{}
	w.mount("/", input.MountWrite, grantedMount)
	w.graft(input.SandboxHome, "$/cell/home", input.MountWrite, input.MountPrivate)
	w.graft("$/other-proc", "/proc", input.MountRead, grantedMount)
	w.graft("$/null", "/dev/null", input.MountWrite, grantedMount)
	for _, line := range []string{
		"read /proc/self/environ", "list /proc", "read /dev/zero", "write /dev/null", "stat /dev/fd/0",
		"read $/other-proc/self/environ", "list $/other-proc", "write $/null", "stat /run/user", "write /run/x",
	} {
		w.expect(line, "EACCES")
	}
	w.expect("remove /", "EBUSY")
	for _, line := range []string{"read $/outside/key", "read /run/remit/home/f.txt", "list /", "stat /.."} {
		w.expect(line, "ok")
	}
}

func TestNothingIsWrittenBesideAGrantInThePrivateTmp(t *testing.T) {
	w := newWorld(t)
	w.put("plain", "$/cell/tmp/scratch/a")
	w.graft("$", "$/cell/tmp", input.MountWrite, input.MountPrivate)
	w.expect("write $/home/other.txt", "EACCES")
	w.expect("write $/spelt/other.txt", "EACCES")
	w.expect("write $/home/one.txt", "ok")
	w.expect("write $/spelt/ws/a.txt", "ok")
	w.expect("write $/outside/key", "ok")
	w.holds("$/cell/tmp/outside/key", "new")
	w.holds("$/outside/key", secret)
}

func TestAMountWhoseSourceNowHasALinkInItShowsNothing(t *testing.T) {
	w := newWorld(t)
	w.expect("read $/state/own/e.txt", "ok")
	w.put(secret, "$/outside/own/e.txt")
	must(t, os.RemoveAll(w.at("$/state")))
	w.link("$/state", "$/outside")
	w.expect("read $/state/own/e.txt", "ENOTDIR")
	must(t, os.RemoveAll(w.at("$/lib")))
	w.link("$/lib", "$/outside")
	w.expect("read $/lib/own/e.txt", "EACCES")
}

func TestWallsWithAProblemAllowNothing(t *testing.T) {
	w := newWorld(t)
	w.expect("read $/ws/a.txt", "ok")
	w.walls.Problem = "the run was revoked"
	w.expect("read $/ws/a.txt", "EACCES")
}

func TestNoDescriptorIsKept(t *testing.T) {
	w := linkedWorld(t)
	count := func() int {
		for _, line := range []string{
			"read $/ws/to-a", "write $/ws/to-a", "write $/home/one.txt", "list $", "read $/ws/loop", "read $/ws/to-key",
			"write $/ws/x/y/z", "rename $/ws/x $/ws/y", "remove-r $/ws/y",
		} {
			w.try(line)
		}
		open, err := os.ReadDir("/proc/self/fd")
		must(t, err)
		return len(open)
	}
	if first, second := count(), count(); second > first {
		t.Errorf("%d descriptors became %d", first, second)
	}
}
