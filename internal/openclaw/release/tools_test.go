package release

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func byName(r Release) map[string]Tool {
	tools := map[string]Tool{}
	for _, tool := range r.ToolTable() {
		tools[tool.Name] = tool
	}
	return tools
}

func TestTheTableHasEveryToolOfEveryRelease(t *testing.T) {
	t.Parallel()
	for _, version := range Versions() {
		known := Known(version)
		table, catalog := byName(known), known.Tools
		if len(catalog.Core) == 0 || len(catalog.Bundled) == 0 {
			t.Errorf("the tools of OpenClaw %s are not recorded", version)
		}
		lists := slices.Concat(slices.Collect(maps.Values(catalog.Bundled)), slices.Collect(maps.Values(catalog.Groups)))
		for _, name := range slices.Concat(append(lists, catalog.Core, catalog.Workboard)...) {
			if _, listed := table[name]; !listed {
				t.Errorf("tools.json lacks %s, which OpenClaw %s has", name, version)
			}
		}
		var recording struct{ OptionalTools []string }
		testenv.Recording(t, version, &recording)
		for _, name := range recording.OptionalTools {
			if !table[name].Optional {
				t.Errorf("%s is optional in OpenClaw %s, and not in tools.json", name, version)
			}
		}
	}
}

func TestEveryEntryOfTheTableIsSound(t *testing.T) {
	t.Parallel()
	table, model := byName(Newest()), modelText(t)
	if len(table) != len(toolEntries()) {
		t.Error("a tool has two entries")
	}
	for _, entry := range toolEntries() {
		oneOf := func(value string, values ...string) {
			if !slices.Contains(values, value) {
				t.Errorf("%s has %q, which is not one of %q", entry.Name, value, values)
			}
		}
		for _, reach := range append(slices.Collect(maps.Values(entry.Releases)), toolReach{entry.Class, entry.Roots}) {
			if !strings.Contains(model, strconv.Quote(reach.Class)) {
				t.Errorf("%s has the class %q, which the model of access never names", entry.Name, reach.Class)
			}
			oneOf(reach.Roots, "none", "files", "media", "memory", "host")
		}
		for version := range entry.Releases {
			oneOf(version, Versions()...)
		}
		for _, path := range entry.Paths {
			oneOf(path.Form, "path", "media", "guess", "patch", "text")
		}
		for _, exit := range entry.Exits {
			if !strings.Contains(model, "\t"+strconv.Quote(exit.Kind)+`: "`) {
				t.Errorf("%s has an exit of the kind %q, for which the model has no words", entry.Name, exit.Kind)
			}
			// The policy would take a pattern that does not compile for one that never matches.
			if _, err := regexp.Compile(exit.Only + "|" + exit.Unless); err != nil || exit.Only != "" && exit.Unless != "" {
				t.Errorf("%s has the exit %+v: %v", entry.Name, exit, err)
			}
		}
		for _, target := range entry.Targets {
			oneOf(target.Kind, "card", "session", "label", "agent", "job", "job session", "folder", "project")
		}
		if _, listed := table[entry.RestsOn]; !listed && entry.RestsOn != "" {
			t.Errorf("%s rests on %s, which the table lacks", entry.Name, entry.RestsOn)
		}
		if plugin := table[entry.Name].Plugin; plugin != entry.Plugin {
			t.Errorf("the newest release has %s from the plugin %q, and not %q", entry.Name, plugin, entry.Plugin)
		}
		if (entry.Roots == "files" || entry.Roots == "media") && len(entry.Paths) == 0 {
			t.Errorf("%s opens files, and no parameter names them", entry.Name)
		}
		if entry.Class == "write" && !slices.ContainsFunc(entry.Paths, func(path ToolPath) bool { return path.Writes }) {
			t.Errorf("%s writes, and no parameter says where", entry.Name)
		}
	}
}

func TestAToolIsAsItsReleaseHasIt(t *testing.T) {
	t.Parallel()
	standIn, alike := Known("2026.9.6"), Known("2026.9.6")
	standIn.StandIn, alike.Alike = true, []string{"2026.9.5"}
	for _, c := range []struct {
		release             Release
		name, class, plugin string
		absent              bool
	}{
		{Known("2026.9.6"), "gateway", "none", "", false},
		{Known("2026.7.2-beta.2"), "gateway", "none", "", false},
		{Known("2026.7.1"), "gateway", "host", "", false},
		{Known("2026.7.34"), "gateway", "host", "", false},
		{Known("2026.9.6"), "show_widget", "none", "", false},
		{Known("2026.7.2-beta.2"), "show_widget", "none", "canvas", false},
		{Known("2026.9.6"), "image", "read", "", true},
		{Known("2026.7.2-beta.2"), "image", "read", "", false},
		{standIn, "image", "read", "", false},
		{alike, "image", "read", "", false},
		{Known("2026.7.2-beta.2"), "intent", "none", "memory-core", true},
		{Known("2026.7.2-beta.2"), "crabbox", "host", "crabbox", false},
		{Known("2026.9.6"), "multi_edit", "write", "", false},
	} {
		if got := byName(c.release)[c.name]; got.Class != c.class || got.Plugin != c.plugin || got.Absent != c.absent {
			t.Errorf("OpenClaw %s has %+v", c.release.Version, got)
		}
	}
}

func modelText(t *testing.T) (text string) {
	files, _ := filepath.Glob("../../../policy/rego/remit/access/*.rego")
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(file, "_test.rego") {
			text += string(content)
		}
	}
	return text
}
