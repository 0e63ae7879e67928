package configschema

import (
	"slices"
	"strings"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/release"
)

// strayKey is a key that the schema of its object lacks.
type strayKey struct {
	*configdoc.Node
	retired bool   // a Gateway moves or drops it as it starts
	hint    string // from [lenient.DidYouMean]
}

func (s strayKey) refusal(version string) *configdoc.Error {
	return s.Fault("is not a setting of OpenClaw %s%s", version, s.hint)
}

// unknownKeys refuses the keys that would keep the release from starting. It leaves out the settings of
// channels and plugins, since the plugin that is installed may be another than the one that was recorded.
func (v *validator) unknownKeys(doc *configdoc.Node) {
	strays := strayKeys(doc, release.ConfigKeys(v.release.Version))
	strays = slices.DeleteFunc(strays, func(s strayKey) bool {
		// An unknown release may have more keys, but a slip in a container's settings must not pass for one.
		slip := s.hint != "" && strings.HasSuffix(s.Parent().Key().String(), ".sandbox.docker")
		return s.retired || v.release.StandIn && !slip
	})
	for _, version := range v.release.Alike {
		if len(strays) == 0 {
			break
		}
		refused := map[*configdoc.Node]bool{}
		for _, s := range strayKeys(doc, release.ConfigKeys(version)) {
			refused[s.Node] = !s.retired
		}
		strays = slices.DeleteFunc(strays, func(s strayKey) bool { return !refused[s.Node] })
	}
	for _, s := range strays {
		v.faults = append(v.faults, s.refusal(v.release.Version))
	}
}

// strayKeys lists them in the order written. It leaves the form of the roster to rosterRules.
func strayKeys(doc *configdoc.Node, keys release.Keys) (strays []strayKey) {
	agents := doc.Get("agents")
	var visit func(*configdoc.Node, release.Place)
	visit = func(n *configdoc.Node, place release.Place) {
		for _, item := range n.Items() {
			visit(item, place.Item())
		}
		for _, name := range n.Keys() {
			child, known := n.Get(name), slices.Contains(place.Known, name)
			switch {
			case n == agents && name == "list" && !known:
				for _, item := range child.Items() {
					visit(item, place.Field("entries").Field("")) // the loader moves it there
				}
			case n == agents && name == "entries" && !known, name == "id" && isRosterEntry(n, agents):
			case place.Closed && !known:
				retired := slices.Contains(place.Retired, name)
				strays = append(strays, strayKey{child, retired, lenient.DidYouMean(name, place.Known)})
			case child.IsObject() || child.IsList():
				visit(child, place.Field(name))
			}
		}
	}
	visit(doc, keys.Top())
	return strays
}

func isRosterEntry(n, agents *configdoc.Node) bool {
	return n.Parent() != nil && (n.Parent() == agents.Get("entries") || n.Parent() == agents.Get("list"))
}
