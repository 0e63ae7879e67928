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
	nodes, workers := make([]*node, 0, len(reach.Nodes)+len(reach.Cards)), map[string]accessNode{}
	for _, n := range reach.Nodes {
		nodes = append(nodes, &node{accessNode: n, holders: []Subject{r.named(n.Holder)}})
		if n.Role == "worker" {
			workers[n.Holder.ID] = n
		}
	}
	for i, group := range r.facts.CardGroups {
		nodes = append(nodes, r.cardNode(group, reach.Cards[i], workers[group.Agent]))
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
		for _, grant := range granted(nil, board.Folder, true, "board default") {
			all = append(all, newAccess(Subject{Kind: "board", ID: board.ID, Name: board.Name}, grant, "configured", ""))
		}
	}
	for _, c := range r.facts.Containers {
		for _, mount := range c.Mounts {
			for _, grant := range granted(nil, mount.Source, mount.Writable, "mount") {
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

func granted(grants []grant, place input.AuditPlace, writable bool, via string) []grant {
	if place.Path == "" {
		return grants
	}
	return append(grants, grant{Path: place.Path, Stored: place.Stored, Writable: writable, Via: via})
}

// cardNode joins what the cards store with what their worker has, if the policy says that one can start.
func (r *review) cardNode(group input.AuditCardGroup, decided, worker accessNode) *node {
	n, authority := &node{accessNode: decided, agent: group.Agent}, group.Authority
	for _, card := range group.Cards {
		n.holders = append(n.holders, Subject{Kind: "card", ID: card.ID, Name: card.Title})
	}
	writable := authority.Writable || authority.Kind == "none"
	n.Grants = granted(granted(n.Grants, group.Folder, writable, "workspace"), group.Worktree, true, "worktree")
	for _, root := range authority.Roots {
		// Another agent's workspace is of no use to this agent's worker.
		if owners := r.places.workspaces.at[root.Path]; owners == nil || group.Agent == "" ||
			slices.Contains(owners, group.Agent) {
			n.Grants = granted(n.Grants, root, authority.Writable, "authority")
		}
	}
	if decided.Role != "worker" {
		return n
	}
	n.Role, n.Steps = "", slices.Concat(decided.Steps, worker.Steps)
	for _, grant := range worker.Grants {
		switch {
		case grant.Via == "workspace" && group.Folder.Path != "":
			continue
		case grant.Via == "workspace":
			grant.Via = "agent's workspace"
		case grant.Via == "no sandbox" && authority.Kind == "unrestricted":
			grant.Via = viaUnrestricted
		}
		n.Grants = append(n.Grants, grant)
	}
	return n
}
