//go:build unix

package container

import (
	"path"
	"strings"
	"testing"
)

var binds = map[string]Mount{
	"/a//b/../c/:/d/":         {"/a/c", "/d", true},
	"/a:/b:z,ro":              {"/a", "/b", false},
	"/a:/b:ro,rw":             {"/a", "/b", true},
	`c:\a\..\b\:/d:ro`:        {`C:\b`, "/d", false},
	`C:/:/d`:                  {`C:\`, "/d", true},
	`\\?\C:\a:/d`:             {`C:\a`, "/d", true},
	`\\host\share\a:/d:ro`:    {`\\host\share\a`, "/d", false},
	`\\?\UNC\host\share\a:/d`: {`\\host\share\a`, "/d", true},
	// These are refused.
	"": {}, "/a": {}, `C:\a`: {}, "volume:/d": {}, ":/d": {}, "/a:": {}, "/a:d": {},
}

func TestParseBind(t *testing.T) {
	for spec, want := range binds {
		if got, err := ParseBind(spec); got != want || (err != nil) != (want == Mount{}) {
			t.Errorf("ParseBind(%q) = %v, %v; want %v", spec, got, err, want)
		}
	}
}

func FuzzParseBind(f *testing.F) {
	for spec := range binds {
		f.Add(spec)
	}
	f.Fuzz(func(t *testing.T, spec string) {
		mount, err := ParseBind(spec)
		if err != nil {
			return
		}
		if mount.Target != path.Clean(mount.Target) || !path.IsAbs(mount.Target) ||
			!mount.Writable && !strings.Contains(spec, "ro") {
			t.Errorf("ParseBind(%q) = %v", spec, mount)
		}
		if strings.Contains(mount.Source, ":") && (!hasDrive(mount.Source) || strings.Count(mount.Source, ":") > 1) {
			t.Errorf("ParseBind(%q) split at the wrong colon: %v", spec, mount)
		}
	})
}
