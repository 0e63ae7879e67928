package facts

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/release"
)

func normalize(catalog release.ToolCatalog, entries []string) []string {
	var names []string
	for _, entry := range entries {
		if name := strings.ToLower(strings.TrimSpace(entry)); name != "" {
			names = append(names, cmp.Or(catalog.Aliases[name], name))
		}
	}
	return names
}

func expand(catalog release.ToolCatalog, entries []string) []string {
	var names []string
	for _, name := range normalize(catalog, entries) {
		names = append(names, firstSet(catalog.Groups[name], []string{name})...)
	}
	return union(names, nil)
}

// covers reports whether some entry names the tool. OpenClaw needs that already to build the
// sandbox layer's lists; whether a tool passes a layer is for the policy to say.
func covers(entries []string, name string) bool {
	return slices.ContainsFunc(entries, func(entry string) bool {
		if !strings.Contains(entry, "*") {
			return entry == name
		}
		matched, _ := regexp.MatchString("^"+strings.ReplaceAll(regexp.QuoteMeta(entry), `\*`, ".*")+"$", name)
		return matched
	})
}

// union keeps the first of each entry, in order.
func union(a, b []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(a, b), func(entry string) bool {
		repeated := seen[entry]
		seen[entry] = true
		return repeated
	})
}

// firstSet prefers a list that is written, even an empty one.
func firstSet(list, fallback []string) []string {
	if list != nil {
		return list
	}
	return fallback
}
