package configdoc

// RosterEntry is an agent as written, in either form of the roster.
type RosterEntry struct {
	*Node
	Name string
}

// Marked reports whether it is written as the default agent.
func (e RosterEntry) Marked() bool { return e.Get("default").BoolOr(false) }

// RosterEntries lists those of the agents block in the order written.
func RosterEntries(agents *Node) []RosterEntry {
	var entries []RosterEntry
	for _, name := range agents.Get("entries").Keys() {
		entries = append(entries, RosterEntry{agents.Get("entries", name), name})
	}
	for _, item := range agents.Get("list").Items() {
		entries = append(entries, RosterEntry{item, item.Get("id").Text()})
	}
	return entries
}
