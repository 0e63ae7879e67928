package openclaw

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const (
	mainAgent  = "main"
	maxAgentID = 64
)

var (
	soundID  = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)
	notInID  = regexp.MustCompile(`[^a-z0-9_-]+`)
	entryKey = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_-]*$`)
)

// NormalizeAgentID returns the id under which OpenClaw knows an agent. No id at all is "main".
func NormalizeAgentID(id string) string {
	id = fold(strings.ReplaceAll(id, "İ", "i\u0307")) // as JavaScript lowers it
	if len(id) <= maxAgentID && soundID.MatchString(id) {
		return id
	}
	id = strings.Trim(notInID.ReplaceAllString(id, "-"), "-")
	return cmp.Or(id[:min(len(id), maxAgentID)], mainAgent)
}

// rosterEntry is an agent as written, in either form of the roster.
type rosterEntry struct {
	*node
	name string
}

func (e rosterEntry) marked() bool { return valueOr(e.get("default"), false) }

func rosterEntries(agents *node) []rosterEntry {
	var entries []rosterEntry
	for _, name := range agents.get("entries").keys() {
		entries = append(entries, rosterEntry{agents.get("entries", name), name})
	}
	for _, item := range agents.get("list").items() {
		entries = append(entries, rosterEntry{item, item.get("id").text()})
	}
	return entries
}

func rosterRules(v *validator, agents *node) {
	list, keyed, ownership := agents.get("list"), agents.get("entries"), agents.get("ownership")
	for _, item := range list.items() {
		v.require(!is[*object](item) || item.get("id") != nil, item, "needs an id")
	}
	if !v.release.KeyedRoster {
		v.require(keyed == nil, keyed, "is not a setting of OpenClaw %s, whose roster is agents.list", v.release.Version)
		return
	}
	if !v.require(list == nil || keyed == nil, list, "cannot stand beside agents.entries; move its agents there") {
		return
	}

	entries, seen, marks := rosterEntries(agents), map[string]bool{}, 0
	for _, e := range entries {
		id := NormalizeAgentID(e.name)
		if keyed != nil {
			v.require(len(e.name) <= maxAgentID && entryKey.MatchString(e.name), e.node,
				"needs an id of at most %d letters, digits, _ and -", maxAgentID)
			v.require(e.get("id") == nil, e.get("id"), "must be left out: the entry's key is its id")
		} else if is[string](e.get("id")) {
			v.require(e.name == id, e.get("id"), "must be written as %q", id)
		}
		v.require(!seen[id], e.node, "is a second entry for agent %q", id)
		seen[id] = true
		if e.marked() && v.release.RosterOwnership {
			marks++
			v.require(marks == 1, e.get("default"), "marks a second default agent")
			v.require(ownership == nil, e.get("default"), "cannot stand beside agents.ownership")
		}
	}
	v.require(len(entries) > 0 || ownership == nil, ownership, "needs at least one agent in agents.entries")
	v.require(!v.release.RosterOwnership || len(entries) < 2 || marks > 0 || ownership != nil, agents,
		`has several agents, so it needs ownership: "explicit" or one agent with default: true`)
}

func (c *Config) resolveRoster() {
	entries := rosterEntries(c.doc.get("agents"))
	if len(entries) == 0 {
		entries = []rosterEntry{{name: mainAgent}}
	}
	if i := slices.IndexFunc(entries, rosterEntry.marked); i >= 0 {
		c.owner = NormalizeAgentID(entries[i].name)
	} else if len(entries) == 1 || !c.release.RosterOwnership {
		c.owner = NormalizeAgentID(entries[0].name)
	}
	if len(entries) == 1 || !c.release.RosterOwnership {
		c.UnassignedAgent = c.owner
	}
	if c.release.KeyedRoster {
		slices.SortStableFunc(entries, func(a, b rosterEntry) int { return cmp.Compare(KeyRank(a.name), KeyRank(b.name)) })
	}
	seen := map[string]bool{}
	for _, e := range entries {
		if id := NormalizeAgentID(e.name); !seen[id] {
			seen[id] = true
			agent := c.resolveAgent(id, e.node)
			agent.Listed = true
			c.Roster = append(c.Roster, agent)
		}
	}
}

// DefaultBinds lists the binds of agents.defaults, with which every agent's own list starts.
func (c *Config) DefaultBinds() []string { return c.resolveAgent("main", nil).Sandbox.Docker.Binds }

// Agent returns the settings of an agent. One that is not in the roster gets the defaults.
func (c *Config) Agent(id string) Agent {
	id = NormalizeAgentID(id)
	for i := range c.Roster {
		if c.Roster[i].ID == id {
			return c.Roster[i]
		}
	}
	return c.resolveAgent(id, nil)
}
