package facts

import (
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
)

// Places describes host paths with what lies above and below them, each spelling once.
type Places struct {
	look       *Look
	workspaces hostpath.Index[string] // agents' ids
	folders    hostpath.Index[string] // the workspaces' own paths, each once
	known      map[string]input.AuditPlace
}

func (p *Places) index() {
	p.known = map[string]input.AuditPlace{"": {}}
	if p.look.inst.Config == nil {
		return
	}
	for _, agent := range p.look.inst.Config.Roster {
		workspace := p.look.Canon(agent.Workspace)
		if p.workspaces.At(workspace) == nil {
			p.folders.Add(workspace, workspace)
		}
		p.workspaces.Add(workspace, agent.ID)
	}
}

// credentialsBelow lists those at the top of the workspaces in a folder. They are the project's own, so they deny no
// card.
func (p *Places) credentialsBelow(folder string) (credentials []input.AuditSensitivePath) {
	for _, workspace := range slices.Concat(p.folders.At(folder), p.folders.Below(folder)) {
		found, _ := credentialsIn(workspace) // one that is absent has none
		for _, file := range found {
			credentials = append(credentials, input.AuditSensitivePath{Path: file.Path, Kind: file.Kind, What: file.What})
		}
	}
	return credentials
}

// Of describes a path as it was stored. An empty one is no place.
func (p *Places) Of(stored string) input.AuditPlace {
	if p.known == nil {
		p.index()
	}
	if _, described := p.known[stored]; !described {
		p.known[stored] = p.describe(stored, p.look.Guard.Around)
	}
	return p.known[stored]
}

func (p *Places) describe(stored string, around func(folder string) []input.AuditSensitivePath) input.AuditPlace {
	if p.known == nil {
		p.index()
	}
	canonical := p.look.Canon(stored)
	place := input.AuditPlace{
		Path:             canonical,
		Stored:           stored,
		Absolute:         filepath.IsAbs(stored),
		InWorkspaceOf:    p.workspaces.Over(canonical),
		AboveWorkspaceOf: p.workspaces.Below(canonical),
		Sensitive:        append(around(canonical), p.credentialsBelow(canonical)...),
	}
	// A difference in letter case comes from the file system, not from a symlink.
	place.Symlinked = place.Absolute && !strings.EqualFold(filepath.ToSlash(filepath.Clean(stored)), canonical)
	return place
}

// All describes the paths that are not empty.
func (p *Places) All(stored []string) (places []input.AuditPlace) {
	for _, path := range stored {
		if path != "" {
			places = append(places, p.Of(path))
		}
	}
	return places
}

// Described yields every place that has been asked for.
func (p *Places) Described() iter.Seq[input.AuditPlace] { return maps.Values(p.known) }

// Mounts gives a mount's source as the Gateway names it. A folder above mapped ones brings them along.
func (p *Places) Mounts(mount container.Mount) []input.AuditMount {
	pathMap := p.look.PathMap
	source := input.AuditPlace{Path: filepath.ToSlash(mount.Source), Absolute: true}
	if !pathMap.Hides(mount.Source) {
		source = p.Of(pathMap.ToGateway(mount.Source))
	}
	source.Stored = mount.Source
	mounts := []input.AuditMount{{Source: source, Target: mount.Target, Writable: mount.Writable}}
	for _, folder := range pathMap.GatewayFolders() {
		onEngine := pathMap.ToEngine(folder)
		if rest, ok := strings.CutPrefix(onEngine, strings.TrimSuffix(filepath.ToSlash(mount.Source), "/")+"/"); ok {
			inner := p.Of(folder)
			inner.Stored = onEngine
			mounts = append(mounts, input.AuditMount{
				Source: inner, Target: strings.TrimSuffix(mount.Target, "/") + "/" + rest, Writable: mount.Writable,
			})
		}
	}
	return mounts
}
