package audit

import (
	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/internal/input"
)

// escalations lists each step that leads to more access once, with its first route. A worker's step is put down to
// its agent, whose settings allow it for all of its cards.
func escalations(g *graph.Graph) (found []input.AuditEscalation) {
	type cut struct {
		from    Subject
		by, fix string
	}
	noted := map[cut]bool{}
	for _, n := range g.Starts() {
		from := unnamed(n.Holders[0])
		if n.Agent != "" {
			from = Subject{Kind: "agent", ID: n.Agent}
		}
		for i, step := range n.Steps {
			key := cut{from, step.By, step.Fix}
			if noted[key] {
				continue
			}
			for route := range g.Routes(n, n.Steps[i:i+1]) {
				noted[key] = true
				found = append(found, input.AuditEscalation{
					From: from, Workers: n.Agent != "", Step: step,
					To: unnamed(route.End()), Path: route.HeldPath.Path, Writable: route.HeldPath.Writable,
					Partly: len(route.HeldPath.Except) > 0,
				})
				break
			}
		}
	}
	return found
}

func unnamed(s Subject) Subject { return Subject{Kind: s.Kind, ID: s.ID} }
