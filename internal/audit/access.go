package audit

import (
	"cmp"
	"slices"

	"github.com/remit/remit/internal/input"
)

const viaUnrestricted = "unrestricted authority"

// node is one way in which holders act. Only a group of cards has several holders.
type node struct {
	accessNode
	holders []Subject
	agent   string // that works on its cards
}

// mapAccess lists what each holder has, directly and through others.
func (r *review) mapAccess(reach accessGraph) ([]Access, Links) {
	nodes := make([]*node, 0, len(reach.Nodes)+len(reach.Cards))
	for _, n := range reach.Nodes {
		nodes = append(nodes, &node{accessNode: n, holders: []Subject{r.named(n.Holder)}})
	}
	for i, group := range r.facts.CardGroups {
		nodes = append(nodes, cardNode(group, reach.Cards[i], reach.Workers[reach.Cards[i].Worker]))
	}
	r.grantAliases(nodes)
	r.graph = newGraph(nodes)
	all := make([]Access, 0, 2*len(r.cards))
	for _, n := range nodes {
		if n.Role != "" {
			continue
		}
		routes := r.follow(n)
		if len(routes) > 0 {
			r.routed = append(r.routed, n)
		}
		for _, holder := range n.holders {
			for _, grant := range n.Grants {
				if holder.Kind != "container" {
					all = append(all, newAccess(holder, grant, "configured", n.agent))
				}
			}
			for _, found := range routes {
				all = append(all, found.access(holder, n.agent))
			}
		}
	}
	for _, board := range r.facts.Boards {
		for _, grant := range granted("board_default", board.Folder, true, "board default") {
			all = append(all, newAccess(Subject{Kind: "board", ID: board.ID, Name: board.Name}, grant, "configured", ""))
		}
	}
	for _, c := range r.facts.Containers {
		for _, mount := range c.Mounts {
			for _, grant := range granted("mount", mount.Source, mount.Writable, "mount") {
				all = append(all, newAccess(
					Subject{Kind: "container", ID: c.ID, Name: c.Name}, grant, map[bool]string{true: "running", false: "stopped"}[c.Running], "",
				))
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Access) int {
		if a.Path != b.Path {
			return cmp.Compare(a.Path, b.Path)
		}
		return cmp.Or(compareSubjects(a.Holder, b.Holder), len(a.Route)-len(b.Route), cmp.Compare(a.Via, b.Via))
	})
	return slices.CompactFunc(all, func(a, b Access) bool {
		return a.Path == b.Path && a.Holder == b.Holder && a.Via == b.Via && a.Writable == b.Writable &&
			a.Stored == b.Stored && slices.Equal(a.Route, b.Route)
	}), r.links(nodes)
}

func newAccess(holder Subject, grant grant, seen, agent string) Access {
	if grant.Stored == grant.Path {
		grant.Stored = ""
	}
	return Access{
		Path: grant.Path, Stored: grant.Stored, Writable: grant.Writable, Holder: holder, Via: grant.Via, Seen: seen,
		Agent: agent, setting: grant.Setting,
	}
}

func granted(kind string, place input.AuditPlace, writable bool, via string) []grant {
	if place.Path == "" {
		return nil
	}
	return []grant{{Kind: kind, Path: place.Path, Stored: place.Stored, Writable: writable, Via: via}}
}

func cardNode(group input.AuditCardGroup, own, worker accessNode) *node {
	n := &node{accessNode: own, agent: group.Agent}
	n.Grants, n.Steps = slices.Concat(own.Grants, worker.Grants), slices.Concat(own.Steps, worker.Steps)
	for _, card := range group.Cards {
		n.holders = append(n.holders, Subject{Kind: "card", ID: card.ID, Name: card.Title})
	}
	return n
}
