package audit

import (
	"cmp"
	"slices"

	"github.com/remit/remit/policy"
)

// waysOut names the findings by which an agent holds the whole host. Whether anything confines an
// agent is the policy's decision.
var waysOut = map[string]string{
	"sandbox.off": "no sandbox", "sandbox.elevated": "elevated commands", "sandbox.exec_override": "host commands", "tools.host": "host tools",
}

var wholeHost = policy.AuditPlace{Path: "/"}

type accessMap []Access

func (m *accessMap) add(holder Subject, place policy.AuditPlace, writable bool, via, seen string) {
	if place.Stored == place.Path {
		place.Stored = ""
	}
	if place.Path != "" {
		*m = append(*m, Access{Path: place.Path, Stored: place.Stored, Writable: writable, Holder: holder, Via: via, Seen: seen})
	}
}

func (m *accessMap) configured(holder Subject, place policy.AuditPlace, writable bool, via string) {
	m.add(holder, place, writable, via, "configured")
}

func (r *review) access(found []policy.Finding) []Access {
	all := make(accessMap, 0, 2*len(r.cards))
	for _, finding := range found {
		if via := waysOut[finding.Code]; via != "" && finding.Subject.Kind == "agent" && finding.Path == wholeHost.Path {
			all.configured(Subject{Kind: "agent", ID: finding.Subject.ID}, wholeHost, true, via)
		}
	}
	for _, agent := range r.facts.Agents {
		holder := Subject{Kind: "agent", ID: agent.ID}
		all.configured(holder, agent.Workspace, agent.Sandbox.Mode != "all" || agent.Sandbox.WorkspaceAccess == "rw", "workspace")
		for _, bind := range agent.Binds {
			all.configured(holder, bind.Source, bind.Writable, "bind")
		}
	}
	for _, group := range r.facts.CardGroups {
		r.addCards(&all, group)
	}
	for _, board := range r.facts.Boards {
		all.configured(Subject{"board", board.ID, board.Name}, board.Folder, true, "board default")
	}
	for _, c := range r.facts.Containers {
		seen := "stopped"
		if c.Running {
			seen = "running"
		}
		for _, mount := range c.Mounts {
			all.add(Subject{"container", c.ID, c.Name}, mount.Source, mount.Writable, "mount", seen)
		}
	}
	slices.SortStableFunc(all, func(a, b Access) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), compareSubjects(a.Holder, b.Holder), cmp.Compare(a.Via, b.Via))
	})
	return slices.Compact(all)
}

func (r *review) addCards(all *accessMap, group policy.AuditCardGroup) {
	folder, via, authority := group.Folder, "workspace", group.Authority
	if folder.Path == "" && group.Agent != "" && group.Problem == "" {
		folder, via = r.places.of(r.inst.Config.Agent(group.Agent).Workspace), "agent's workspace"
	}
	for _, card := range group.Cards {
		holder := Subject{"card", card.ID, card.Title}
		all.configured(holder, folder, authority.Writable || authority.Kind == "none", via)
		all.configured(holder, group.Worktree, true, "worktree")
		if authority.Kind == "unrestricted" {
			all.configured(holder, wholeHost, true, "unrestricted authority")
		}
		for _, root := range authority.Roots {
			all.configured(holder, root, authority.Writable, "authority")
		}
	}
}

// narrow keeps the holders of a path and the findings about them or about it. Findings about the
// whole installation stay, since they bear on every holder.
func (result *Result) narrow(path string) {
	result.Access = slices.DeleteFunc(result.Access, func(access Access) bool { return !overlap(access.Path, path) })
	holders := map[Subject]bool{}
	for _, access := range result.Access {
		holders[access.Holder] = true
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f Finding) bool {
		return !holders[f.Subject] && !overlap(f.Path, path) && (f.Subject.Kind != "config" || f.Path != "")
	})
}
