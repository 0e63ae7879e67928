//go:build unix

package folder

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/testenv"
)

func TestTheRootMayBeAnythingAndBeReplaced(t *testing.T) {
	t.Parallel()
	eachWay(t, func(s *scene) {
		s.area.Dir = filepath.Join(s.dir, "up/ws")
		s.after("", "")
		s.after("", "")
		s.after("mkdir up; echo 1 > up/ws", "+up/ws")
		s.after("echo 2 > up/ws", "~up/ws")
		s.after("rm up/ws; many up/ws 1", "~up/ws +up/ws/1")
		s.after("chmod 700 up/ws", "~up/ws")
		s.after("mv up/ws old; mkdir -m 700 up/ws; echo > up/ws/2", "-up/ws/1 +up/ws/2")
		s.after("echo > old/3", "")
		s.after("mv up away", "-up/ws -up/ws/2")
		s.after("ln -s away up", "")
		s.after("rm up; mv away up", "+up/ws +up/ws/2")
		s.after("mv up away; mkdir up; ln -s ../old up/ws", "~up/ws -up/ws/2")
	})
}

func TestPipesAndLinksAreNotEntered(t *testing.T) {
	t.Parallel()
	eachWay(t, func(s *scene) {
		s.after("many ws/dir 1; many outside 2; mkfifo ws/pipe ws/.gitignore ws/.git", "")
		s.after("rm -r ws/dir; ln -s ../outside ws/dir; many ws/new 1", "~ws/dir -ws/dir/1 +ws/new +ws/new/1")
		s.after("echo more >> outside/1", "")
		s.after("rm ws/pipe ws/new/1; mkfifo ws/new/1", "~ws/new/1 -ws/pipe")
	})
}

func TestExceptionsAreNeverNamedOrKept(t *testing.T) {
	t.Parallel()
	eachWay(t, func(s *scene) {
		s.area.Except = []string{s.dir + "/ws/a/hidden", s.dir + "/ws/key", s.dir + "/elsewhere"}
		s.after("many ws/a/hidden 1; echo secret > ws/key; echo open > ws/keys", "")
		for name, want := range map[string]bool{"key": false, "keys": true} {
			dir, err := checkpoint.OpenDir(s.area.Dir)
			must(s.t, err)
			if s.store.Has(s.t.Context(), checkpoint.HashAt(dir, name).Content) != want {
				s.t.Errorf("whether %s is kept is not %t", name, want)
			}
			must(s.t, dir.Close())
		}
		s.after("many ws/a/hidden 2; echo >> ws/key; echo >> ws/keys", "~ws/keys")
		s.after("rm -r ws/a ws/key", "-ws/a")
	})
}

func TestKeysAreEqualForEqualAreas(t *testing.T) {
	key := func(except ...string) string { return Key(checkout.Area{Dir: "/a", Except: except}) }
	if key("/a/b", "/a/c") != key("/a/c", "/a/b", "/a/b") || key("/a/b") == key() || key("/a/b") == key("/a/c") {
		t.Error("the keys do not follow the areas")
	}
}

func TestARepositoryIsOneEntry(t *testing.T) {
	t.Parallel()
	eachWay(t, func(s *scene) {
		repositories := func(want ...string) {
			s.t.Helper()
			if got := s.Repositories(); !slices.EqualFunc(got, want, func(a, b string) bool { return s.short(a) == b }) {
				s.t.Errorf("the repositories are %v, want %v", got, want)
			}
		}
		s.after("many ws/.git 1", "")
		repositories("ws")
		s.after("many ws/.git 2; mkdir ws/sub; echo 'gitdir: ../x' > ws/sub/.git", "+ws/sub +ws/sub/.git")
		repositories("ws", "ws/sub")
		if deltas := s.after("rm -r ws/.git", "-ws/.git"); deltas[0].Before.Kind != checkpoint.Repository {
			s.t.Errorf("it was %+v", deltas[0].Before)
		}
		repositories("ws/sub")
	})
}

// The stamp is forged here, as most kernels' clocks are too fine for a test to meet the same one twice.
func TestAFileReadWithinATickIsReadAgain(t *testing.T) {
	t.Parallel()
	for age, want := range map[time.Duration]string{0: "~ws/a", time.Minute: ""} {
		s := newScene(t, "unwatched")
		s.after("echo 1 > ws/a", "")
		s.run("echo 2 > ws/a")
		now := s.store.Capture(t.Context(), s.dir+"/ws/a")
		entry := s.known.listings[top].find("a")
		entry.Stamp = now.Stamp
		entry.State = distrusted(entry.State, time.Unix(0, now.Stamp.Touched).Add(age))
		s.after("", want)
	}
}

