//go:build unix

package folder

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/randomtree"
)

func must(t randomtree.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) (*checkpoint.Store, statedir.State) {
	state := statedir.State{Dir: testenv.Root(t)}
	store, err := checkpoint.Open(t.Context(), state)
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return store, state
}

// observer looks at an area in one of the three ways, which must all agree.
type observer struct {
	store   *checkpoint.Store
	watcher *Watcher
	reopens bool
	area    checkout.Area
	limits  limits
	*Folder
}

var ways = []string{"watched", "unwatched", "reopened"}

func newObserver(t *testing.T, way string) *observer {
	o := &observer{reopens: way == "reopened", limits: standardLimits}
	o.store, _ = newStore(t)
	if way == "watched" {
		o.watcher = NewWatcher()
		t.Cleanup(o.watcher.Close)
	}
	return o
}

func (o *observer) open() {
	if o.Folder != nil {
		o.Close()
	}
	o.Folder = Open(o.store, o.watcher, o.area)
	o.Folder.limits = o.limits
}

func (o *observer) deltas(t randomtree.T) []checkpoint.Delta {
	t.Helper()
	if o.Folder == nil || o.reopens {
		o.open()
	}
	deltas, err := o.Look(context.Background())
	must(t, err)
	must(t, o.store.Record(context.Background(), checkpoint.Entry{Listings: o.Unsaved()}))
	return deltas
}

// scene has an area at ws, in a folder in which scripts run.
type scene struct {
	t   *testing.T
	dir string
	*observer
}

func newScene(t *testing.T, way string) *scene {
	s := &scene{t: t, dir: testenv.Root(t), observer: newObserver(t, way)}
	s.area.Dir = filepath.Join(s.dir, "ws")
	s.run("mkdir ws")
	return s
}

func eachWay(t *testing.T, test func(s *scene)) {
	for _, way := range ways {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			test(newScene(t, way))
		})
	}
}

// run gives a script `many DIR N`, which makes that many files, and `big FILE KiB`.
func (s *scene) run(script string) {
	s.t.Helper()
	const helpers = `umask 022
		many() { mkdir -p "$1"; for i in $(seq "$2"); do echo "$1 $i" > "$1/$i"; done; }
		big() { head -c $(($2 * 1024)) /dev/urandom > "$1"; }
	`
	cmd := exec.Command("sh", "-ec", helpers+script)
	cmd.Dir = s.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "GIT_CONFIG_NOSYSTEM=1"}
	if output, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func (s *scene) short(path string) string { return strings.TrimPrefix(path, s.dir+"/") }

// after runs a script and checks the next look. Each path comes after + if it came, - if it went, and else ~.
func (s *scene) after(script, want string) []checkpoint.Delta {
	s.t.Helper()
	s.run(script)
	deltas := s.deltas(s.t)
	var got []string
	for _, delta := range deltas {
		sign := "~"
		if delta.Before.Kind == checkpoint.Absent {
			sign = "+"
		} else if delta.After.Kind == checkpoint.Absent {
			sign = "-"
		}
		got = append(got, sign+s.short(delta.Path))
	}
	if !slices.Equal(got, strings.Fields(want)) {
		s.t.Fatalf("after %q:\n got %s\nwant %s", script, strings.Join(got, " "), want)
	}
	return deltas
}

func (s *scene) omits(gap checkpoint.Gap, want string) {
	s.t.Helper()
	var got []string
	for _, omitted := range s.Omitted() {
		if omitted.Gap == gap {
			got = append(got, s.short(omitted.Path))
		}
	}
	if !slices.Equal(got, strings.Fields(want)) {
		s.t.Fatalf("omitted with gap %d:\n got %s\nwant %s", gap, strings.Join(got, " "), want)
	}
}
