package grant

import (
	"context"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/policy"
)

// Outlook is what a change to the grants and the config would come to.
type Outlook struct {
	// Effect is that of both, once the plugin enforces the grants.
	Effect     audit.Effect `json:"effect"`
	LostRoutes []Route      `json:"lostRoutes"`
	// Cautions say where the change does less, or more, than it seems to.
	Cautions []string `json:"cautions"`
	// Gaps are those that the agents concerned are left with.
	Gaps []policy.Finding `json:"gaps"`
}

// PrepareOutlook has the questions of an [Outlook] compile side by side, while the facts are read.
func PrepareOutlook() {
	policy.Prepare("gaps.found", "audit.reach", "audit.tool_lists", "grant.offers", "delegation.answer")
}

// Foresee compares an installation as it is with the drafts of its location.
func Foresee(ctx context.Context, drafted Where, concerns func(agent string) bool) (outlook Outlook, err error) {
	after, err := openView(ctx, drafted)
	if err != nil {
		return Outlook{}, err
	}
	defer after.close()
	open, err := after.gaps(ctx, concerns)
	outlook = Outlook{LostRoutes: []Route{}, Cautions: []string{}, Gaps: append([]policy.Finding{}, gapFindings(open)...)}
	if err != nil || len(drafted.Drafts) == 0 {
		return outlook, err
	}
	before, err := openView(ctx, drafted.With())
	if err != nil {
		return Outlook{}, err
	}
	defer before.close()
	err = outlook.compare(ctx, drafted, before, after, concerns)
	return outlook, err
}

// compare finds how access moves. An agent from which something is withdrawn may lose a route, and yet no path.
func (o *Outlook) compare(
	ctx context.Context, drafted Where, before, after *view, withdrawn func(agent string) bool,
) (err error) {
	o.Effect, err = audit.EffectOfGrants(ctx, audit.Options{Location: drafted.Location, PathMap: drafted.PathMap})
	if err != nil {
		return err
	}
	o.Cautions = append(o.Cautions, o.instructionCautions(after)...)
	return o.findLostRoutes(ctx, before, after, withdrawn)
}
