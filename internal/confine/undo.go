package confine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/narrow"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/plugin/install"
	"github.com/remit/remit/internal/store/confined"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/undo"
)

// UndoPlan is what taking some agents' confinement back would do. Nothing has changed before [UndoPlan.Apply].
type UndoPlan struct {
	// Agents are those of the request that are confined, or of which something is recorded.
	Agents []string `json:"agents"`
	// Reverted are the keys of the config that get their old value back. Left are those that have changed since.
	Reverted []undo.Item `json:"reverted"`
	Left     []undo.Item `json:"left"`
	// File is the grants file, and Changes are its edits.
	File    string              `json:"file"`
	Changes []grants.Difference `json:"changes"`
	// Plugin is there if it is to be removed.
	Plugin *install.Plan `json:"plugin,omitempty"`
	grant.Outlook
	// Restart is true when a running Gateway will not take the change up by itself.
	Restart bool `json:"restart"`
	// Refusal says why remit cannot make the change.
	Refusal string   `json:"refusal,omitempty"`
	Applied bool     `json:"applied"`
	Notes   []string `json:"-"`
	// StillBound are the agents that leave the sandbox and keep their entry, and so have no commands.
	StillBound []string `json:"-"`

	where  grant.Where
	config *configedit.Draft
	after  *config.Config
	grants *grants.Draft // nil if nothing of them is recorded
	last   bool          // no confined agent remains, so what was common to them goes too
	tidies bool          // the record has such a thing
}

// PrepareUndo changes nothing, and needs no working sandbox.
func PrepareUndo(ctx context.Context, where grant.Where, request Request) (*UndoPlan, error) {
	grant.PrepareOutlook()
	s, err := open(ctx, where)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	ids, err := s.undoable(request)
	if err != nil {
		return nil, err
	}
	p, err := s.draftUndo(ctx, ids)
	if err != nil || !p.Pending() {
		return p, err
	}
	return p, p.foresee(ctx, s)
}

// Recorded lists the agents of which there is a record. It is empty if that cannot be read.
func Recorded(where statedir.Location) []string {
	state, err := statedir.Locate(where)
	if err != nil {
		return nil
	}
	stored, _ := confined.Read(state)
	return slices.Sorted(maps.Keys(stored.Agents))
}

// undoable also knows an agent that has left the config since it was confined.
func (s *site) undoable(request Request) ([]string, error) {
	known := s.AgentIDs()
	for _, id := range slices.Sorted(maps.Keys(s.record.Agents)) {
		if !slices.Contains(known, id) {
			known = append(known, id)
		}
	}
	ids, err := request.among(known)
	return s.withWork(ids), err
}

// withWork keeps the agents for which there is something to undo.
func (s *site) withWork(ids []string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		_, recorded := s.record.Agents[id]
		return !recorded && !s.isConfined(id)
	})
}

func (s *site) draftUndo(ctx context.Context, ids []string) (*UndoPlan, error) {
	p := &UndoPlan{Agents: ids, Reverted: []undo.Item{}, Left: []undo.Item{}, File: grants.Path(s.State), where: s.where}
	if err := p.draftConfig(ctx, s); err != nil {
		p.Refusal = err.Error()
		return p, nil
	}
	p.tidies = p.last && !(confined.Record{Common: s.record.Common}).Empty()
	p.Restart = len(p.Reverted) > 0 && !s.reloads()
	var err error
	p.grants, err = p.draftGrants(s)
	if err != nil {
		return nil, err
	}
	if p.grants != nil {
		p.Changes = grants.Diff(p.grants.Before(), p.grants.After())
	}
	return p, p.draftPlugin(ctx, s)
}

// draftGrants removes an entry only whole. A part of it would be neither the operator's nor what the agent had.
func (p *UndoPlan) draftGrants(s *site) (*grants.Draft, error) {
	frame := s.record.Common.GrantsFrame
	recorded := slices.ContainsFunc(p.Agents, func(id string) bool { return len(s.record.Agents[id].Grants) > 0 })
	if !recorded && frame == nil {
		return nil, nil
	}
	draft, err := grants.Open(s.State, s.AgentIDs())
	if err != nil {
		return nil, fmt.Errorf("correct the grants file first: %w", err)
	}
	file := draft.Before()
	for _, id := range p.Agents {
		made, present := s.record.Agents[id].Grants, ofAgent(statements(file), id)
		asLeft := within(made, present) && within(present, made) && !draft.Commented(id)
		switch {
		case len(made) == 0:
		case makesEntry(made) && (asLeft || !slices.Contains(s.AgentIDs(), id)):
			_, err = draft.RemoveEntry(id)
		case !makesEntry(made) && len(present) > 0:
			err = edit(s, draft, reversed(made))
		}
		if err != nil {
			return nil, err
		}
	}
	if p.last && frame != nil {
		draft.ShrinkTo(*frame)
	}
	return draft, nil
}

func reversed(changes []grants.Difference) (back []grants.Difference) {
	for _, change := range slices.Backward(changes) {
		change.Removed = !change.Removed
		back = append(back, change)
	}
	return back
}

func (p *UndoPlan) grantsAfter(s *site) grants.File {
	if p.grants == nil {
		return grants.Read(s.State, s.AgentIDs())
	}
	return p.grants.After()
}

func (p *UndoPlan) drafted() grant.Where {
	return p.where.With(p.config.Texts(), textOf(p.File, p.grants))
}

