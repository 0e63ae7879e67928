package status

import (
	"cmp"
	"context"
	"slices"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/gaps"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/policy"
)

// Grants says how far the grants file holds.
type Grants struct {
	File  string   `json:"file"`
	Bound []string `json:"bound"`
	// Held lists the bound agents that the Gateway is seen to hold, and that have no gap.
	Held []string   `json:"held"`
	Gaps []gaps.Gap `json:"gaps"`
	// Confined are the agents whose commands and file tools the kernel holds, whatever the Gateway has shown.
	Confined []string `json:"-"`
	// Only is true where OpenClaw does not load Workboard, so that the plugin has no card to judge.
	Only bool `json:"-"`
}

// Review is [Verify] with the grants and the back end. It does not say "in force" while they promise more than
// holds, so read [Status.Enforcing] to learn whether the plugin refuses anything.
func Review(ctx context.Context, inst *openclaw.Installation) (Status, error) {
	status := Verify(ctx, inst)
	if status.InForce {
		status.weighBackend(inst)
	}
	file := facts.ReadGrants(inst)
	if !file.Found || inst.ConfigErr != nil {
		return status, nil
	}
	found, err := gaps.Find(ctx, inst)
	if err != nil {
		return Status{}, err
	}
	status.Grants = &Grants{
		File: grants.Path(inst.State), Bound: facts.BoundBy(file, inst.Config), Held: []string{}, Gaps: found,
	}
	status.Grants.Confined = inst.Config.WhollyConfined()
	status.Grants.Only = len(inst.Config.Plugins.WorkboardObstacles()) > 0
	status.weighGrants(file, inst.State.Shell())
	return status, nil
}

// weighGrants adds a cause for each promise of the file that is not kept, and names the agents that have none.
func (s *Status) weighGrants(file grants.File, sh shell.Shell) {
	for _, mistake := range file.Mistakes {
		s.Causes = append(s.Causes, fault("grants.invalid", mistake.Message,
			"correct that line; until then the calls of the agents that it leaves in doubt are refused"))
	}
	if s.oldForGrants && len(s.Grants.Bound) > 0 {
		s.Causes = append(s.Causes, fault(Outdated,
			"the Gateway runs an older plugin or an older remit, which knows no grants",
			reinstall(sh)+", then restart the Gateway"))
	}
	byCure := slices.SortedStableFunc(slices.Values(s.Grants.Gaps), func(a, b gaps.Gap) int {
		return cmp.Or(cmp.Compare(a.Code, b.Code), cmp.Compare(a.Fix, b.Fix))
	})
	for _, gap := range byCure {
		cause := fault(gap.Code, gap.Message, gap.Fix)
		cause.Subject, cause.Path = policy.Subject{Kind: "agent", ID: gap.Agent}, gap.Path
		s.Causes = append(s.Causes, cause)
	}
	for _, agent := range s.Grants.Bound {
		open := slices.ContainsFunc(s.Grants.Gaps, func(gap gaps.Gap) bool { return gap.Agent == agent })
		if s.HoldsGrants && !open && file.Doubt(agent) == "" {
			s.Grants.Held = append(s.Grants.Held, agent)
		}
	}
	if s.InForce && len(s.Causes) > 0 {
		s.State, s.InForce = GrantsUnheld, false
	}
}
