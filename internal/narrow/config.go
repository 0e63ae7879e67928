// Package narrow takes an installation to its least privilege: the config by the gate's own cures,
// and the cards' authority.
package narrow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/changes"
	"github.com/remit/remit/policy"
)

// ConfigPlan is the cures of some verdicts, as one change to the config.
type ConfigPlan struct {
	Edits  []Edit       `json:"edits"`
	Effect audit.Effect `json:"effect"`
	// Refusal says why remit will not make the change.
	Refusal string `json:"refusal,omitempty"`
	Applied bool   `json:"applied"`
	// ChangeID names the record of the change, and Undo holds the shell lines that take it back.
	ChangeID string   `json:"changeId,omitempty"`
	Undo     []string `json:"undo"`
	Notes    []string `json:"-"`

	state  statedir.State
	draft  *configedit.Draft
	replan func(context.Context) (*ConfigPlan, error)
}

// Edit is the change to one key. For a list, Old and New hold only the items that go and come.
type Edit struct {
	Key  string `json:"key"`
	File string `json:"file"`
	Old  any    `json:"old"`
	New  any    `json:"new"`
	// Agents are those whose settings a global key changes.
	Agents []string `json:"agents,omitempty"`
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
	plan := &ConfigPlan{Edits: []Edit{}, Undo: []string{}, state: inst.State, draft: configedit.New(inst.State)}
	plan.replan = func(ctx context.Context) (*ConfigPlan, error) { return PlanConfig(ctx, where, pathMap, decisions) }
	if err := inst.State.CheckOwn(); err != nil || inst.Config == nil {
		return plan, err
	}
	for _, setting := range joined(inst.Config, decisions) {
		key := configdoc.Key(setting.Path)
		edit, changes := editOf(key, inst.Config.Value(key), setting.Value)
		if len(changes) == 0 {
			continue
		}
		changes, err = plan.draft.Apply(changes)
		if err != nil {
			plan.Refusal = err.Error()
			return plan, nil
		}
		edit.File = changes[0].File
		if key[0] != "agents" || key[1] == "defaults" {
			edit.Agents = affected(inst, key)
		}
		plan.Edits = append(plan.Edits, edit)
	}
	if len(plan.Edits) == 0 {
		return plan, nil
	}
	plan.Refusal = plan.readBack(inst, decisions)
	if plan.Refusal != "" {
		return plan, nil
	}
	drafted := audit.Options{Location: where, PathMap: pathMap}
	drafted.Drafts = plan.draft.Texts()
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
		plan.Refusal, err = StoppedAgent(ctx, where, pathMap, plan.draft.Texts())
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
	for _, common := range joined(inst.Config, decisions) {
		for _, setting := range byKey[configdoc.Key(common.Path).String()] {
			setting.Value = common.Value
		}
	}
}

// joined has each key once. Of the values for one list, an item stays if all keep it, and comes if any adds it.
func joined(cfg *config.Config, decisions []gate.Decision) (settings []policy.Setting) {
	places := map[string]int{}
	for _, decision := range decisions {
		for _, reason := range decision.Reasons {
			for _, setting := range reason.Set {
				key := configdoc.Key(setting.Path)
				at, repeated := places[key.String()]
				if !repeated {
					places[key.String()], settings = len(settings), append(settings, setting)
					continue
				}
				old, _ := cfg.Value(key).([]any)
				if ours, isList := settings[at].Value.([]any); isList {
					theirs, _ := setting.Value.([]any)
					settings[at].Value = append(minus(ours, minus(old, theirs)), minus(minus(theirs, old), ours)...)
				}
			}
		}
	}
	return settings
}

func minus(items, others []any) []any {
	return slices.DeleteFunc(slices.Clone(items), func(item any) bool { return slices.Contains(others, item) })
}

// editOf changes a list item by item, so that the others keep their comments and variables.
func editOf(key configdoc.Key, old, value any) (Edit, []configedit.Change) {
	was, wasList := old.([]any)
	now, _ := value.([]any)
	if !wasList {
		if reflect.DeepEqual(old, value) {
			return Edit{}, nil
		}
		return Edit{Key: key.String(), Old: old, New: value}, []configedit.Change{
			{Key: key, Value: configedit.Literal(value)},
		}
	}
	var changes []configedit.Change
	for i, item := range slices.Backward(was) {
		if !slices.Contains(now, item) {
			changes = append(changes, configedit.Change{Key: append(slices.Clip(key), i)})
		}
	}
	for _, item := range minus(now, was) {
		changes = append(changes, configedit.Change{Key: append(slices.Clip(key), len(was)), Value: configedit.Literal(item)})
	}
	return Edit{Key: key.String(), Old: minus(was, now), New: minus(now, was)}, changes
}

// affected lists the agents that a global key reaches: all but those with a value of their own in its place.
func affected(inst *openclaw.Installation, key configdoc.Key) (agents []string) {
	below := key
	if key[0] == "agents" {
		below = key[2:]
	}
	// These lists add to the agent's own.
	adds := slices.Contains([]string{"tools.allow", "tools.deny", "sandbox.docker.binds"}, below.String()) ||
		below[len(below)-1] == "sessionToolsVisibility"
	for _, agent := range inst.Config.Roster {
		if adds || agent.Key == nil || inst.Config.Value(slices.Concat(agent.Key, below)) == nil {
			agents = append(agents, agent.ID)
		}
	}
	return agents
}

// readBack says why the draft does not have the values that were meant, as with a key that is written twice.
func (p *ConfigPlan) readBack(inst *openclaw.Installation, decisions []gate.Decision) string {
	edited, err := p.draft.Load(inst.Release)
	if err != nil {
		return "the edited config would not load: " + err.Error()
	}
	for _, setting := range joined(inst.Config, decisions) {
		key := configdoc.Key(setting.Path)
		if _, left := editOf(key, edited.Value(key), setting.Value); len(left) > 0 {
			return fmt.Sprintf("%s cannot be edited in place, because of an include or a repeated key", key)
		}
	}
	return ""
}

// Apply records the change, and then makes it.
func (p *ConfigPlan) Apply(ctx context.Context) error {
	record, err := changes.Begin(p.state, changes.ConfigChange("check --apply", p.draft))
	if err != nil {
		return err
	}
	outcome, err := p.draft.Commit(ctx, func() (*configedit.Draft, error) {
		again, err := p.replan(ctx)
		if err != nil {
			return nil, err
		}
		if again.Refusal != "" {
			return nil, errors.New(again.Refusal)
		}
		return again.draft, nil
	})
	if err != nil {
		if !outcome.Partial {
			record.Abandon()
		}
		return err
	}
	p.Applied, p.ChangeID, p.Undo, p.Notes = true, record.ID, record.Lines(), outcome.Notes
	if err := record.Finish(); err != nil {
		p.Notes = append(p.Notes, err.Error())
	}
	return nil
}
