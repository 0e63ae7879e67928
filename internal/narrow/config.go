// Package narrow takes an installation to its least privilege: the config by the gate's own cures,
// and the cards' authority.
package narrow

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/policy"
)

// ConfigPlan is the cures of some verdicts, as one change to the config.
type ConfigPlan struct {
	ConfigChange
	Effect audit.Effect `json:"effect"`

	replan func(context.Context) (*ConfigPlan, error)
}

// PlanConfig changes nothing.
func PlanConfig(
	ctx context.Context, where statedir.Location, pathMap []string, decisions []gate.Decision,
) (*ConfigPlan, error) {
	inst, err := openclaw.Open(ctx, where, "")
	if err != nil {
		return nil, err
	}
	defer inst.Close()
	if err := inst.State.CheckOwn(); err != nil {
		return nil, err
	}
	plan := &ConfigPlan{ConfigChange: DraftConfig(inst, cures(decisions))}
	plan.replan = func(ctx context.Context) (*ConfigPlan, error) { return PlanConfig(ctx, where, pathMap, decisions) }
	if !plan.Pending() {
		return plan, nil
	}
	drafted := audit.Options{Location: where, PathMap: pathMap}
	drafted.Drafts = plan.Texts()
	plan.Effect, err = audit.EffectOf(ctx, drafted)
	if err == nil && len(plan.Effect.Widened) > 0 {
		gain := plan.Effect.Widened[0]
		plan.Refusal = fmt.Sprintf("it would give agent %s access to %s, via %s, beyond its own workspace",
			gain.Holder.ID, gain.Path, gain.Via)
	}
	for _, gain := range plan.Effect.Gained {
		if id := gain.Holder.ID; !slices.ContainsFunc(decisions, func(d gate.Decision) bool { return d.Agent == id }) {
			plan.Refusal = cmp.Or(plan.Refusal, fmt.Sprintf(
				"it would also give agent %s, which shares that setting, more access to %s; name that agent too", id, gain.Path,
			))
		}
	}
	if err == nil && plan.Refusal == "" {
		plan.Refusal, err = StoppedAgent(ctx, where, pathMap, plan.Texts())
	}
	return plan, err
}

// Reconcile gives the cures of one key the same value, so that their commands do not undo each other.
func Reconcile(ctx context.Context, where statedir.Location, decisions []gate.Decision) {
	byKey, differ := map[string][]*policy.Setting{}, false
	for _, decision := range decisions {
		for _, reason := range decision.Reasons {
			for i := range reason.Set {
				key := configdoc.Key(reason.Set[i].Path).String()
				byKey[key] = append(byKey[key], &reason.Set[i])
				differ = differ || !reflect.DeepEqual(byKey[key][0].Value, reason.Set[i].Value)
			}
		}
	}
	if !differ {
		return
	}
	inst, err := openclaw.Open(ctx, where, "")
	if err != nil {
		return // each value is still right for its own card
	}
	defer inst.Close()
	if inst.Config == nil {
		return
	}
	for _, common := range joined(inst.Config, cures(decisions)) {
		for _, setting := range byKey[configdoc.Key(common.Path).String()] {
			setting.Value = common.Value
		}
	}
}

func cures(decisions []gate.Decision) (settings []policy.Setting) {
	for _, decision := range decisions {
		for _, reason := range decision.Reasons {
			settings = append(settings, reason.Set...)
		}
	}
	return settings
}

// Apply records the change, and then makes it.
func (p *ConfigPlan) Apply(ctx context.Context) error {
	return p.Commit(ctx, "check --apply", func() (ConfigChange, error) {
		again, err := p.replan(ctx)
		if err != nil {
			return ConfigChange{}, err
		}
		return again.ConfigChange, nil
	})
}
