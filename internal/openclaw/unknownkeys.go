package openclaw

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/remit/remit/internal/openclaw/release"
)

// strayKey is a key that the schema of its object lacks.
type strayKey struct {
	*node
	retired bool   // a Gateway moves or drops it as it starts
	hint    string // from didYouMean
}

func (s strayKey) refusal(version string) *ConfigError {
	return s.fault("is not a setting of OpenClaw %s%s", version, s.hint)
}

// unknownKeys refuses the keys that would keep the release from starting. It leaves out the settings of
// channels and plugins, since the plugin that is installed may be another than the one that was recorded.
func (v *validator) unknownKeys(doc *node) {
	strays := strayKeys(doc, release.ConfigKeys(v.release.Version))
	strays = slices.DeleteFunc(strays, func(s strayKey) bool {
		// An unknown release may have more keys, but a slip in a container's settings must not pass for one.
		slip := s.hint != "" && strings.HasSuffix(s.parent.key().String(), ".sandbox.docker")
		return s.retired || v.release.StandIn && !slip
	})
	for _, version := range v.release.Alike {
		if len(strays) == 0 {
			break
		}
		refused := map[*node]bool{}
		for _, s := range strayKeys(doc, release.ConfigKeys(version)) {
			refused[s.node] = !s.retired
		}
		strays = slices.DeleteFunc(strays, func(s strayKey) bool { return !refused[s.node] })
	}
	for _, s := range strays {
		v.faults = append(v.faults, s.refusal(v.release.Version))
	}
}

// strayKeys lists them in the order written. It leaves the form of the roster to rosterRules.
func strayKeys(doc *node, keys release.Keys) (strays []strayKey) {
	agents := doc.get("agents")
	var visit func(*node, release.Place)
	visit = func(n *node, place release.Place) {
		for _, item := range n.items() {
			visit(item, place.Item())
		}
		for _, name := range n.keys() {
			child, known := n.get(name), slices.Contains(place.Known, name)
			switch {
			case n == agents && name == "list" && !known:
				for _, item := range child.items() {
					visit(item, place.Field("entries").Field("")) // the loader moves it there
				}
			case n == agents && name == "entries" && !known, name == "id" && isRosterEntry(n, agents):
			case place.Closed && !known:
				strays = append(strays, strayKey{child, slices.Contains(place.Retired, name), didYouMean(name, place.Known)})
			case is[*object](child) || is[[]*node](child):
				visit(child, place.Field(name))
			}
		}
	}
	visit(doc, keys.Top())
	return strays
}

func isRosterEntry(n, agents *node) bool {
	return n.parent != nil && (n.parent == agents.get("entries") || n.parent == agents.get("list"))
}

// didYouMean names the key of which name may be a misspelling, if there is one.
func didYouMean(name string, keys []string) string {
	i := slices.IndexFunc(keys, func(key string) bool {
		slips := min((len(key)+1)/3, 2)
		swapped := len(name) == len(key) &&
			slices.Equal(slices.Sorted(slices.Values([]byte(name))), slices.Sorted(slices.Values([]byte(key))))
		return swapped ||
			len(name) <= len(key)+slips && levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(key)) <= slips
	})
	if i < 0 {
		return ""
	}
	return " (did you mean " + keys[i] + "?)"
}
