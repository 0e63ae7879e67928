package configschema

import (
	"regexp"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
)

var entryKey = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_-]*$`)

func rosterRules(v *validator, agents *configdoc.Node) {
	list, keyed, ownership := agents.Get("list"), agents.Get("entries"), agents.Get("ownership")
	for _, item := range list.Items() {
		v.require(!item.IsObject() || item.Get("id") != nil, item, "needs an id")
	}
	if !v.release.KeyedRoster {
		v.require(keyed == nil, keyed, "is not a setting of OpenClaw %s, whose roster is agents.list", v.release.Version)
		return
	}
	if !v.require(list == nil || keyed == nil, list, "cannot stand beside agents.entries; move its agents there") {
		return
	}

	entries, seen, marks := configdoc.RosterEntries(agents), map[string]bool{}, 0
	for _, e := range entries {
		id := ident.NormalizeAgentID(e.Name)
		if keyed != nil {
			v.require(len(e.Name) <= ident.MaxAgentID && entryKey.MatchString(e.Name), e.Node,
				"needs an id of at most %d letters, digits, _ and -", ident.MaxAgentID)
			v.require(e.Get("id") == nil, e.Get("id"), "must be left out: the entry's key is its id")
		} else if e.Get("id").IsText() {
			v.require(e.Name == id, e.Get("id"), "must be written as %q", id)
		}
		v.require(!seen[id], e.Node, "is a second entry for agent %q", id)
		seen[id] = true
		if e.Marked() && v.release.RosterOwnership {
			marks++
			v.require(marks == 1, e.Get("default"), "marks a second default agent")
			v.require(ownership == nil, e.Get("default"), "cannot stand beside agents.ownership")
		}
	}
	v.require(len(entries) > 0 || ownership == nil, ownership, "needs at least one agent in agents.entries")
	v.require(!v.release.RosterOwnership || len(entries) < 2 || marks > 0 || ownership != nil, agents,
		`has several agents, so it needs ownership: "explicit" or one agent with default: true`)
}
