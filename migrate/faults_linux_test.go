//go:build slow

package migrate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/backup/exclusive"
	"github.com/remit/remit/internal/testenv"
)

// onSmallDisk runs a command with the state on a tmpfs that has this much room left, in a mount
// namespace of its own, and then copies back what became of it.
const onSmallDisk = `set -e; state=$OPENCLAW_STATE_DIR; mv "$state" "$state.from"; mkdir "$state"
mount -t tmpfs tmpfs "$state"; cp -R "$state.from/." "$state"
mount -o remount,size=$(($(du -sk "$state" | cut -f1) + $0))k "$state"
"$@" || code=$?
cp -R "$state" "$state.after"; exit ${code:-0}`

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	unshare := []string{"--map-root-user", "--mount", "sh", "-c"}
	testenv.Need(t, exec.Command("unshare", append(unshare, `mount -t tmpfs tmpfs "$0"`, t.TempDir())...).Run() == nil,
		"a mount namespace, for a small tmpfs")
	for _, withBoard := range []bool{false, true} {
		start := mixedState(t, withBoard)
		want, failed := start.undisturbed(), map[string]bool{}
		for room := 0; ; room += 28 {
			in := start.clone(t)
			cmd := exec.Command("unshare", append(append(unshare, onSmallDisk, fmt.Sprint(room)), in.fixCommand().Args...)...)
			cmd.Env = append(in.environ(), "PATH="+os.Getenv("PATH"))
			result := testenv.Run(t, cmd)
			if result.Exit != 0 && (result.Exit != 2 || !strings.Contains(result.Stderr, "The disk is full") || room > 4096) {
				t.Fatalf("with %d KiB: exit %d\n%s", room, result.Exit, result.Stderr)
			}
			install{t, in.dir + ".after"}.finishes(want)
			if result.Exit == 0 {
				break
			}
			if step := strings.Split(result.Stderr, ":")[1]; !strings.Contains(step, ".sqlite") {
				failed[step] = true
			}
		}
		equal(t, fmt.Sprint("several steps ran out of room: ", failed), len(failed) >= 2, true)
	}
}

func TestAReadOnlyFolder(t *testing.T) {
	t.Parallel()
	start := mixedState(t, true)
	want := start.undisturbed()
	for _, name := range []string{".", "plugin-state", "flows", "state", "plugins/workboard", sidecarDB, boardDB} {
		in := start.clone(t)
		cmd := testenv.AsUser(t, in.fixCommand(), in.dir)
		check(t, os.Chmod(in.path(name), 0o500))
		in.refuses(cmd, "writable", filepath.Base(in.path(name)))
		check(t, os.Chmod(in.path(name), 0o700))
		in.finishes(want)
	}
}

func TestRootLeavesEverythingToTheOwner(t *testing.T) {
	t.Parallel()
	testenv.Need(t, os.Geteuid() == 0, "root")
	const user, group = 4321, 8765
	in := copyCase(t, "flows-no-shared-db")
	for path := range in.files() {
		check(t, os.Lchown(path, user, group))
	}
	// Before each step, since a kill may come at any. No file is opened, which would drop its lock.
	owned := func(string) error {
		return filepath.WalkDir(in.dir, func(path string, _ fs.DirEntry, err error) error {
			var stat syscall.Stat_t
			err = errors.Join(err, syscall.Lstat(path, &stat))
			if err == nil && (stat.Uid != user || stat.Gid != group) {
				return fmt.Errorf("%s belongs to %d:%d", path, stat.Uid, stat.Gid)
			}
			return err
		})
	}
	check(t, os.Mkdir(in.path("tmp"), 0o700)) // as a kill between mkdir and chown leaves it
	session, err := exclusive.Begin(t.Context(), statedir.State{
		Dir: in.dir, Env: map[string]string{"TMPDIR": t.TempDir()},
	})
	check(t, err)
	in.write("remit/aside/file", nil)
	check(t, errors.Join(session.Close(), owned(""), os.RemoveAll(in.path("tmp")), os.RemoveAll(in.path("remit"))))

	result, err := execute(t.Context(), in.options(), &run{before: owned})
	check(t, errors.Join(err, owned("")))
	equal(t, "the guard is the owner's", exists(in.path("tmp/openclaw-4321/gateway.state.lock.sqlite")), true)
	in.meets("flows-no-shared-db", result)
}

func TestTheRealFileSystemIsNamed(t *testing.T) {
	equal(t, "below /proc", sqlite.FileSystem("/proc/absent/file"), "proc")
}
