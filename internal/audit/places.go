package audit

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
)

// places describes each spelling of a path once.
type places struct {
	look       *facts.Look
	workspaces pathIndex[string]
	sensitive  pathIndex[input.AuditSensitivePath]
	known      map[string]input.AuditPlace
}

func newPlaces(inst *openclaw.Installation, look *facts.Look) *places {
	p := &places{look: look, known: map[string]input.AuditPlace{"": {}}}
	for _, item := range sensitivePaths(inst, look) {
		p.sensitive.add(item.Path, item)
	}
	if inst.Config != nil {
		for _, agent := range inst.Config.Roster {
			p.workspaces.add(look.Canon(agent.Workspace), agent.ID)
		}
	}
	return p
}

func (p *places) of(stored string) input.AuditPlace {
	place, ok := p.known[stored]
	if ok {
		return place
	}
	canonical := p.look.Canon(stored)
	place = input.AuditPlace{
		Path: canonical, Stored: stored, Absolute: filepath.IsAbs(stored),
		InWorkspaceOf: p.workspaces.over(canonical), AboveWorkspaceOf: p.workspaces.below[canonical],
		Sensitive: slices.Concat(p.sensitive.over(canonical), p.sensitive.below[canonical]),
	}
	// A difference in letter case comes from the file system, not from a symlink.
	place.Symlinked = place.Absolute && !strings.EqualFold(filepath.ToSlash(filepath.Clean(stored)), canonical)
	for folder := range upwards(canonical) {
		if item, ok := sensitiveByName(folder); ok && p.sensitive.at[folder] == nil {
			place.Sensitive = append(place.Sensitive, item)
		}
	}
	if p.sensitive.below[canonical] == nil { // a folder such as / is too large to search, and reported anyway
		for _, link := range p.look.Guard.HardLinksIn(canonical) {
			place.Sensitive = append(place.Sensitive, input.AuditSensitivePath{
				Path: link.Path, Kind: "openclaw", What: link.What,
			})
		}
	}
	p.known[stored] = place
	return place
}

func (p *places) all(stored []string) (places []input.AuditPlace) {
	for _, path := range stored {
		if path != "" {
			places = append(places, p.of(path))
		}
	}
	return places
}

// sensitiveByName knows the homes and credentials of other users.
func sensitiveByName(folder string) (input.AuditSensitivePath, bool) {
	parent, name := path.Split(folder)
	if slices.Contains(hostpath.CredentialFolders, name) {
		return sensitive("credentials", folder), true
	}
	return sensitive("home", folder), parent == "/home/" || parent == "/Users/"
}
