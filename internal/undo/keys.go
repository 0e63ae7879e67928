package undo

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/openclaw/json5edit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/changes"
)

// planKeys is given the ids of the later changes.
func (p *Plan) planKeys(ctx context.Context, later []string) error {
	inst, err := openclaw.Open(ctx, p.where, "")
	if err != nil {
		return err
	}
	defer inst.Close()
	if inst.ConfigErr != nil {
		return fmt.Errorf("mend the config first: %w", inst.ConfigErr)
	}
	p.draft = configedit.New(inst.State)
	p.draft.RemoveIfEmpty = p.record.NewConfig
	owners := keyOwners(inst.State, later)
	for i, key := range slices.Backward(p.record.Keys) {
		if err := p.planKey(i, owners[identity(key)]); err != nil {
			return err
		}
	}
	slices.Reverse(p.Reverted)
	slices.Reverse(p.Left)
	if len(p.Reverted) == 0 {
		return nil
	}
	after, err := p.draft.Load(inst.Release)
	if err != nil {
		p.Refusal = "with the changes made since, the config would not load: " + err.Error()
		return nil
	}
	if err := p.draft.Check(ctx); err != nil {
		p.Refusal = err.Error()
	}
	p.frees = slices.DeleteFunc(inst.Config.Confined(), func(id string) bool {
		return slices.Contains(after.Confined(), id)
	})
	return nil
}

func (p *Plan) planKey(index int, owner string) error {
	key := &p.record.Keys[index]
	item := ItemOf(key.Step)
	item.index = index
	if key.Undone {
		p.Already++
		return nil
	}
	if owner != "" {
		p.leave(item, fmt.Sprintf("change %s has set it since; undo that first", owner))
		return nil
	}
	standing, err := p.draft.Revert(key.Step)
	switch standing {
	case configedit.AsLeft:
		p.Reverted = append(p.Reverted, item)
	case configedit.AsBefore:
		key.Undone = true
		p.Already++
	case configedit.Different:
		p.leave(item, changedSince)
	}
	return err
}

// ItemOf describes taking back one step of an edit of the config.
func ItemOf(step configedit.Step) Item {
	return Item{Key: step.Path().String(), From: json5edit.Decode(step.After), To: json5edit.Decode(step.Before)}
}

func identity(k changes.Key) string {
	return fmt.Sprintf("%s %q %#v", k.Path(), k.Item, json5edit.Decode(k.After))
}

// keyOwners says which of some changes has last given each key each value. The value alone cannot tell.
func keyOwners(state statedir.State, ids []string) map[string]string {
	owners := map[string]string{}
	for _, id := range slices.Backward(ids) {
		record, err := changes.Read(state, id)
		if err != nil {
			continue // the key's value then decides alone
		}
		for _, key := range record.Keys {
			if !key.Undone {
				owners[identity(key)] = id
			}
		}
	}
	return owners
}

func (p *Plan) revertKeys(ctx context.Context) error {
	outcome, err := p.draft.Commit(ctx, func() (*configedit.Draft, error) {
		again, err := Prepare(ctx, p.where, p.ID)
		if err != nil {
			return nil, err
		}
		if again.Refusal != "" {
			return nil, errors.New(again.Refusal)
		}
		return again.draft, nil
	})
	if err != nil {
		return err
	}
	p.Notes = outcome.Notes
	for _, item := range p.Reverted {
		p.record.Keys[item.index].Undone = true
	}
	return nil
}
