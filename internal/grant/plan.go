package grant

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/remit/remit/internal/exempt"
	"github.com/remit/remit/internal/narrow"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/plugin/status"
	"github.com/remit/remit/internal/store/grants"
)

const (
	// maxAttempts bounds the races with other writers. Each that is lost, another has won.
	maxAttempts = 100
	// proofWait keeps a Gateway that does not answer from holding up a grant.
	proofWait = 5 * time.Second
)

// Plan is what one request would do. Nothing has changed before [Plan.Apply].
type Plan struct {
	File    string              `json:"file"`
	Changes []grants.Difference `json:"changes"`
	Config  ConfigChange        `json:"config"`
	Outlook
	// Enforcement is absent when the file binds nobody.
	Enforcement *Enforcement `json:"enforcement,omitempty"`
	// Refusal says why remit will not make the edit.
	Refusal string   `json:"refusal,omitempty"`
	Applied bool     `json:"applied"`
	Notes   []string `json:"-"`
	// Confined are the agents whose every session the kernel holds.
	Confined []string `json:"-"`

	where   Where
	state   statedir.State
	roster  []string
	request Request
	edit    edit
	draft   *grants.Draft
}

// Prepare changes nothing. What the file could not take, such as a glob or an unknown agent, is an error.
func Prepare(ctx context.Context, where Where, request Request) (*Plan, error) {
	PrepareOutlook()
	before, err := openView(ctx, where)
	if err != nil {
		return nil, err
	}
	defer before.close()
	state := before.inst.State
	if before.inst.ConfigErr != nil {
		return nil, fmt.Errorf("correct OpenClaw's config first, which names the agents: %w", before.inst.ConfigErr)
	}
	if err := state.CheckOwn(); err != nil {
		return nil, err
	}
	p := &Plan{
		File: grants.Path(state), Config: ConfigChange{ConfigChange: narrow.DraftConfig(before.inst, nil)},
		where: where, state: state, roster: before.inst.AgentIDs(), request: request,
		Confined: before.inst.Config.WhollyConfined(),
	}
	p.Notes, err = p.draftGrants()
	if err != nil {
		return nil, err
	}
	p.Changes = grants.Diff(p.draft.Before(), p.draft.After())
	after, err := openView(ctx, p.drafted())
	if err != nil {
		return nil, err
	}
	defer after.close()
	if !request.LeaveConfig {
		if err := p.planConfig(ctx, after); err != nil {
			return nil, err
		}
	}
	if p.Config.Pending() {
		after, err = openView(ctx, p.drafted())
		if err != nil {
			return nil, err
		}
		defer after.close()
	}
	return p, p.foresee(ctx, before, after)
}

// draftGrants counts the time of a grant from now.
func (p *Plan) draftGrants() (notes []string, err error) {
	p.edit, err = p.request.edit(p.state, time.Now())
	if err == nil {
		p.draft, notes, err = p.edit.draft(p.state, p.roster)
	}
	return notes, err
}

// drafted is the installation as the plan would leave it.
func (p *Plan) drafted() Where {
	where := p.where.With()
	if p.Config.Pending() {
		where = where.With(p.Config.Texts())
	}
	if p.draft.Changed() {
		where.Drafts[p.File] = p.draft.Text()
	}
	return where
}

func (p *Plan) planConfig(ctx context.Context, granted *view) (err error) {
	p.Config, err = p.edit.draftConfig(ctx, p.where, granted)
	if err == nil && p.Config.Pending() {
		p.Config.Refusal, err = narrow.StoppedAgent(ctx, p.where.Location, p.where.PathMap, p.Config.Texts())
	}
	if p.Config.Refusal != "" {
		p.Notes = append(p.Notes, "the config stays as it is: "+p.Config.Refusal)
	}
	return err
}

