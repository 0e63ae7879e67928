package confine

import (
	"context"
	"fmt"
	"slices"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/openclaw/json5edit"
	"github.com/remit/remit/internal/undo"
)

// entryDepth is the length of the key of an agent's entry, in either form of the roster.
const entryDepth = 3

// draftConfig gives an error that says why the config cannot be edited.
func (p *UndoPlan) draftConfig(ctx context.Context, s *site) (err error) {
	p.config = configedit.New(s.State)
	others := slices.DeleteFunc(s.Config.Confined(), func(id string) bool { return slices.Contains(p.Agents, id) })
	p.last = len(others) == 0 && !slices.ContainsFunc(p.Agents, s.staysConfined)
	if p.last { // first, since an agent's keys may have made the objects that hold these
		if err := p.revertAll(s.record.Common.Keys); err != nil {
			return err
		}
	}
	for _, id := range slices.Backward(p.Agents) {
		if _, recorded := s.record.Agents[id]; recorded {
			err = p.revertAll(s.stepsOf(id))
		} else {
			err = p.takeOff(s, id)
		}
		if err != nil {
			return err
		}
	}
	slices.Reverse(p.Reverted)
	slices.Reverse(p.Left)
	p.after, err = p.config.Load(s.Release)
	if err != nil {
		return fmt.Errorf("with the changes made since, the config would not load: %w", err)
	}
	if len(p.Reverted) == 0 {
		return nil
	}
	return p.config.Check(ctx)
}

// staysConfined reports whether an agent is on the back end even without its recorded changes.
func (s *site) staysConfined(id string) bool {
	if _, recorded := s.record.Agents[id]; !recorded {
		return false
	}
	trial := UndoPlan{config: configedit.New(s.State)}
	if trial.revertAll(s.stepsOf(id)) != nil {
		return false // the real attempt reports it
	}
	after, err := trial.config.Load(s.Release)
	return err == nil && slices.Contains(after.Confined(), id)
}

// stepsOf follows an agent's entry to where it is today, since OpenClaw turns a list of agents into a keyed roster.
func (s *site) stepsOf(id string) (steps []configedit.Step) {
	entry := s.Config.Agent(id).Key
	for _, step := range s.record.Agents[id].Keys {
		key := step.Path()
		if entry == nil || len(key) <= entryDepth {
			continue
		}
		step.Key, step.Item = slices.Concat(entry, key[entryDepth:]), ""
		// Beside others, an agent that was implicit needs its entry.
		if len(s.Config.Roster) > 1 || key[1] != entry[1] {
			step.Created = min(step.Created, len(key)-entryDepth-1)
		}
		if key[entryDepth] != "id" || step.Created > 0 && s.holdsOnlyRecorded(id) {
			steps = append(steps, step)
		}
	}
	return steps
}

// holdsOnlyRecorded reports whether the entry that an implicit agent was given in a list has gained nothing since.
func (s *site) holdsOnlyRecorded(id string) bool {
	entry, trial := s.Config.Agent(id).Key, configedit.New(s.State)
	for _, step := range slices.Backward(s.record.Agents[id].Keys) {
		if key := step.Path(); len(key) > entryDepth && key[entryDepth] != "id" {
			_, _ = trial.Revert(step) // one that fails leaves its key
		}
	}
	after, err := trial.Load(s.Release)
	return err == nil && len(after.Root.At(entry).Keys()) == 1
}

func (p *UndoPlan) revertAll(steps []configedit.Step) error {
	for _, step := range slices.Backward(steps) {
		standing, err := p.config.Revert(step)
		if err != nil {
			return err
		}
		item := undo.ItemOf(step)
		switch standing {
		case configedit.AsLeft:
			p.Reverted = append(p.Reverted, item)
		case configedit.Different:
			item.Reason = "it has changed since"
			p.Left = append(p.Left, item)
		case configedit.AsBefore:
		}
	}
	return nil
}

// takeOff is for an agent that was confined by hand. It is left to the defaults, unless those would confine it too.
func (p *UndoPlan) takeOff(s *site, id string) error {
	entry, needsID := s.entryKey(id)
	key := func(names ...any) configdoc.Key { return slices.Concat(entry, names) }
	var changes []configedit.Change
	if needsID {
		changes = append(changes, configedit.Change{Key: key("id"), Value: configedit.Literal(id)})
	}
	if s.Config.Value(configdoc.Key{"agents", "defaults", "sandbox", "backend"}) == input.OwnBackend {
		changes = append(changes, configedit.Change{Key: key("sandbox", "mode"), Value: configedit.Literal("off")})
	} else {
		changes = append(changes, configedit.Change{Key: key("sandbox", "mode")}, configedit.Change{
			Key: key("sandbox", "backend"),
		})
	}
	changes = slices.DeleteFunc(changes, func(c configedit.Change) bool {
		return c.Value == nil && s.Config.Value(c.Key) == nil
	})
	for _, change := range slices.Backward(changes) {
		item := undo.Item{
			Key: change.Key.String(), From: s.Config.Value(change.Key), To: json5edit.Decode(string(change.Value)),
		}
		p.Reverted = append(p.Reverted, item)
	}
	_, err := p.config.Apply(changes, key("sandbox"))
	return err
}
