package openclaw

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// unknownKeys refuses the keys, at or below n, that would keep the release from starting.
// The path is in the form of [Release.ConfigKeys].
func (v *validator) unknownKeys(n *node, path string) {
	for _, item := range n.items() {
		if path == "agents.list" && v.release.KeyedRoster {
			v.unknownKeys(item, "agents.entries.*") // the loader moves it there
		} else if is[*object](item) {
			v.unknownKeys(item, path+".[]")
		}
	}
	known, closed := v.release.ConfigKeys[path]
	for _, name := range n.keys() {
		child, step := n.get(name), "*"
		if closed {
			step = name
		}
		if closed && !hasWord(known, name) && !v.tolerates(path, name) {
			v.require(false, child, "is not a setting of OpenClaw %s%s", v.release.Version, didYouMean(name, known))
		} else if is[*object](child) || is[[]*node](child) {
			v.unknownKeys(child, strings.TrimPrefix(path+"."+step, "."))
		}
	}
}

// tolerates reports whether a key that the schema lacks is no fault, or one that rosterRules words better.
func (v *validator) tolerates(path, name string) bool {
	// An unknown release may have more keys, but a slip in a container's settings must not pass for one.
	slip := strings.HasSuffix(path, ".sandbox.docker") && didYouMean(name, v.release.ConfigKeys[path]) != ""
	return v.release.StandIn && !slip || hasWord(v.release.RetiredKeys[path], name) ||
		path == "agents" && (name == "list" || name == "entries") || path == "agents.entries.*" && name == "id"
}

func hasWord(words, word string) bool {
	for other := range strings.SplitSeq(words, " ") {
		if other == word {
			return word != ""
		}
	}
	return false
}

// didYouMean names the key of which name may be a misspelling, if there is one.
func didYouMean(name, known string) string {
	keys := strings.Fields(known)
	i := slices.IndexFunc(keys, func(key string) bool {
		slips := min(len(key)/2, 2)
		swapped := len(name) == len(key) && slices.Equal(slices.Sorted(slices.Values([]byte(name))), slices.Sorted(slices.Values([]byte(key))))
		return swapped || len(name) <= len(key)+slips && levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(key)) <= slips
	})
	if i < 0 {
		return ""
	}
	return " (did you mean " + keys[i] + "?)"
}