// draftPlugin removes a plugin that came with the confinement, unless the operator has found it other work.
func (p *UndoPlan) draftPlugin(ctx context.Context, s *site) error {
	came := s.record.Common.Plugin
	if came == nil || !p.last {
		return nil
	}
	file := p.grantsAfter(s)
	untouched := within(statements(file), came.Grants) && len(file.Mistakes) == 0
	hasWork := !untouched || s.Config.Plugins.GatePlugin().Mode == record.ModeObserve
	if hasWork {
		p.Cautions = append(p.Cautions, "The plugin stays, since its mode or the grants have changed since it was "+
			"installed. To remove it: "+s.State.Shell().Remit("plugin uninstall"))
		return nil
	}
	free, err := open(ctx, p.drafted())
	if err != nil {
		return err
	}
	defer free.Close()
	p.Plugin, err = install.PlanUninstall(free.Installation)
	if err == nil {
		p.Restart = p.Restart || p.Plugin.Restart
	}
	return err
}

func (p *UndoPlan) foresee(ctx context.Context, s *site) (err error) {
	cautions := p.Cautions
	enforced := p.Plugin == nil && s.Config.Plugins.GatePlugin().Present
	p.Outlook, err = grant.Foresee(ctx, p.drafted(), func(id string) bool {
		return enforced && slices.Contains(p.Agents, id)
	})
	if err != nil {
		return err
	}
	sh, file := s.State.Shell(), p.grantsAfter(s).At(time.Now())
	for _, id := range p.Agents {
		_, listed := file.Agents[id]
		switch {
		case slices.Contains(p.after.Confined(), id):
			cautions = append(cautions, fmt.Sprintf("Agent %s stays on the back end, by settings that remit confine did "+
				"not make. To take it off, run this command once more.", id))
		case enforced && listed && file.Binds(id) && p.after.Agent(id).Sandbox.Mode != "all":
			p.StillBound = append(p.StillBound, id)
			cautions = append(cautions, fmt.Sprintf("The entry of agent %s in the grants is yours, or has changed since, "+
				"so it stays. It binds the agent, whose commands on the host are then refused. To remove it: %s",
				id, sh.Remit("grant", id, "--remove")))
		}
	}
	p.Cautions = append(cautions, p.Cautions...)
	return p.warnOfStops(ctx)
}

// warnOfStops does not refuse, since the operator may be leaving a back end that no longer works.
func (p *UndoPlan) warnOfStops(ctx context.Context) error {
	sandboxed := func(id string) bool { return p.after.Agent(id).Sandbox.Mode != "off" }
	if len(p.Reverted) == 0 || !slices.ContainsFunc(p.Agents, sandboxed) {
		return nil
	}
	why, err := narrow.StoppedAgent(ctx, p.where.Location, p.where.PathMap, p.config.Texts())
	if why != "" {
		p.Cautions = append(p.Cautions, "Mind that "+strings.TrimSuffix(why, ".")+".")
	}
	return err
}

// Pending reports whether there is something to write, if only to the record.
func (p *UndoPlan) Pending() bool { return p.Refusal == "" && (len(p.Agents) > 0 || p.tidies) }

// Apply drafts anew, and does nothing that was not shown. The record goes last, so the next run finishes a killed one.
func (p *UndoPlan) Apply(ctx context.Context) error {
	return inTurn(ctx, p.where, func(s *site) error {
		ids := s.withWork(p.Agents)
		now, err := s.draftUndo(ctx, ids)
		if err != nil {
			return err
		}
		if !p.showed(now) {
			return errChanged
		}
		if err := now.carryOut(ctx, s); err != nil {
			return err
		}
		p.Applied, p.Plugin, p.Notes = true, now.Plugin, append(p.Notes, now.Notes...)
		for _, id := range ids {
			delete(s.record.Agents, id)
		}
		if now.last {
			s.record.Common = confined.Common{}
		}
		return s.record.Save(s.State)
	})
}

// showed leaves out what was common to the confined agents, which falls to whichever run frees the last.
func (p *UndoPlan) showed(now *UndoPlan) bool {
	unshown := slices.ContainsFunc(now.Reverted, func(item undo.Item) bool {
		same := func(shown undo.Item) bool { return reflect.DeepEqual(shown, item) }
		return item.Key != visibilityKey.String() && !slices.ContainsFunc(p.Reverted, same)
	})
	return !unshown && within(now.Changes, p.Changes)
}

// revert takes back all that the site's record has of some agents, and leaves the record alone.
func (s *site) revert(ctx context.Context, ids []string) error {
	p, err := s.draftUndo(ctx, ids)
	if err != nil {
		return err
	}
	return p.carryOut(ctx, s)
}

// carryOut writes in the reverse of the order in which an agent is confined.
func (p *UndoPlan) carryOut(ctx context.Context, s *site) error {
	if p.Refusal != "" {
		return errors.New(p.Refusal)
	}
	err := saveGrants(ctx, "remit confine --undo", p.Changes, func() (*grants.Draft, error) { return p.draftGrants(s) })
	if err != nil {
		return err
	}
	outcome, err := p.config.Commit(ctx, func() (*configedit.Draft, error) { return nil, errChanged })
	if err != nil {
		return err
	}
	p.Notes = outcome.Notes
	if p.Plugin == nil {
		p.Notes = append(p.Notes, tellPlugin(ctx, p.where)...)
		return nil
	}
	free, err := open(ctx, p.where)
	if err != nil {
		return err
	}
	defer free.Close()
	p.Plugin, err = install.PlanUninstall(free.Installation)
	if err != nil || len(p.Plugin.Confined) > 0 {
		return err
	}
	err = p.Plugin.Apply(ctx)
	p.Notes = append(p.Notes, p.Plugin.Notes...)
	return err
}
