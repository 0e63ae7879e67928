package audit

import (
	"slices"

	"github.com/remit/remit/internal/hostpath"
)

// Links is the graph of routes, as a report keeps it. The access map shows only some routes, and a
// baseline has to know them all, in a size that grows with the holders and not with their pairs.
type Links struct {
	Starts []Start `json:"starts"`
	// Hubs has those whom a step leads to, taken together.
	Hubs map[string]*Hub `json:"hubs"`
}

// Start is the steps that some holders can take.
type Start struct {
	Holders []Subject `json:"holders"`
	Steps   []Link    `json:"steps"`
}

// Hub is the paths of its members, each with whether one can write it, and their steps.
type Hub struct {
	Paths map[string]bool `json:"paths"`
	Steps []Link          `json:"steps,omitempty"`
}

// Link is a step to a hub.
type Link struct {
	Hub      string `json:"hub"`
	By       string `json:"by,omitempty"`
	Writable bool   `json:"writable"`
}

// links keeps what bears on the review's path and holder.
func (r *review) links(nodes []*node) Links {
	g, links := r.graph, Links{Hubs: map[string]*Hub{}}
	var pending []string // hubs
	for _, n := range nodes {
		if n.Role != "" || !r.isAskedAbout(n) {
			continue
		}
		var start Start
		for _, step := range n.Steps {
			if len(g[step.Hub]) > 0 {
				start.Steps, pending = append(start.Steps, Link{step.Hub, step.By, step.Writable}), append(pending, step.Hub)
			}
		}
		if len(start.Steps) == 0 {
			continue
		}
		for _, holder := range n.holders {
			start.Holders = append(start.Holders, holder.Identity())
		}
		links.Starts = append(links.Starts, start)
	}
	for ; len(pending) > 0; pending = pending[1:] {
		name := pending[0]
		if links.Hubs[name] != nil {
			continue
		}
		hub, seen := &Hub{Paths: held{}}, map[Link]bool{}
		links.Hubs[name] = hub
		for _, member := range g[name] {
			for _, grant := range member.Grants {
				if r.evidence.Path == "" || hostpath.Overlap(grant.Path, r.evidence.Path) {
					held(hub.Paths).add(grant.Path, grant.Writable)
				}
			}
			for _, step := range member.Steps {
				if link := (Link{Hub: step.Hub, Writable: step.Writable}); !seen[link] && len(g[step.Hub]) > 0 {
					seen[link], hub.Steps, pending = true, append(hub.Steps, link), append(pending, step.Hub)
				}
			}
		}
	}
	return links
}

func (r *review) isAskedAbout(n *node) bool {
	return r.evidence.Holder == "" ||
		slices.ContainsFunc(n.holders, func(s Subject) bool { return s.Key() == r.evidence.Holder })
}

// addReach adds the paths that some steps lead to.
func (l Links) addReach(paths held, steps []Link) {
	for seen := map[Link]bool{}; len(steps) > 0; steps = steps[1:] {
		step, hub := steps[0], l.Hubs[steps[0].Hub]
		if seen[step] || hub == nil {
			continue
		}
		seen[step] = true
		for path, writable := range hub.Paths {
			paths.add(path, writable && step.Writable)
		}
		for _, next := range hub.Steps {
			steps = append(steps, Link{Hub: next.Hub, Writable: next.Writable && step.Writable})
		}
	}
}
