// Package version says which build of remit is running.
package version

import (
	"cmp"
	"regexp"
	"runtime/debug"
	"slices"
	"time"
)

const module = "github.com/remit/remit"

// Set by the linker in a release build; see .goreleaser.yaml.
var version, commit, date string

// Build names a build. What was not recorded in it is empty.
type Build struct {
	// Version is a tag or a pseudo-version, or "(devel)" if the build has neither.
	Version string `json:"version"`
	Commit  string `json:"commit"`
	// Date is the commit's time, in RFC 3339.
	Date string `json:"date"`
}

// Current returns the running build, also where remit is a library of another program.
func Current() Build {
	if version != "" {
		return Build{version, commit, date}
	}
	info, _ := debug.ReadBuildInfo()
	return recorded(cmp.Or(info, &debug.BuildInfo{}))
}

func recorded(info *debug.BuildInfo) Build {
	modules := append([]*debug.Module{&info.Main}, info.Deps...)
	i := slices.IndexFunc(modules, func(m *debug.Module) bool { return m.Path == module })
	build := Build{Version: "(devel)"}
	if i < 0 {
		return build
	}
	build.Version = cmp.Or(cmp.Or(modules[i].Replace, modules[i]).Version, build.Version)

	// go install records no commit, but a pseudo-version holds one.
	if match := regexp.MustCompile(`[-.](\d{14})-([0-9a-f]{12})(\+|$)`).FindStringSubmatch(build.Version); match != nil {
		if at, err := time.Parse("20060102150405", match[1]); err == nil {
			build.Commit, build.Date = match[2], at.Format(time.RFC3339)
		}
	}
	if info.Main.Path != module {
		return build // the settings are those of the other program's repository
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			build.Commit = setting.Value
		case "vcs.time":
			build.Date = setting.Value
		}
	}
	return build
}
