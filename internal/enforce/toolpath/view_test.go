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
	view := View{Folder: root + "/ws", Mounts: []Mount{
		{Host: root + "/ws", Inside: "/workspace"}, {Host: root + "/data", Inside: "/data"},
		{Host: root + "/own", Inside: "/scratch", Apart: true},
	}}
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
		places, err := view.Places(name)
		isConfig := func(place Place) bool { return place.Path == root+"/ws/.git/config" }
		if err != nil || slices.ContainsFunc(places, isConfig) != leads {
			t.Errorf("%s gives %v (%v), want Git's config among them: %v", name, places, err, leads)
		}
	}
	for name, want := range map[string]Place{
		"/workspace/src/a.go": {root + "/ws/src/a.go", true},
		root + "/data/a":      {root + "/data/a", true},
		"/tmp/a":              {"/tmp/a", false},
		"/scratch/a":          {root + "/own/a", false},
	} {
		if places, _ := view.Places(name); !slices.Equal(places, []Place{want}) {
			t.Errorf("%s gives %v, want %v", name, places, want)
		}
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
