package release

import (
	"maps"
	"slices"
	"testing"
)

func TestTheTableHasEveryToolOfEveryRelease(t *testing.T) {
	for _, version := range Versions() {
		catalog := Known(version).Tools
		for _, name := range slices.Concat(append(slices.Collect(maps.Values(catalog.Groups)), catalog.Workboard)...) {
			if !slices.ContainsFunc(AllTools(), func(tool Tool) bool { return tool.Name == name }) {
				t.Errorf("tools.json lacks %s, which OpenClaw %s has", name, version)
			}
		}
	}
}
