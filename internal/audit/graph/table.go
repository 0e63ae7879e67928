package graph

import (
	"maps"
	"slices"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// Table is a graph after its search. A holder reaches a path through others exactly when one of its steps has a
// lead to a hub with an end at that path, so a reader only has to look that up.
type Table struct {
	Starts []TableStart `json:"starts"`
	// Leads is by the hub that a step names.
	Leads map[string][]TableLead `json:"leads"`
	// Ends is by the hub that a lead names. Each is a direct entry of one of its members.
	Ends map[string][]Access `json:"ends"`
}

// TableStart is the steps that some holders can take.
type TableStart struct {
	Holders []policy.Subject `json:"holders"`
	Steps   []input.Step     `json:"steps"`
}

// TableLead is a hub whose paths a step gets.
type TableLead struct {
	Hub      string `json:"hub"`
	Writable bool   `json:"writable"`
	// Through is those who pass the work on, in order.
	Through []TableRelay `json:"through,omitempty"`
}

// TableRelay is a holder in the middle of a route, with the step that it takes.
type TableRelay struct {
	Holder policy.Subject `json:"holder"`
	By     string         `json:"by"`
}

// Table answers each question about the routes of the starts in advance.
func (g *Graph) Table() Table {
	table := Table{Starts: []TableStart{}, Leads: map[string][]TableLead{}, Ends: map[string][]Access{}}
	for _, n := range g.Starts() {
		if len(n.Steps) > 0 {
			table.Starts = append(table.Starts, TableStart{n.Holders, n.Steps})
		}
		for _, step := range n.Steps {
			if table.Leads[step.Hub] == nil {
				table.addLeads(step.Hub, g.leadsOf(g.hubs[step.Hub]))
			}
		}
	}
	return table
}

func (t Table) addLeads(from string, leads []lead) {
	t.Leads[from] = []TableLead{}
	for _, lead := range leads {
		var through []TableRelay
		for a := lead.sample; a.before != nil; a = a.before {
			through = append(through, TableRelay{a.before.at.Holders[0], a.step.By})
		}
		slices.Reverse(through)
		name, ends := lead.hub.name, lead.hub.ends
		t.Leads[from] = append(t.Leads[from], TableLead{name, lead.writable, through})
		if t.Ends[name] != nil {
			continue
		}
		for _, path := range slices.Sorted(maps.Keys(ends)) {
			for _, end := range ends[path] {
				t.Ends[name] = append(t.Ends[name], direct(end.given, end.at.Holders[0], ""))
			}
		}
	}
}
