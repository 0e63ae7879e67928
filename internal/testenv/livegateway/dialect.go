package livegateway

import (
	"maps"
	"slices"
	"strings"
)

// dialect is how the config of some older releases differs from the newest one's.
type dialect struct {
	prefix       string   // of their versions
	unknownKeys  []string // which keep them from starting
	listedRoster bool     // agents.list in place of agents.entries
}

// The first that fits is meant.
var dialects = []dialect{
	{"2026.7.2-beta.7", []string{"telemetry", "agents.ownership"}, false},
	{"2026.7.", []string{"telemetry", "models.catalogRefresh", "agents.ownership"}, true},
}

func dialectOf(release string) dialect {
	for _, d := range dialects {
		if strings.HasPrefix(release, d.prefix) {
			return d
		}
	}
	return dialect{}
}

func (d dialect) translate(config Object) {
	for _, key := range d.unknownKeys {
		set(config, key, nil)
	}
	agents, _ := config["agents"].(Object)
	entries, keyed := agents["entries"].(Object)
	if !keyed || !d.listedRoster {
		return
	}
	var list []any
	for _, id := range slices.Sorted(maps.Keys(entries)) {
		entry := entries[id].(Object)
		entry["id"] = id
		list = append(list, entry)
	}
	agents["list"] = list
	delete(agents, "entries")
}

// keyRoster turns agents.list back into agents.entries.
func keyRoster(config Object) {
	agents, _ := config["agents"].(Object)
	list, _ := agents["list"].([]any)
	for _, item := range list {
		entry := item.(Object)
		set(agents, "entries."+entry["id"].(string), entry)
		delete(entry, "id")
	}
	delete(agents, "list")
}
