package audit

import (
	"slices"

	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/internal/hostpath"
)

// blindSpots are the findings that say a holder may be missing from any answer, or why it is in one.
var blindSpots = []string{
	"config.invalid", "board.unreadable", "card.damaged", "board.damaged", "policy.invalid",
	"grants.invalid", "grants.unenforced",
}

// asks reports whether the review is about this holder's access to this path.
func (e Evidence) asks(holder Subject, path string) bool {
	return (e.Holder == "" || e.Holder == holder.Key()) && (e.Path == "" || hostpath.Overlap(path, e.Path))
}

// saw reports whether the review looked for such an entry.
func (e Evidence) saw(a Access) bool {
	return e.asks(a.Holder, a.Path) && (e.Path == "" || a.Touches(e.Path)) &&
		(a.Holder.Kind != "container" || e.EngineAnswered)
}

// onlyHolder makes a relay of each node but those of the holder that is asked about, if one is.
func (e Evidence) onlyHolder(nodes []graph.Node) []graph.Node {
	if e.Holder == "" {
		return nodes
	}
	nodes = slices.Clone(nodes)
	for i, n := range nodes {
		at := slices.IndexFunc(n.Holders, func(s Subject) bool { return s.Key() == e.Holder })
		if at < 0 {
			nodes[i].Relay = true
		} else {
			nodes[i].Holders = n.Holders[at : at+1]
		}
	}
	return nodes
}

// keepFindings keeps those that bear on the access that was asked about. An escalation names only one of the paths that
// it leads to, so the caller says whether it bears.
func (result *Result) keepFindings(bears func(escalation Finding) bool) {
	e := result.Evidence
	if e.Path == "" && e.Holder == "" {
		return
	}
	involved := map[string]bool{}
	for _, a := range result.Access {
		involved[a.Holder.Key()] = true
	}
	beside := func(f Finding) bool {
		subject := f.Subject.Key()
		switch {
		case slices.Contains(blindSpots, f.Code) && (e.Holder == "" || f.Subject.Kind == "config"):
			return false
		case f.Code == "access.escalation":
			return !bears(f)
		case f.Path == "":
			return !involved[subject] && subject != e.Holder
		}
		return !e.asks(f.Subject, f.Path)
	}
	kept := []Finding{}
	for _, f := range result.Findings {
		if beside(f) {
			kept = append(kept, slices.DeleteFunc(f.Parts, beside)...)
		} else {
			kept = append(kept, f)
		}
	}
	result.Findings = kept
}
