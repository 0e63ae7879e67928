package toolpath

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestLinksAreFollowedAsTheSandboxSeesThem(t *testing.T) {
	root := filepath.ToSlash(testenv.Root(t))
	view := View{Folder: root + "/ws", Mounts: []Mount{{root + "/ws", "/workspace"}, {root + "/data", "/data"}}}
	must(t, os.MkdirAll(root+"/ws/.git/hooks", 0o700))
	must(t, os.Mkdir(root+"/data", 0o700))
	for link, target := range map[string]string{
		"ws/first": "/workspace/second", "ws/second": "/data/third", "data/third": "../workspace/.git", "ws/loop": "loop",
		"ws/byhost": root + "/ws/.git",
	} {
		must(t, os.Symlink(target, root+"/"+link))
	}
	for name, leads := range map[string]bool{
		"first/config": true, "/workspace/first/config": true, root + "/ws/first/config": true, "../data/third/config": true,
		"byhost/config": true, "config": false, "/data/config": false, "loop/config": false,
	} {
		paths, err := view.HostPaths([]string{name})
		if err != nil || slices.Contains(paths, root+"/ws/.git/config") != leads {
			t.Errorf("%s gives %q (%v), want Git's config among them: %v", name, paths, err, leads)
		}
	}
	if paths, _ := view.HostPaths([]string{"/workspace/src/a.go"}); !slices.Equal(paths, []string{root + "/ws/src/a.go"}) {
		t.Errorf("a plain name gives %q", paths)
	}
}

func FuzzReadings(f *testing.F) {
	f.Add("@file://host/a/%2e%2e/b.docodex</arg_value>>")
	f.Fuzz(func(t *testing.T, name string) {
		all, err := readings(name)
		for _, reading := range all {
			for _, repair := range repairs {
				if !slices.Contains(all, repair(reading)) {
					t.Fatalf("%q lacks a repair of %q", all, reading)
				}
			}
		}
		if err == nil && all[0] != name {
			t.Fatalf("%q lacks the name itself", all)
		}
	})
}
