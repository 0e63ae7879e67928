package audit

import (
	"cmp"
	"context"
	"slices"

	"github.com/remit/remit/internal/hostpath"

	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/input"
)

func (r *review) gatherContainers(ctx context.Context) {
	for i, engine := range r.look.Containers.Engines() {
		all, err := engine.List(ctx)
		seen := EngineEvidence{Backend: engine.Backend(), Address: engine.Endpoint(), Answered: err == nil}
		seen.Version, _ = engine.Version(ctx) // an engine that has gone silent shows at the next question
		if i == 0 {
			r.evidence.Engine, r.evidence.EngineAnswered, r.evidence.EngineVersion = seen.Address, seen.Answered, seen.Version
		} else {
			r.evidence.OtherEngines = append(r.evidence.OtherEngines, seen)
		}
		switch {
		case err == nil:
		case r.usesEngine(engine.Backend()):
			r.missed("containers and their mounts: %v", err)
		default:
			r.unseen("containers: no engine answered, and the config gives no agent one")
		}
		r.addContainers(ctx, engine, all)
	}
}

func (r *review) addContainers(ctx context.Context, engine *container.Engine, all []container.Summary) {
	if len(all) == 0 {
		return
	}
	owners, ours := r.newOwners(engine.Backend(), all), r.ownFolders()
	for _, summary := range all {
		facts := input.AuditContainer{
			ID: summary.ID, Name: summary.Name, Kind: cmp.Or(summary.Kind, "other"), Running: summary.Running,
			Session: summary.SessionKey, Serves: serves(summary), Network: summary.Network,
			SharedBy: r.look.Containers.SharedBy(engine, summary.Name), Podman: engine.Backend() == container.Podman,
		}
		if r.look.Containers.IsGateway(summary) {
			facts.Kind = "gateway"
		}
		for _, mount := range summary.Mounts {
			facts.Mounts = append(facts.Mounts, r.look.Places.Mounts(mount)...)
		}
		owner, expected := owners.of(summary)
		facts.Card = owner.card
		if len(facts.SharedBy) == 0 {
			facts.Agent = owner.agentID
		}
		if expected && facts.Kind == "other" {
			facts.Kind = "sandbox" // OpenClaw goes by the name alone
		}
		if summary.Kind == "" && !expected {
			facts.Mounts = slices.DeleteFunc(facts.Mounts, func(mount input.AuditMount) bool {
				return !matters(mount.Source, ours)
			})
			if len(facts.Mounts) == 0 {
				continue
			}
		}
		if facts.Kind != "sandbox" || r.inspect(ctx, engine, &facts, owner, expected) {
			r.facts.Containers = append(r.facts.Containers, facts)
		}
	}
}

// inspect adds what the listing does not tell. It reports whether the container is still there.
func (r *review) inspect(
	ctx context.Context, engine *container.Engine, facts *input.AuditContainer, owner owner, expected bool,
) bool {
	live, err := engine.Find(ctx, facts.Name)
	if err != nil {
		r.missed("some containers: %v", err)
	}
	if live == nil {
		return false
	}
	facts.ReadOnlyRoot = live.ReadOnlyRoot
	facts.Privileged = live.Privileged
	facts.CapAdd = live.CapAdd
	facts.CapDrop = live.CapDrop
	if !expected {
		// An unknown release may have other names, so such a container is judged by what it is.
		facts.Compared = r.inst.Config != nil && !r.inst.ReleaseInDoubt()
		return true
	}
	seen, err := r.look.Containers.Compare(ctx, r.inst.Config.Agent(owner.agentID), owner.folder, owner.session)
	if err != nil {
		r.missed("whether containers match the config: %v", err)
		return true
	}
	facts.Compared = true
	facts.ExpectedSession = seen.ExpectedSession
	facts.Hash = seen.Hash
	facts.ExpectedHash = seen.ExpectedHash
	facts.Settings = seen.Settings
	return true
}

// ownFolders indexes the paths that the installation names, and the one that was asked about.
func (r *review) ownFolders() *hostpath.Index[struct{}] {
	var ours hostpath.Index[struct{}]
	add := func(path string) {
		if path != "" && ours.At(path) == nil {
			ours.Add(path, struct{}{})
		}
	}
	add(r.facts.Config.StateDir)
	add(r.evidence.Path)
	for place := range r.look.Places.Described() {
		if place.Path != "/" {
			add(place.Path)
		}
	}
	return &ours
}

// matters says whether a mount of a container that is not OpenClaw's belongs in the review. A file
// such as /etc/localtime, or a project in someone's home, does not.
func matters(source input.AuditPlace, ours *hostpath.Index[struct{}]) bool {
	return len(ours.Over(source.Path))+len(ours.Below(source.Path)) > 0 ||
		slices.ContainsFunc(source.Sensitive, func(item input.AuditSensitivePath) bool {
			return len(item.Path) >= len(source.Path) || item.Kind != "system" && item.Kind != "home"
		})
}
