package folder

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/testenv"
)

// kernelWatches counts as the kernel does.
func (s *scene) kernelWatches() int {
	info, err := os.ReadFile("/proc/self/fdinfo/" + strconv.Itoa(s.watcher.kernel.events))
	must(s.t, err)
	return strings.Count(string(info), "inotify wd:")
}

func watchedScene(t *testing.T) *scene {
	s := newScene(t, "watched")
	dir, err := checkpoint.OpenDir(s.dir)
	must(t, err)
	defer dir.Close()
	testenv.Need(t, s.watcher.kernel != nil && volumeKindOf(dir) == local, "inotify on the temporary folder")
	return s
}

func TestReadingLeavesNothingToVisit(t *testing.T) {
	t.Parallel()
	s := watchedScene(t)
	s.after("many ws/a/b 2; many ws/.git 1; many ws/node_modules 501", "")
	s.run("cat ws/a/b/1; ls -R ws; echo > ws/.git/1; echo > ws/node_modules/1")
	if named := s.watch.take(); !named.isEmpty() {
		t.Errorf("it would visit %+v", named)
	}
	s.run("echo > ws/a/b/1")
	if named := s.watch.take(); named.all || named.count != 3 {
		t.Errorf("it would visit %+v, want only the way to one file", named)
	}
}

func TestFoldersShareWatchesAndGiveThemBack(t *testing.T) {
	t.Parallel()
	s := watchedScene(t)
	inner := &scene{t: t, dir: s.dir, observer: &observer{store: s.store, watcher: s.watcher, limits: s.limits}}
	inner.area.Dir = s.dir + "/ws/a"
	watches := func(want int) {
		t.Helper()
		if got := s.kernelWatches(); got != want {
			t.Errorf("%d watches, want %d", got, want)
		}
	}
	s.after("many ws/a/b 1; many ws/c/d 1", "")
	inner.after("", "")
	watches(5)
	s.after("echo > ws/a/b/1; mv ws/c away", "~ws/a/b/1 -ws/c -ws/c/d -ws/c/d/1")
	inner.after("", "~ws/a/b/1")
	watches(3)
	s.Close()
	watches(2)
	inner.after("rm ws/a/b/1", "-ws/a/b/1")
	s.watcher.Close()
	inner.after("rmdir ws/a/b", "-ws/a/b")
}

func TestDirectoriesWithoutAWatchAreScanned(t *testing.T) {
	t.Parallel()
	s := watchedScene(t)
	s.watcher.limit = 4
	s.after("many ws/a/b/c 2", "")
	s.after("rm ws/a/b/c/1", "-ws/a/b/c/1")
	s.after("echo > ws/a/b/c/2", "~ws/a/b/c/2")
	if got := s.kernelWatches(); got != 2 {
		t.Errorf("one folder has %d of 4 watches", got)
	}
}

func TestAnOverflowLosesNothing(t *testing.T) {
	t.Parallel()
	s := watchedScene(t)
	s.after("many ws 2; many ws/a 1", "")
	setting, err := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	must(t, err)
	queue, err := strconv.Atoi(strings.TrimSpace(string(setting)))
	must(t, err)
	for i := range queue + 1 {
		must(t, os.Chmod(s.dir+"/ws/"+strconv.Itoa(1+i%2), 0o644))
	}
	s.after("rm ws/a/1", "-ws/a/1")
}

func TestAWriteThroughAnotherNameIsSeen(t *testing.T) {
	t.Parallel()
	s := watchedScene(t)
	s.after("many ws/a 3; ln ws/a/1 outside", "")
	s.after("", "")
	s.after("echo >> outside", "~ws/a/1")
	s.after("ln ws/a/2 ws/b; echo >> ws/b", "~ws/a/2 +ws/b")
	s.after("echo >> ws/b; rm ws/b", "~ws/a/2 -ws/b")
	s.Doubt()
	s.after("ln ws/a/3 brief; echo >> brief; rm brief", "~ws/a/3")
}

func TestMountsAreNoticed(t *testing.T) {
	if !testenv.InMountNamespace(t) {
		return
	}
	s := watchedScene(t)
	t.Cleanup(func() { s.run("for point in ws/a ws/file ws/proc; do umount -l $point || :; done") })
	s.after("many ws/a 1; many ws/proc 1; echo 1 > ws/file; echo 2 > outside", "")
	s.after("mount -t tmpfs -o mode=755 tmpfs ws/a; echo > ws/a/2", "-ws/a/1 +ws/a/2")
	s.after("echo > ws/a/3", "+ws/a/3")
	s.after("umount ws/a", "+ws/a/1 -ws/a/2 -ws/a/3")
	s.after("mount --bind outside ws/file", "~ws/file")
	s.after("echo >> outside", "~ws/file")
	s.after("mount --rbind /proc ws/proc", "~ws/proc")
	s.omits(checkpoint.Unreadable, "ws/proc")
}