// foresee asks the model what the drafts would come to.
func (p *Plan) foresee(ctx context.Context, before, after *view) error {
	standings, err := after.standings(ctx, func(agent string) bool { return agent == p.edit.id() })
	if err != nil {
		return err
	}
	has := standings[p.edit.id()]
	p.Refusal = p.protectedWrite(has)
	if p.Refusal != "" {
		return nil
	}
	p.Cautions = p.cautions(after, has)
	p.Notes = append(p.Notes, p.absentPaths()...)
	open, err := after.gaps(ctx, p.edit.concerns)
	if err != nil {
		return err
	}
	p.Gaps = gapFindings(open)
	if slices.ContainsFunc(p.roster, after.binds) || p.request.RequireApproval {
		asking, cancel := context.WithTimeout(ctx, proofWait)
		defer cancel()
		p.Enforcement = new(enforcementOf(status.Verify(asking, before.inst), before.inst.State.Shell()))
	}
	if !p.Pending() {
		return nil
	}
	withdrawn := func(agent string) bool { return p.edit.remove && p.edit.concerns(agent) }
	return p.compare(ctx, p.drafted(), before, after, withdrawn)
}

// asked lists the paths of one kind that the request gives, as the file reads them.
func (p *Plan) asked(kinds ...grants.Kind) (paths []string) {
	for _, grant := range p.edit.grants {
		if !p.edit.remove && slices.Contains(kinds, grant.Kind) {
			paths = append(paths, p.absolute(grant.Value))
		}
	}
	return paths
}

func (p *Plan) protectedWrite(has standing) string {
	for _, path := range p.asked(grants.KindWrite) {
		for _, protected := range has.ProtectedWrites {
			if protected.Path == path {
				return fmt.Sprintf("%s is protected (%s), and cannot be granted for writing (path.protected)", path, protected.What)
			}
		}
	}
	return ""
}

func (p *Plan) absentPaths() (notes []string) {
	for _, path := range p.asked(grants.KindRead, grants.KindWrite, grants.KindNever) {
		_, err := os.Stat(path)
		if errors.Is(err, fs.ErrNotExist) {
			notes = append(notes, path+" does not exist yet")
		}
	}
	return notes
}

// Pending reports whether there is something to write.
func (p *Plan) Pending() bool { return p.Refusal == "" && (p.draft.Changed() || p.Config.Pending()) }

// Apply saves the grants, and then changes the config. It keeps what another has changed in either meanwhile.
func (p *Plan) Apply(ctx context.Context) error {
	if err := p.saveGrants(ctx); err != nil {
		return err
	}
	p.Applied = true
	if err := p.tellPlugin(ctx); err != nil {
		p.Notes = append(p.Notes, "the plugin will learn by itself who is bound: "+err.Error())
	}
	if !p.Config.Pending() {
		return nil
	}
	if err := p.changeConfig(ctx); err != nil {
		return fmt.Errorf("the grants are saved, but the config is not: %w", err)
	}
	return nil
}

// saveGrants makes the edit anew, since the file and the time have moved on while the plan was read.
func (p *Plan) saveGrants(ctx context.Context) error {
	for range maxAttempts {
		if _, err := p.draftGrants(); err != nil {
			return err
		}
		changes := grants.Diff(p.draft.Before(), p.draft.After())
		if slices.ContainsFunc(changes, p.unforeseen) {
			break
		}
		err := p.draft.Save(ctx, grants.Author{How: "remit grant"})
		if !errors.Is(err, grants.ErrChanged) {
			p.Changes = changes
			return err
		}
	}
	return grants.ErrChanged
}

// unforeseen is true of an entry that would come or go though the plan did not say so, which moves far more access
// than the request names.
func (p *Plan) unforeseen(change grants.Difference) bool {
	return change.Kind == grants.KindEntry && !slices.Contains(p.Changes, change)
}

func (p *Plan) tellPlugin(ctx context.Context) error {
	inst, err := openclaw.Open(ctx, p.where.Location, "")
	if err != nil {
		return err
	}
	defer inst.Close()
	return exempt.Refresh(ctx, inst)
}