func TestADeltaIsDatedNoEarlierThanItsChange(t *testing.T) {
	t.Parallel()
	eachWay(t, func(s *scene) {
		touched := func(path string) time.Time {
			return time.Unix(0, s.store.Capture(s.t.Context(), filepath.Join(s.dir, path)).Stamp.Touched)
		}
		s.after("many ws/a/b 1; many ws/c 1; many old 1; sleep 0.03", "")
		deltas := s.after("rm -r ws/a/b; sleep 0.02; echo >> ws/c/1; touch -t 200001010000 ws/c/1; sleep 0.02; mv old ws",
			"-ws/a/b -ws/a/b/1 ~ws/c/1 +ws/old +ws/old/1")
		for i, by := range []string{"ws/a", "ws/a", "ws/c/1", "ws/old", "ws/old"} {
			if !deltas[i].At.Equal(touched(by)) {
				s.t.Errorf("%s is dated %v, want the time of %s, %v", deltas[i].Path, deltas[i].At, by, touched(by))
			}
		}
	})
}

func TestWhatCannotBeReadIsNotRemoved(t *testing.T) {
	t.Parallel()
	if os.Geteuid() == 0 {
		again := testenv.AsUser(t, exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$"))
		if output, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	eachWay(t, func(s *scene) {
		s.after("many ws/a/b 2; many ws/shut 1; chmod 0 ws/shut", "")
		s.omits(checkpoint.Unreadable, "ws/shut")
		s.after("chmod 755 ws/shut", "~ws/shut")
		s.after("rm ws/a/b/1; chmod 400 ws/a; chmod 0 ws/shut/1", "~ws/a ~ws/shut/1")
		s.omits(checkpoint.Unreadable, "ws/a ws/shut/1")
		s.after("chmod 755 ws/a; chmod 644 ws/shut/1", "~ws/a -ws/a/b/1 ~ws/shut/1")
		s.omits(checkpoint.Unreadable, "")
		s.after("chmod 0 ws", "~ws")
		s.after("", "")
		s.after("chmod 755 ws; rm ws/a/b/2", "~ws -ws/a/b/2")
		must(s.t, os.Chmod(s.dir, 0))
		deltas := s.deltas(s.t)
		must(s.t, os.Chmod(s.dir, 0o755))
		if len(deltas) > 0 {
			s.t.Errorf("with the folder above shut: %v", deltas)
		}
		s.after("rm ws/shut/1", "-ws/shut/1")
	})
}

// countdown is cancelled once it has been asked that often.
type countdown struct {
	context.Context
	mu   sync.Mutex
	left int
}

func (c *countdown) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.left--
	if c.left < 0 {
		return context.Canceled
	}
	return nil
}

// interrupt cuts looks short, later each time, and gives the outcome of the first that ends.
func (s *scene) interrupt(each func()) []checkpoint.Delta {
	for left := 0; ; left++ {
		deltas, err := s.Look(&countdown{Context: context.Background(), left: left})
		if err == nil {
			return deltas
		}
		if !errors.Is(err, context.Canceled) || deltas != nil {
			s.t.Fatal(deltas, err)
		}
		each()
	}
}

func TestALookThatIsCutShortLosesNothing(t *testing.T) {
	t.Parallel()
	eachWay(t, func(s *scene) {
		s.after("many ws/a/b 2; many ws/c 1", "")
		s.run("mv ws/a ws/d; echo >> ws/c/1; many ws/node_modules/x 1")
		cuts := 0
		if deltas := s.interrupt(func() { cuts++ }); len(deltas) != 12 || cuts < 10 {
			s.t.Errorf("after %d cuts: %v", cuts, deltas)
		}
		must(s.t, s.store.Record(s.t.Context(), checkpoint.Entry{Listings: s.Unsaved()}))
		s.after("rm ws/d/b/1", "-ws/d/b/1")
	})
}

func TestAFirstLookThatIsCutShortKeepsItsWork(t *testing.T) {
	t.Parallel()
	s := newScene(t, "watched")
	s.run("many ws/a 6; sleep 0.06")
	s.open()
	var kept []int
	deltas := s.interrupt(func() {
		s.open()
		must(t, s.load(t.Context(), time.Now()))
		unread := func(e checkpoint.Named) bool { return !isKept(e.State) }
		kept = append(kept, len(slices.DeleteFunc(slices.Clone(s.known.listings["a"].entries()), unread)))
		s.run("echo >> ws/busy")
	})
	if len(deltas) > 0 || !slices.IsSorted(kept) || slices.Max(kept) < 6 {
		t.Errorf("deltas %v; files kept after each cut: %v", deltas, kept)
	}
	s.omits(checkpoint.NoRoom, "")
	s.after("rm ws/a/1", "-ws/a/1")
}

func TestAReaderComparesWithWhatIsStored(t *testing.T) {
	t.Parallel()
	s := newScene(t, "unwatched")
	writer, state := newStore(t)
	read := func() (*Folder, []checkpoint.Delta) {
		reader, err := checkpoint.OpenToRead(t.Context(), state)
		must(t, err)
		defer reader.Close()
		f := Open(reader, nil, s.area)
		deltas, err := f.Look(t.Context())
		must(t, err)
		return f, deltas
	}
	s.run("many ws 2")
	if f, deltas := read(); deltas != nil || f.Unsaved() != nil {
		t.Errorf("with nothing stored, it read %v", f.known.listings)
	}
	s.store = writer
	s.after("", "")
	s.run("touch ws/1; echo new > ws/2")
	if _, deltas := read(); len(deltas) != 1 || writer.Has(t.Context(), deltas[0].After.Content) {
		t.Errorf("got %v, want one delta whose content is not stored", deltas)
	}
	s.after("", "~ws/2")
}

func TestAnUntouchedFolderHasNothingToSave(t *testing.T) {
	t.Parallel()
	eachWay(t, func(s *scene) {
		s.after("many ws/a/b 2; many ws/.git 1; sleep 0.06", "")
		s.run("many ws/.git 2; cat ws/a/b/1")
		_, err := s.Look(s.t.Context())
		if unsaved := s.Unsaved(); err != nil || unsaved != nil {
			s.t.Error(unsaved, err)
		}
	})
}

func TestADirectoryIsListedAgainOnceItsStampChanges(t *testing.T) {
	t.Parallel()
	eachWay(t, func(s *scene) {
		s.after("many ws/a 2; many ws/b 1; sleep 0.06", "")
		if s.known.listings["a"].stamp() == (checkpoint.Stamp{}) && runtime.GOOS == "linux" {
			s.t.Error("it goes by no stamp")
		}
		s.after("echo >> ws/a/1; sleep 0.06", "~ws/a/1")
		s.Doubt()
		s.after("touch -r ws/a was; mv ws/a/2 ws/a/3; touch -r was ws/a; sleep 0.06", "-ws/a/2 +ws/a/3")
		s.after("mv ws/a c; mv ws/b ws/a; mv c ws/b; sleep 0.06", "~ws/a/1 -ws/a/3 ~ws/b/1 +ws/b/3")
		s.after("echo > ws/a/new", "+ws/a/new")
		s.Doubt()
		s.after("", "")
	})
}

func TestLooksAmidChangesAddUp(t *testing.T) {
	t.Parallel()
	eachWay(t, func(s *scene) {
		s.after("many ws/a/b 3; many outside 1", "")
		churn := exec.Command("sh", "-ec", `for i in $(seq 25); do
			cp -R ws/a ws/c; mv ws/a ws/d; ln -s ../outside ws/a; rm -r ws/d ws/a; mv ws/c ws/a; done; rm ws/a/b/1`)
		churn.Dir = s.dir
		ended := make(chan error, 1)
		go func() { ended <- churn.Run() }()
		first, last := map[string]checkpoint.State{}, map[string]checkpoint.State{}
		for more := true; more; {
			more = len(ended) == 0
			for _, delta := range s.deltas(s.t) {
				before, seen := last[delta.Path]
				if seen && !before.Same(delta.Before) || strings.HasSuffix(delta.Path, "ws/a/1") {
					s.t.Errorf("%+v follows %+v", delta, before)
				}
				if !seen {
					first[delta.Path] = delta.Before
				}
				last[delta.Path] = delta.After
			}
		}
		must(s.t, <-ended)
		for path, state := range last {
			if state.Same(first[path]) == (s.short(path) == "ws/a/b/1") {
				s.t.Errorf("%s went from %+v to %+v", path, first[path], state)
			}
		}
	})
}

func TestTouchedInFindsTheTimeOfAnyEntry(t *testing.T) {
	t.Parallel()
	s := newScene(t, "unwatched")
	s.run("many ws/a/b 1; many outside 1; ln -s ../outside ws/link; sleep 0.02; touch outside/1")
	since := s.store.Capture(t.Context(), s.dir+"/outside/1").Stamp.Touched
	later := func(at time.Time) bool { return at.UnixNano() >= since }
	if touched, sure := TouchedIn(t.Context(), s.area.Dir, later); touched || !sure {
		t.Errorf("before the change: %t, %t", touched, sure)
	}
	s.run("echo >> ws/a/b/1")
	if touched, sure := TouchedIn(t.Context(), s.area.Dir, later); !touched || !sure {
		t.Errorf("after it: %t, %t", touched, sure)
	}
	if touched, sure := TouchedIn(&countdown{Context: t.Context()}, s.area.Dir, later); touched || sure {
		t.Errorf("cut short: %t, %t", touched, sure)
	}
}
