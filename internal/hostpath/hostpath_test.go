//go:build unix

package hostpath

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func linkedTree(t *testing.T) string {
	root := testenv.Root(t)
	if err := os.MkdirAll(root+"/real/deep", 0o755); err != nil {
		t.Fatal(err)
	}
	for name, to := range map[string]string{
		"link": "real/deep", "dangling": "gone", "loop": "loop", "real/deep/.ssh": "../keys", "real/keys": ".",
	} {
		if err := os.Symlink(to, root+"/"+name); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestCanon(t *testing.T) {
	root := linkedTree(t)
	long := strings.Repeat("/a", 200_000)
	for path, want := range map[string]string{
		"/real//./deep/":  "/real/deep",
		"/link":           "/real/deep",
		"/link/not/there": "/real/deep/not/there",
		"/link/../other":  "/other",
		"/dangling/a":     "/dangling/a",
		"/loop/a":         "/loop/a",
		"/link/\x00":      "/real/deep/\x00",
		"/link" + long:    "/real/deep" + long,
	} {
		if got := Canon(root + path); got != root+want {
			t.Errorf("Canon(%.40q) = %.80q, want %.40q", path, got, want)
		}
		if got := new(Resolver).Canon(root + path); got != root+want {
			t.Errorf("a resolver gives %.80q for %.40q, want %.40q", got, path, want)
		}
	}
}

func TestContains(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"/a", "/a"}: true, {"/a", "/a/b"}: true, {"/", "/a"}: true, {"/a", "/a/..b"}: true,
		{"/a", "/ab"}: false, {"/a/b", "/a"}: false, {"/a", "/A"}: false, {"", "/a"}: false, {"", ""}: false,
	} {
		if got := Contains(pair[0], pair[1]); got != want {
			t.Errorf("Contains(%q, %q) = %v", pair[0], pair[1], got)
		}
	}
}

func TestBlockedHasEverySpelling(t *testing.T) {
	root := linkedTree(t)
	blocked := Blocked(root+"/link", "")
	for _, want := range []string{"/etc", root + "/link/.ssh", root + "/real/deep/.ssh", root + "/real"} {
		if !slices.Contains(blocked, want) {
			t.Errorf("%s is not in %q", want, blocked)
		}
	}
	if slices.Contains(blocked, ".ssh") {
		t.Error("an empty home was used")
	}
}
