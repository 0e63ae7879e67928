package grant

import (
	"context"
	"errors"

	"maps"
	"slices"

	"github.com/remit/remit/internal/narrow"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/json5edit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/changes"
	"github.com/remit/remit/policy"
)

// command names the changes to the config in the list of remit undo.
const command = "grant"

// ConfigChange has the changes to OpenClaw's config that close gaps, or let a grant take effect.
type ConfigChange struct {
	narrow.ConfigChange
	// Reasons say what is amiss without them.
	Reasons []string `json:"reasons"`
}

// With reads the drafts in place of their files.
func (w Where) With(drafts ...map[string]string) Where {
	w.Drafts = map[string]string{}
	for _, texts := range drafts {
		maps.Copy(w.Drafts, texts)
	}
	return w
}

// draftConfig plans what the config needs beside the grants that the view has, for the agents concerned.
func (e edit) draftConfig(ctx context.Context, where Where, v *view) (change ConfigChange, err error) {
	settings, err := e.reopening(ctx, v)
	if err != nil {
		return ConfigChange{}, err
	}
	reopened := v
	if len(settings) > 0 {
		change.Reasons = []string{"an earlier grant has kept agent " + e.id() + " in its workspace"}
		draft := narrow.DraftConfig(v.inst, settings)
		reopened, err = openView(ctx, where.With(v.inst.State.Drafts, draft.Texts()))
		if err != nil {
			return ConfigChange{}, err
		}
		defer reopened.close()
	}
	open, err := reopened.gaps(ctx, e.concerns)
	for _, gap := range open {
		if len(gap.Set) > 0 {
			settings, change.Reasons = append(settings, gap.Set...), append(change.Reasons, gap.Message)
		}
	}
	change.ConfigChange = narrow.DraftConfig(v.inst, settings)
	return change, err
}

// reopening takes back a tools.fs.workspaceOnly that an earlier grant set, once the agent is to have more than its
// workspace. One that the operator set is theirs to change.
func (e edit) reopening(ctx context.Context, v *view) ([]policy.Setting, error) {
	agent := v.inst.Config.Agent(e.agent)
	if e.agent == "" || !v.inst.Config.WorkspaceOnly(agent) {
		return nil, nil
	}
	setting, ours := WorkspaceOnlyReversal(v.inst.State, agent)
	if !ours {
		return nil, nil
	}
	standings, err := v.standings(ctx, e.concerns)
	has := standings[agent.ID]
	keptOut := slices.ContainsFunc(has.Idle, func(idle idlePath) bool { return idle.KeptOutBy == ByWorkspaceOnly })
	if err != nil || has.Bound && !keptOut && !e.removesEntry() {
		return nil, err
	}
	return []policy.Setting{setting}, nil
}

// WorkspaceOnlyReversal gives the setting that takes back an agent's tools.fs.workspaceOnly, if a grant has set that.
func WorkspaceOnlyReversal(state statedir.State, agent config.Agent) (setting policy.Setting, ours bool) {
	key := workspaceOnlyKey(agent)
	before, ours := setByGrant(state, key, agent.ID)
	return policy.Setting{Path: policy.Key(key), Value: before}, ours
}

// workspaceOnlyKey is the global one for the agent of a config that lists none.
func workspaceOnlyKey(agent config.Agent) configdoc.Key {
	return slices.Concat(agent.Key, configdoc.Key{"tools", "fs", "workspaceOnly"})
}

// setByGrant reports whether the latest recorded change to an agent's key is a grant's that turned it on.
func setByGrant(state statedir.State, key configdoc.Key, agent string) (before any, ours bool) {
	ids, _ := changes.IDs(state) // without its record, the key counts as the operator's
	for _, id := range ids {
		record, err := changes.Read(state, id)
		if err != nil {
			continue
		}
		for _, step := range record.Keys {
			if !step.Undone && sameKey(step.Step, key, agent) {
				return json5edit.Decode(step.Before), record.Command == command && step.After == "true"
			}
		}
	}
	return nil, false
}

// sameKey knows an agent in a list by its id, since its number can change.
func sameKey(step configedit.Step, key configdoc.Key, agent string) bool {
	path := step.Path()
	if step.Item == "" || len(path) != len(key) {
		return path.String() == key.String()
	}
	return ident.NormalizeAgentID(step.Item) == agent && path[3:].String() == key[3:].String()
}

// changeConfig follows the saving of the grants. Another grant may have come between, so the change is planned again,
// and made if it does nothing that was not shown.
func (p *Plan) changeConfig(ctx context.Context) error {
	redraft := func() (narrow.ConfigChange, error) {
		v, err := openView(ctx, p.where)
		if err != nil {
			return narrow.ConfigChange{}, err
		}
		defer v.close()
		if v.inst.ConfigErr != nil {
			return narrow.ConfigChange{}, v.inst.ConfigErr
		}
		change, err := p.edit.draftConfig(ctx, p.where, v)
		return change.ConfigChange, err
	}
	for range maxAttempts {
		change, err := redraft()
		switch {
		case err != nil:
			return err
		case change.Refusal != "":
			return errors.New(change.Refusal)
		case !p.Config.Has(change.Edits):
			return configedit.ErrChanged
		case change.Pending():
			err = change.Commit(ctx, command, redraft)
		}
		if !errors.Is(err, configedit.ErrChanged) {
			p.Config.ConfigChange, p.Notes = change, append(p.Notes, change.Notes...)
			return err
		}
	}
	return configedit.ErrChanged
}
