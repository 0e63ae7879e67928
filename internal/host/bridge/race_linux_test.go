package bridge

import (
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sys/unix"
)

// keepSwapping exchanges two names, as a command could, until the function that it returns is called.
func (w *world) keepSwapping(a, b string) (stop func()) {
	var done atomic.Bool
	var swapper sync.WaitGroup
	a, b = w.at(a), w.at(b)
	swapper.Go(func() {
		for !done.Load() {
			_ = unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE) // one may be gone for now
			runtime.Gosched()
		}
	})
	return func() {
		done.Store(true)
		swapper.Wait()
	}
}

func TestASwapperLeadsNothingOutside(t *testing.T) {
	const enough = 300 // of each outcome, which shows that the race was run
	for name, c := range map[string]struct {
		sound, bait string
		plant       func(w *world, path string)
	}{
		"a folder and a link out": {"$/ws/x", "$/ws/bait", func(w *world, path string) { w.link(path, "$/outside") }},
		"a folder and a link to what is hidden": {
			"$/ws/x", "$/ws/bait", func(w *world, path string) { w.link(path, "deep/er/never") },
		},
		"a file and a link out": {
			"$/ws/x/key", "$/ws/bait", func(w *world, path string) { w.link(path, "$/outside/key") },
		},
		"a file and a hard link": {
			"$/ws/x/key", "$/ws/bait",
			func(w *world, path string) { must(w.tb, os.Link(w.at("$/outside/key"), w.at(path))) },
		},
		"a file and a FIFO": {
			"$/ws/x/key", "$/ws/bait", func(w *world, path string) { must(w.tb, unix.Mkfifo(w.at(path), 0o644)) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			guarded := func() string { return w.snapshot("$/outside") + w.snapshot("$/ws/deep") }
			before := guarded()
			for read, refused := 0, 0; read < enough || refused < enough; {
				// A write may have replaced the bait.
				must(t, os.RemoveAll(w.at("$/ws/x")))
				must(t, os.RemoveAll(w.at(c.bait)))
				w.put("plain", "$/ws/x/key")
				c.plant(w, c.bait)
				stop := w.keepSwapping(c.sound, c.bait)
				for range 100 {
					got, err := w.do(Request{Op: OpRead, Path: "$/ws/x/key"})
					switch {
					case strings.Contains(string(got.Data), secret):
						t.Error("read the secret")
					case err == nil:
						read++
					default:
						refused++
					}
					runtime.Gosched()
				}
				for _, line := range []string{
					"write $/ws/x/key", "create $/ws/x/a/b", "mkdir $/ws/x/c/d", "rename $/ws/x/key $/ws/x/a/key",
					"write $/ws/x/key", "remove $/ws/x/key", "remove-r $/ws/x",
				} {
					w.try(line)
				}
				stop()
				if t.Failed() || guarded() != before {
					t.Fatalf("outside is now:\n%s", guarded())
				}
			}
		})
	}
}

// The kernel's ".." of a folder that has just been moved up would be above the workspace.
func TestAMovedFolderLeadsNothingOutside(t *testing.T) {
	w := newWorld(t)
	w.put("plain", "$/ws/p/q/file", "$/ws/r/file", "$/ws/outside/key")
	w.link("$/ws/p/q/up", "../../outside/key")
	defer w.keepSwapping("$/ws/p/q", "$/ws/r")()
	for read, missed := 0, 0; read < 500 || missed < 500; runtime.Gosched() {
		got, err := w.do(Request{Op: OpRead, Path: "$/ws/p/q/up"})
		switch {
		case err != nil:
			missed++
		case string(got.Data) == "plain":
			read++
		default:
			t.Fatalf("read %q", got.Data)
		}
	}
}
