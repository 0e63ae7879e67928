//go:build unix

package folder

import (
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/checkpoint"
)

func TestPastTheLimitOfEntriesTheDeepestFoldersAreLeftOut(t *testing.T) {
	t.Parallel()
	eachWay(t, func(s *scene) {
		s.limits.area.entries = 32
		s.after("many ws/a/deep 10; many ws/b 27", "")
		s.omits(checkpoint.TooMany, "ws/a/deep")
		s.after("rm ws/a/deep/1", "")
		s.after("many ws/new 1; echo > ws/b/x", "+ws/b/x +ws/new +ws/new/1")
		s.omits(checkpoint.TooMany, "ws/a/deep")

		// One that is covered keeps what it had, and takes up the rest in silence once it fits.
		s.after("rm ws/new/1; many ws/new/sub 1; for i in 2 3 4 5 6; do echo > ws/new/$i; done", "-ws/new/1")
		s.omits(checkpoint.TooMany, "ws/a/deep ws/new")
		s.after("rm ws/new/[3-6]", "")
		s.omits(checkpoint.TooMany, "ws/a/deep ws/new/sub")
		s.after("rm ws/new/2", "-ws/new/2")
	})
}

func TestFoldersPastTheLimitOfDepthAreLeftOut(t *testing.T) {
	t.Parallel()
	s := newScene(t, "watched")
	last := "ws" + strings.Repeat("/d", maxDepth)
	s.after("many "+last+"/d 1", "")
	s.omits(checkpoint.TooMany, last+"/d")
	s.after("echo > "+last+"/a; rm "+last+"/d/1", "+"+last+"/a")
}

func TestPastTheLimitOfBytesSmallAndShallowFilesAreKept(t *testing.T) {
	t.Parallel()
	eachWay(t, func(s *scene) {
		s.limits.area.small, s.limits.area.large = 80<<10, 1100<<10
		s.after("cd ws; mkdir -p a/b; big a/b/c 30; big d 30; big e 49; big f 79; big p 1030; big q 1025", "")
		s.omits(checkpoint.TooMany, "ws/a/b/c ws/f ws/p")
		s.after("touch ws/d ws/q", "")
		s.after("big ws/e 50; big ws/new 8", "~ws/e +ws/new")
		s.omits(checkpoint.TooMany, "ws/a/b/c ws/f ws/p")
	})
}

func TestAFileWithNoRoomIsTriedAgain(t *testing.T) {
	t.Parallel()
	eachWay(t, func(s *scene) {
		tight := checkpoint.DefaultLimits
		tight.Total = 400 << 10
		s.store.SetLimits(tight)
		s.after("big ws/a 250; big ws/b 251; echo 1 > ws/c", "")
		s.omits(checkpoint.NoRoom, "ws/a ws/b")
		s.store.SetLimits(checkpoint.DefaultLimits)
		if s.reviewAt.IsZero() {
			s.t.Fatal("no second try is planned")
		}
		s.reviewAt = time.Now()
		s.after("", "")
		s.omits(checkpoint.NoRoom, "")
	})
}
