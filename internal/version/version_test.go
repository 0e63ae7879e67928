package version

import (
	"runtime/debug"
	"testing"
)

func TestRecorded(t *testing.T) {
	const hash, at = "0123456789abcdef0123456789abcdef01234567", "2026-10-01T08:00:00Z"
	checkout := []debug.BuildSetting{{Key: "vcs.revision", Value: hash}, {Key: "vcs.time", Value: at}}
	remit := func(version string) debug.Module { return debug.Module{Path: module, Version: version} }
	importing := func(dependency debug.Module) debug.BuildInfo {
		return debug.BuildInfo{
			Main:     debug.Module{Path: "example.com/other", Version: "v9.0.0"},
			Deps:     []*debug.Module{&dependency},
			Settings: checkout,
		}
	}
	for name, c := range map[string]struct {
		info debug.BuildInfo
		want Build
	}{
		"nothing recorded":  {debug.BuildInfo{}, Build{Version: "(devel)"}},
		"built without Git": {debug.BuildInfo{Main: remit("(devel)")}, Build{Version: "(devel)"}},
		"built at a tag":    {debug.BuildInfo{Main: remit("v1.2.0"), Settings: checkout}, Build{"v1.2.0", hash, at}},
		"built with changes": {
			debug.BuildInfo{Main: remit("v1.2.0+dirty"), Settings: checkout}, Build{"v1.2.0+dirty", hash, at},
		},
		"installed by tag": {debug.BuildInfo{Main: remit("v1.2.0-rc.1")}, Build{Version: "v1.2.0-rc.1"}},
		"installed by commit": {
			debug.BuildInfo{Main: remit("v1.2.1-0.20261001080000-0123456789ab")},
			Build{"v1.2.1-0.20261001080000-0123456789ab", "0123456789ab", at},
		},
		"a library": {importing(remit("v1.2.0")), Build{Version: "v1.2.0"}},
		"a library replaced by a folder": {
			importing(debug.Module{Path: module, Version: "v1.2.0", Replace: &debug.Module{Path: "../remit"}}),
			Build{Version: "(devel)"},
		},
	} {
		if got := recorded(&c.info); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
