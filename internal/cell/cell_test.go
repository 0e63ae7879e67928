//go:build linux

package cell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/lenient"
)

func TestEachSessionHasPrivateFolders(t *testing.T) {
	s := newSite(t, "")
	seen := map[string]bool{}
	for _, who := range [][2]string{
		{"a", "main"}, {"a", "other"}, {"b", "main"}, {"b", "agent:a:main"}, {"a", "../../x"},
	} {
		own := s.open(who[0], who[1]).Folders(s.root, nil)
		for _, folder := range []string{own.Tmp, own.Home} {
			info, err := os.Stat(folder)
			must(t, err)
			inState := strings.HasPrefix(folder, s.path("home/.openclaw/remit/sandboxes/"+who[0]))
			if seen[folder] || info.Mode().Perm() != 0o700 || !inState {
				t.Errorf("%v has %s, with mode %s", who, folder, info.Mode())
			}
			seen[folder] = true
		}
	}
	if again := s.open("A", "agent:a:Main").Folders(s.root, nil); !seen[again.Tmp] {
		t.Errorf("another spelling of a session has %s", again.Tmp)
	}
}

func TestIdleSessionsAreSwept(t *testing.T) {
	s := newSite(t, "")
	idle, returned, sweeper := s.open("a", "idle"), s.open("a", "returned"), s.open("b", "main")
	long := time.Now().Add(-maxIdle - time.Hour)
	for _, c := range []*Cell{idle, returned} {
		must(t, os.Symlink(s.path("ws"), filepath.Join(c.home, "link")))
		must(t, os.Chtimes(c.dir, long, long))
	}
	returned.Folders(s.root, nil)
	sweeper.sweep()
	want := []string{sweptFile, filepath.Base(returned.dir), filepath.Base(sweeper.dir)}
	if left := lenient.NamesIn(filepath.Dir(idle.dir)); !slices.Equal(left, want) {
		t.Errorf("the sweep left %v, want %v", left, want)
	}
	for _, kept := range []string{s.path("ws/a/readme"), idle.Folders(s.root, nil).Tmp} {
		if _, err := os.Stat(kept); err != nil {
			t.Error(err)
		}
	}
}

func TestRemoveTakesOnlyItsOwnSession(t *testing.T) {
	s := newSite(t, "")
	gone, kept := s.open("a", "one"), s.open("a", "two")
	must(t, gone.Remove())
	must(t, gone.Remove())
	gone.Folders(s.root, nil)
	if left := lenient.NamesIn(filepath.Dir(kept.dir)); !slices.Equal(left, []string{filepath.Base(kept.dir)}) {
		t.Errorf("there are %v", left)
	}
}

func TestALinkInASessionsFolderProtectsNothing(t *testing.T) {
	s := newSite(t, `{agents: {a: {write: ["$ROOT/data"]}}}`)
	s.write("data/inner/file", "")
	c := s.open("a", "main")
	access := func() string { return reach{s.walls(c)}.over(s.path("data/inner")).Access }
	must(t, os.Symlink(s.path("data/inner"), filepath.Join(c.tmp, "link")))
	if access() != input.MountWrite {
		t.Errorf("a link in /tmp has made its target %s", access())
	}
	must(t, os.Symlink(s.path("data/inner"), s.path("home/.openclaw/remit/link")))
	if access() != input.MountHidden {
		t.Errorf("the target of a link among remit's own files is %s", access())
	}
}

func TestAKeptAnswerServesOnlyTheSameFacts(t *testing.T) {
	s := newSite(t, `{agents: {a: {}}}`)
	c := s.open("a", "main")
	path := filepath.Join(c.dir, "walls.json")
	s.walls(c)
	var kept keptAnswer
	must(t, keptFormat.Read(path, &kept))
	kept.Walls.Problem = "from the disk"
	must(t, keptFormat.Write(path, &kept))
	if s.walls(c).Problem != "from the disk" {
		t.Error("the same facts were asked about again")
	}
	s.grant(`{agents: {a: {network: true}}}`)
	if walls := s.walls(c); walls.Problem != "" || !walls.Network {
		t.Errorf("other facts gave %+v", walls)
	}
	must(t, os.WriteFile(path, []byte("{"), 0o600))
	if !s.walls(c).Network {
		t.Error("a damaged answer was used")
	}
}
