package audit

import (
	"context"
	"slices"

	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/internal/input"
)

// nodes gives what the policy says of each holder, with the boards and the containers, and notes what it looked for.
func (r *review) nodes(ctx context.Context, facts input.Audit) ([]graph.Node, error) {
	reach, err := askGraph(ctx, facts)
	if err != nil {
		return nil, err
	}
	r.evidence.Kinds = reach.Kinds
	if r.evidence.Path != "" {
		r.evidence.Kinds.Paths = append(r.evidence.Kinds.Paths, aliasKind)
	}
	nodes := make([]graph.Node, 0, len(reach.Nodes)+len(reach.Cards))
	containerSteps := map[string][]input.Step{}
	for _, n := range reach.Nodes {
		if n.Holder.Kind == "container" {
			containerSteps[n.Holder.ID] = n.Steps
			continue
		}
		nodes = append(nodes, graph.Node{
			Holders: []Subject{r.named(n.Holder)}, Relay: n.Role != "", Paths: n.Paths, Steps: n.Steps, Hears: n.Hears,
		})
	}
	for i, group := range r.facts.CardGroups {
		nodes = append(nodes, cardNode(group, reach.Cards[i], reach.Workers[reach.Cards[i].Worker]))
	}
	for _, board := range r.facts.Boards {
		nodes = append(nodes, graph.Node{
			Holders: []Subject{{Kind: "board", ID: board.ID, Name: board.Name}},
			Paths:   heldAt("board_default", board.Folder, true, "board default"),
		})
	}
	for _, c := range r.facts.Containers {
		nodes = append(nodes, containerNode(c, containerSteps[c.ID]))
	}
	r.addAliases(nodes)
	return nodes, nil
}

func heldAt(kind string, place input.AuditPlace, writable bool, via string) []input.HeldPath {
	if place.Path == "" {
		return nil
	}
	return []input.HeldPath{{Kind: kind, Path: place.Path, Stored: place.Stored, Writable: writable, Via: via}}
}

func cardNode(group input.AuditCardGroup, own, worker accessNode) graph.Node {
	n := graph.Node{
		Agent: group.Agent, Hears: own.Hears,
		Paths: slices.Concat(own.Paths, worker.Paths), Steps: slices.Concat(own.Steps, worker.Steps),
	}
	for _, card := range group.Cards {
		n.Holders = append(n.Holders, Subject{Kind: "card", ID: card.ID, Name: card.Title})
	}
	return n
}

func containerNode(c input.AuditContainer, steps []input.Step) graph.Node {
	n := graph.Node{Holders: []Subject{{Kind: "container", ID: c.ID, Name: c.Name}}, Steps: steps, Seen: "stopped"}
	if c.Running {
		n.Seen = "running"
	}
	for _, mount := range c.Mounts {
		n.Paths = append(n.Paths, heldAt("mount", mount.Source, mount.Writable, "mount")...)
	}
	return n
}

// ofAgents makes a relay of each node that is no agent's. The grants give a card nothing that its agent lacks.
func ofAgents(nodes []graph.Node) []graph.Node {
	nodes = slices.Clone(nodes)
	for i, n := range nodes {
		nodes[i].Relay = n.Relay || n.Holders[0].Kind != "agent"
	}
	return nodes
}

// mapAccess lists what each holder has, directly and through others. A review of one path or holder lists every route.
func (r *review) mapAccess(g *graph.Graph) []Access {
	if r.evidence.Path != "" || r.evidence.Holder != "" {
		return g.List()
	}
	access, whole := g.Summary()
	if !whole {
		r.evidence.Routes = SomeRoutes
	}
	return access
}
