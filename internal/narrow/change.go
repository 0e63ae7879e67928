package narrow

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/changes"
	"github.com/remit/remit/policy"
)

// ConfigChange is some settings as one change to the config, which remit undo can take back.
type ConfigChange struct {
	Edits []Edit `json:"edits"`
	// Refusal says why remit will not make the change.
	Refusal string `json:"refusal,omitempty"`
	Applied bool   `json:"applied"`
	// ChangeID names the record of the change, and Undo holds the shell lines that take it back.
	ChangeID string   `json:"changeId,omitempty"`
	Undo     []string `json:"undo"`
	Notes    []string `json:"-"`

	state statedir.State
	draft *configedit.Draft
}

// Has reports whether each of the edits is one of its own, so that whoever has seen it has seen them.
func (c *ConfigChange) Has(edits []Edit) bool {
	return !slices.ContainsFunc(edits, func(edit Edit) bool {
		return !slices.ContainsFunc(c.Edits, func(own Edit) bool { return reflect.DeepEqual(own, edit) })
	})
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

// DraftConfig changes nothing. A setting with no value removes its key. A config that does not load gets no edits.
func DraftConfig(inst *openclaw.Installation, settings []policy.Setting) ConfigChange {
	c := ConfigChange{Edits: []Edit{}, Undo: []string{}, state: inst.State, draft: configedit.New(inst.State)}
	if inst.Config == nil {
		return c
	}
	settings = joined(inst.Config, settings)
	for _, setting := range settings {
		key := configdoc.Key(setting.Path)
		edit, changes := editOf(key, inst.Config.Value(key), setting.Value)
		if len(changes) == 0 {
			continue
		}
		changes, err := c.draft.Apply(changes)
		if err != nil {
			c.Refusal = err.Error()
			return c
		}
		edit.File = changes[0].File
		if key[0] != "agents" || key[1] == "defaults" {
			edit.Agents = affected(inst, key)
		}
		c.Edits = append(c.Edits, edit)
	}
	if len(c.Edits) > 0 {
		c.Refusal = c.readBack(inst, settings)
	}
	return c
}

// Pending reports whether there is something to write.
func (c *ConfigChange) Pending() bool { return len(c.Edits) > 0 && c.Refusal == "" }

// Texts gives the new text of each changed file, for [statedir.Location.Drafts].
func (c *ConfigChange) Texts() map[string]string { return c.draft.Texts() }

// joined has each key once. Of the values for one list, an item stays if all keep it, and comes if any adds it.
func joined(cfg *config.Config, all []policy.Setting) (settings []policy.Setting) {
	places := map[string]int{}
	for _, setting := range all {
		key := configdoc.Key(setting.Path)
		at, repeated := places[key.String()]
		if !repeated {
			places[key.String()], settings = len(settings), append(settings, setting)
			continue
		}
		old, _ := cfg.Value(key).([]any)
		ours, isList := settings[at].Value.([]any)
		if isList {
			theirs, _ := setting.Value.([]any)
			settings[at].Value = append(minus(ours, minus(old, theirs)), minus(minus(theirs, old), ours)...)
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
		change := configedit.Change{Key: key}
		if value != nil {
			change.Value = configedit.Literal(value)
		}
		return Edit{Key: key.String(), Old: old, New: value}, []configedit.Change{change}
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
func (c *ConfigChange) readBack(inst *openclaw.Installation, settings []policy.Setting) string {
	edited, err := c.draft.Load(inst.Release)
	if err != nil {
		return "the edited config would not load: " + err.Error()
	}
	for _, setting := range settings {
		key := configdoc.Key(setting.Path)
		_, left := editOf(key, edited.Value(key), setting.Value)
		if len(left) > 0 {
			return fmt.Sprintf("%s cannot be edited in place, because of an include or a repeated key", key)
		}
	}
	return ""
}

// Commit records the change under the name of a command, and then makes it. If the config has changed meanwhile,
// redraft has to plan it again.
func (c *ConfigChange) Commit(ctx context.Context, command string, redraft func() (ConfigChange, error)) error {
	record, err := changes.Begin(c.state, changes.ConfigChange(command, c.draft))
	if err != nil {
		return err
	}
	outcome, err := c.Write(ctx, redraft)
	if err != nil {
		if !outcome.Partial {
			record.Abandon()
		}
		return err
	}
	c.ChangeID, c.Undo = record.ID, record.Lines()
	if err := record.Finish(); err != nil {
		c.Notes = append(c.Notes, err.Error())
	}
	return nil
}

// Steps are what a record needs to take the change back.
func (c *ConfigChange) Steps() []configedit.Step { return c.draft.Steps() }

// Write is [ConfigChange.Commit] for a caller that keeps a record of its own.
func (c *ConfigChange) Write(ctx context.Context, redraft func() (ConfigChange, error)) (configedit.Outcome, error) {
	outcome, err := c.draft.Commit(ctx, func() (*configedit.Draft, error) {
		again, err := redraft()
		if err != nil {
			return nil, err
		}
		if again.Refusal != "" {
			return nil, errors.New(again.Refusal)
		}
		return again.draft, nil
	})
	c.Applied, c.Notes = err == nil, outcome.Notes
	return outcome, err
}
