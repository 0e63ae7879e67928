package audit

import (
	"cmp"
	"slices"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// firstVias are all that a report without routes can have.
var firstVias = []string{
	"no sandbox", "elevated commands", "host commands", "host tools", "workspace", "agent's workspace", "worktree",
	"bind", "mount", "board default", "authority", viaUnrestricted,
}

// compare notes what holders have gained and lost since the baseline.
func (r *review) compare(b *Baseline, access []Access, links Links) {
	use, then := &BaselineUse{File: b.file}, b.evidence
	r.evidence.Baseline = use
	for why, applies := range map[string]bool{
		"access, which a SARIF report does not hold; keep a JSON " +
			"report as the baseline": b.access == nil,
		"routes, open channels and the newer kinds of access, " +
			"which the remit that wrote it did not look for": then.Routes == "",
		"access to anything but " +
			then.Path: then.Path != "",
		"holders other than " +
			then.Holder: then.Holder != "",
		"containers, which its review could not see": !then.EngineAnswered && r.evidence.EngineAnswered,
	} {
		if applies {
			use.Uncompared = append(use.Uncompared, why)
		}
	}
	slices.Sort(use.Uncompared)
	if b.access == nil {
		return
	}
	containers, now := map[string]input.AuditContainer{}, newHoldings(access, links)
	for _, c := range r.facts.Containers {
		containers[c.ID] = c
	}
	noted := map[input.AuditGain]bool{}
	for a := range r.withEveryRoute(access) {
		existed := b.access.of[a.Holder.Identity()] != nil
		if a.Holder.Kind == "container" &&
			(!then.EngineAnswered || r.followsConfig(containers[a.Holder.ID], a, existed, now)) {
			continue
		}
		if !then.asks(a.Holder, a.Path) ||
			then.Routes == "" && (len(a.Route) > 0 || existed && !slices.Contains(firstVias, a.Via)) {
			continue
		}
		gain := input.AuditGain{
			Holder: policy.Subject{Kind: a.Holder.Kind, ID: a.Holder.ID}, Path: a.Path, What: r.whatIsNew(a, b.access, now),
		}
		if gain.What != "" && !noted[gain] {
			noted[gain] = true
			gain.Writable, gain.Via, gain.Setting = a.Writable, a.Via, a.setting
			r.facts.Gains = append(r.facts.Gains, gain)
		}
	}
	use.Narrowed = r.lost(b.access, now)
}

// followsConfig is true where a mount of OpenClaw's container is compared as its agent's access. A new
// container has findings of its own if it differs from the config, but those of an old one may be accepted already.
func (r *review) followsConfig(c input.AuditContainer, a Access, existed bool, now *holdings) bool {
	inState := func(name string) bool { return hostpath.ContainsSlashed(r.facts.Config.StateDir+"/"+name, a.Path) }
	return c.Kind != "other" && (!existed || inState("sandboxes") || inState("sandbox") ||
		now.firm(Subject{Kind: "agent", ID: c.Agent}).covers(a.Path, a.Writable))
}

// whatIsNew says "path", "write", "route" or nothing. A card within its agent's reach gains nothing of its own.
func (r *review) whatIsNew(a Access, then, now *holdings) string {
	holder := a.Holder.Identity()
	var had held
	if len(a.Route) == 0 && !isUpperBound(a.Via) {
		had = then.firm(holder)
	} else {
		had = then.held(holder)
	}
	switch {
	case a.Agent != "" && a.Via != viaUnrestricted &&
		now.held(Subject{Kind: "agent", ID: a.Agent}).covers(a.Path, a.Writable), r.namesOwnWorkspace(a):
		return ""
	case len(a.Route) > 0 && !then.stepsBy(holder, a.Route[0].By):
		return "route"
	case had.covers(a.Path, a.Writable):
		return ""
	case had.covers(a.Path, false):
		return "write"
	}
	return "path"
}

// namesOwnWorkspace is true of what any new card stores. What a worker can do there is its agent's
// access, and is compared as that.
func (r *review) namesOwnWorkspace(a Access) bool {
	owners := r.look.Places.Of(a.Path).InWorkspaceOf
	return a.Holder.Kind == "card" && (a.Via == "authority" || a.Via == "workspace") &&
		(slices.Contains(owners, a.Agent) || a.Agent == "" && owners != nil)
}

// lost leaves out cards and containers that are gone, which is their ordinary end.
func (r *review) lost(then, now *holdings) (lost []Access) {
	for holder := range then.of {
		if now.of[holder] == nil && (holder.Kind == "card" || holder.Kind == "container") || r.inst.Config == nil {
			continue
		}
		for path, writable := range then.held(holder) {
			if !r.evidence.asks(holder, path) || now.held(holder).covers(path, writable) {
				continue
			}
			// A root that is another agent's workspace is no longer listed, and was never of use.
			if via := then.via(holder, path); via != "authority" || r.look.Places.Of(path).InWorkspaceOf == nil {
				named := r.named(policy.Subject{Kind: holder.Kind, ID: holder.ID})
				lost = append(lost, Access{Path: path, Writable: writable, Holder: named, Via: via, Seen: "configured"})
			}
		}
	}
	slices.SortFunc(lost, func(a, b Access) int {
		return cmp.Or(compareSubjects(a.Holder, b.Holder), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Via, b.Via))
	})
	return lost
}
