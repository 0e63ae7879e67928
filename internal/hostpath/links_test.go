package hostpath

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestResolverFollowsLinksAsTheKernelDoes(t *testing.T) {
	root := Canon(t.TempDir())
	at := func(name string) string { return filepath.Join(root, name) }
	err := errors.Join(os.MkdirAll(at("real/deep"), 0o700), os.Symlink("real/deep", at("link")),
		os.Symlink("link/../gone", at("dangling")), os.Symlink("loop", at("loop")))
	if err != nil {
		t.Fatal(err)
	}
	var r Resolver
	got := r.Resolve(at("dangling/x"))
	if got.Path != at("real/gone/x") || got.Info != nil ||
		!slices.Equal(got.Symlinks, []string{at("dangling"), at("link")}) {
		t.Errorf("through a dangling link: %+v", got)
	}
	if got := r.Resolve(at("loop")); got.Path != at("loop") {
		t.Errorf("a loop: %+v", got)
	}
}

func TestWalkHardLinksFailsPastItsLimit(t *testing.T) {
	root := t.TempDir()
	at := func(name string) string { return filepath.Join(root, name) }
	if err := errors.Join(os.WriteFile(at("a"), nil, 0o600), os.WriteFile(at("b"), nil, 0o600),
		os.Link(at("a"), at("c"))); err != nil {
		t.Fatal(err)
	}
	var found []string
	err := WalkHardLinks(root, 4, func(path string, _ FileID) { found = append(found, path) })
	if err != nil || !slices.Equal(found, []string{at("a"), at("c")}) {
		t.Errorf("found %v, error %v", found, err)
	}
	if WalkHardLinks(root, 3, func(string, FileID) {}) == nil {
		t.Error("a walk that was cut short gave no error")
	}
}
