package bridge

import (
	"bytes"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/testenv"
)

func (w *world) info(path string) *syscall.Stat_t {
	info, err := os.Lstat(w.at(path))
	must(w.tb, err)
	return info.Sys().(*syscall.Stat_t)
}

func TestAWriteKeepsModeOwnerAndAttributes(t *testing.T) {
	w := newWorld(t)
	must(t, os.Chmod(w.at("$/ws/a.txt"), 0o751))
	if os.Geteuid() == 0 {
		must(t, os.Chown(w.at("$/ws/a.txt"), 1234, 5678))
	}
	before := w.info("$/ws/a.txt")
	w.expect("write $/ws/a.txt", "ok")
	if after := w.info("$/ws/a.txt"); after.Mode != before.Mode || after.Uid != before.Uid || after.Gid != before.Gid {
		t.Errorf("got %+v, want %+v", after, before)
	}

	marked := w.at("$/ws/dir/b.txt")
	testenv.Need(t, unix.Setxattr(marked, "user.mark", []byte("x"), 0) == nil, "extended attributes")
	w.expect("write $/ws/dir/b.txt", "ok")
	w.holds("$/ws/dir/b.txt", "new")
	if _, err := unix.Getxattr(marked, "user.mark", nil); err != nil {
		t.Errorf("the attribute is gone: %v", err)
	}
}

// A running command has the very file mounted, and would not see another in its place.
func TestAGrantOfOneFileIsWrittenInPlace(t *testing.T) {
	w := newWorld(t)
	before := w.info("$/home/one.txt").Ino
	for _, content := range []string{"longer than before", "short", ""} {
		_, err := w.do(Request{Op: OpWrite, Path: "$/home/one.txt", Data: []byte(content)})
		must(t, err)
		w.holds("$/home/one.txt", content)
	}
	if w.info("$/home/one.txt").Ino != before {
		t.Error("the file was replaced")
	}
}

func TestNoSocketIsMovedIntoTheSessionsOwnFolders(t *testing.T) {
	w := newWorld(t)
	must(t, unix.Mknod(w.at("$/ws/dir/s"), unix.S_IFSOCK|0o600, 0))
	w.expect("rename $/ws/dir/s "+input.SandboxHome+"/s", "EPERM")
	w.expect("rename $/ws/dir "+input.SandboxHome+"/dir", "EPERM")
	w.expect("rename $/ws/dir/s $/ws/s", "ok")
	w.expect("rename $/ws/dir "+input.SandboxHome+"/dir", "ok")
}

func TestAFullDiskLosesNothing(t *testing.T) {
	if !testenv.InMountNamespace(t) {
		return
	}
	disk := t.TempDir()
	must(t, unix.Mount("tmpfs", disk, "tmpfs", 0, "size=256k"))
	t.Cleanup(func() { must(t, unix.Unmount(disk, 0)) })
	w := (&world{tb: t, root: disk}).furnish()
	before := w.snapshot("$")
	for _, line := range []string{"write $/ws/a.txt", "write $/home/one.txt", "write $/ws/new", "create $/ws/new"} {
		request := requestOf(line)
		request.Data = bytes.Repeat([]byte("x"), 1<<20)
		if _, err := w.do(request); codeOf(err) != "ENOSPC" || w.snapshot("$") != before {
			t.Errorf("%s: %v\n%.2000s", line, err, w.snapshot("$"))
		}
	}
	w.expect("write $/ws/a.txt", "ok")
}

func TestModesBindAWriteAsTheyDoACommand(t *testing.T) {
	if os.Geteuid() == 0 {
		again := testenv.AsUser(t, exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$"))
		again.Env = append(os.Environ(), "TMPDIR=/tmp")
		if output, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	w := newWorld(t)
	must(t, os.Chmod(w.at("$/ws/a.txt"), 0o444))
	w.expect("write $/ws/a.txt", "EACCES")
	w.holds("$/ws/a.txt", "plain")

	must(t, os.Chmod(w.at("$/ws/dir"), 0o555))
	t.Cleanup(func() { must(t, os.Chmod(w.at("$/ws/dir"), 0o755)) })
	w.expect("write $/ws/dir/new", "EACCES")
	w.expect("write $/ws/dir/b.txt", "ok")
	w.holds("$/ws/dir/b.txt", "new")
}
