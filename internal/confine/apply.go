package confine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/narrow"
	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/confined"
	"github.com/remit/remit/internal/store/grants"
)

var errChanged = errors.New("the config or the grants have changed meanwhile; nothing was written, " +
	"so run the command again")

// inTurn opens the installation once no other run is changing it.
func inTurn(ctx context.Context, where grant.Where, do func(*site) error) error {
	state, err := statedir.Locate(where.Location)
	if err != nil {
		return err
	}
	unlock, err := confined.Lock(ctx, state)
	if err != nil {
		return err
	}
	defer unlock()
	s, err := open(ctx, where)
	if err != nil {
		return err
	}
	defer s.Close()
	return do(s)
}

// Apply drafts anew, since the files may have moved on while the plan was read, and does nothing that was not shown.
func (p *Plan) Apply(ctx context.Context) error {
	return inTurn(ctx, p.where, func(s *site) error {
		now, err := s.draft(ctx, p.request)
		switch {
		case err != nil:
			return err
		case now.Refusal != "":
			return errors.New(now.Refusal)
		case !p.showed(now):
			return errChanged
		}
		p.gatewayRan = s.gatewayRuns(ctx)
		if err := now.carryOut(ctx, s); err != nil {
			return err
		}
		p.Applied, p.Plugin, p.Config = true, now.Plugin, now.Config
		p.Notes = slices.Concat(p.Notes, now.Config.Notes, tellPlugin(ctx, p.where))
		return nil
	})
}

func (p *Plan) showed(now *Plan) bool {
	return p.Config.Has(now.Config.Edits) && slices.Equal(p.ids(), now.ids()) && within(now.Changes, p.Changes)
}

// carryOut records the change before it makes it, and takes it back if it cannot make all of it.
func (p *Plan) carryOut(ctx context.Context, s *site) error {
	own := p.record(s)
	whole := s.joined(own)
	if err := whole.Save(s.State); err != nil {
		return fmt.Errorf("record the change: %w", err)
	}
	if err := p.write(ctx, s); err != nil {
		return p.takeBack(context.WithoutCancel(ctx), s, own, err)
	}
	for _, id := range p.ids() {
		if agent, recorded := whole.Agents[id]; recorded {
			agent.Unfinished = false
			whole.Agents[id] = agent
		}
	}
	return whole.Save(s.State)
}

// write has an order in which a kill leaves every agent able to run. The back end comes before the config names it.
// The entry comes last: until then the sandbox has only the workspace, whereas an entry alone would
// refuse all commands.
func (p *Plan) write(ctx context.Context, s *site) error {
	if !p.Plugin.Empty() {
		if err := p.Plugin.Apply(ctx); err != nil {
			return err
		}
	}
	_, err := p.Config.Write(ctx, func() (narrow.ConfigChange, error) {
		again, err := open(ctx, p.where)
		if err != nil {
			return narrow.ConfigChange{}, err
		}
		defer again.Close()
		return narrow.DraftConfig(again.Installation, p.settings), nil
	})
	if err != nil {
		return err
	}
	return saveGrants(ctx, "remit confine", p.Changes, func() (*grants.Draft, error) {
		draft, err := openGrants(s)
		if err != nil {
			return nil, err
		}
		return draft, edit(s, draft, p.Changes)
	})
}

func (p *Plan) takeBack(ctx context.Context, s *site, own confined.Record, cause error) error {
	now, err := open(ctx, p.where)
	if err == nil {
		defer now.Close()
		// The grants are written last and in one step, so they are as they were.
		now.record = confined.Record{Agents: map[string]confined.Agent{}, Common: own.Common}
		now.record.Common.GrantsFrame = nil
		for id, agent := range own.Agents {
			now.record.Agents[id] = confined.Agent{Keys: agent.Keys}
		}
		err = now.revert(ctx, slices.Sorted(maps.Keys(own.Agents)))
	}
	if err != nil {
		return fmt.Errorf("%w\nWhat had been done could not be taken back: %w\nRun the command again to finish, or run %s",
			cause, err, s.State.Shell().Remit("confine --undo", p.ids()...))
	}
	return errors.Join(fmt.Errorf("%w\nWhat had been done was taken back", cause), s.record.Save(s.State))
}

// record is that of this plan alone.
func (p *Plan) record(s *site) confined.Record {
	own := confined.Record{Agents: map[string]confined.Agent{}}
	steps := p.Config.Steps()
	for _, id := range p.ids() {
		entry, _ := s.entryKey(id)
		agent := confined.Agent{Grants: ofAgent(p.Changes, id), Unfinished: true}
		steps = slices.DeleteFunc(slices.Clone(steps), func(step configedit.Step) bool {
			inEntry := len(step.Key) > len(entry) && slices.Equal(step.Key[:len(entry)], entry)
			if inEntry {
				agent.Keys = append(agent.Keys, step)
			}
			return inEntry
		})
		if len(agent.Keys)+len(agent.Grants) > 0 {
			own.Agents[id] = agent
		}
	}
	own.Common.Keys = steps
	if p.grants.Changed() {
		own.Common.GrantsFrame = new(p.frame)
	}
	if !s.Config.Plugins.GatePlugin().Present {
		own.Common.Plugin = &confined.Plugin{Grants: statements(p.grants.Before())}
	}
	return own
}

// joined adds a plan's record to the stored one. A key that is recorded twice is taken back in two steps.
func (s *site) joined(own confined.Record) confined.Record {
	whole := confined.Record{Agents: maps.Clone(s.record.Agents), Common: s.record.Common}
	for id, agent := range own.Agents {
		earlier := whole.Agents[id]
		agent.Keys = slices.Concat(earlier.Keys, agent.Keys)
		if !earlier.Unfinished && !makesEntry(agent.Grants) || len(agent.Grants) == 0 && s.isConfined(id) {
			agent.Grants = slices.Concat(earlier.Grants, agent.Grants)
		}
		whole.Agents[id] = agent
	}
	whole.Common.Keys = slices.Concat(whole.Common.Keys, own.Common.Keys)
	whole.Common.GrantsFrame = cmp.Or(whole.Common.GrantsFrame, own.Common.GrantsFrame)
	whole.Common.Plugin = cmp.Or(whole.Common.Plugin, own.Common.Plugin)
	return whole
}

func makesEntry(changes []grants.Difference) bool {
	return slices.ContainsFunc(changes, func(change grants.Difference) bool { return change.Kind == grants.KindEntry })
}
