package input

import "testing"

func TestTheLongestMountCoversAPath(t *testing.T) {
	walls := Walls{Mounts: []Mount{
		{Path: "/a", Source: "/a"}, {Path: "/a/b", Source: "/a/b"}, {Path: "/tmp", Source: "/state/tmp"},
	}}
	for path, want := range map[string][2]string{
		"/a":     {"/a", "/a"},
		"/a/bc":  {"/a", "/a/bc"},
		"/a/b/c": {"/a/b", "/a/b/c"},
		"/tmp/x": {"/tmp", "/state/tmp/x"},
	} {
		mount, ok := walls.Covering(path)
		if !ok || mount.Path != want[0] || mount.OnHost(path) != want[1] {
			t.Errorf("%s is covered by %+v, want %v", path, mount, want)
		}
	}
	_, ok := walls.Covering("/ab")
	if ok {
		t.Error("/ab is covered")
	}
	mount, ok := Walls{Mounts: []Mount{{Path: "/", Source: "/"}}}.Covering("/ab")
	if !ok || mount.OnHost("/ab") != "/ab" {
		t.Errorf("under the root, /ab is covered by %+v", mount)
	}
}
