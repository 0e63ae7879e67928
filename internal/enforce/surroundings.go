package enforce

import (
	"cmp"
	"context"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/remit/remit/internal/enforce/toolpath"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/policy"
)

// surroundings are what a run's calls are judged by, besides the card, which is read for each. They never change.
type surroundings struct {
	view   *view // nil if they have not been read
	rules  *policy.Evaluator
	config *config.Config  // nil if it does not load
	stored *config.Session // kept for a whole turn, as OpenClaw keeps the tools that it made by it

	verdict  input.CallVerdict
	reasons  []policy.Reason // of that verdict
	neighbor bool            // another container could write the folder

	facts         input.Access // those on which the next rests
	access        *sessionAccess
	onKernel      bool // it is in a sandbox of remit's own back end
	workspaceOnly bool
	listed        bool // its agent has an entry in the grants file
	barriers      facts.Barriers

	files           toolpath.View
	attachments     string
	storesAuthority bool
}

func unread() *surroundings { return &surroundings{access: &sessionAccess{}} }

// standing is what gathering needs to know of a run. It is a copy, so that the run's calls need not wait meanwhile.
type standing struct {
	session  Session
	card     runCard
	folder   string // a card's
	admitted []string
	stored   *config.Session
}

func (r *run) standing() standing {
	session := r.session()
	session.Model, session.Caller = r.Model, r.Run.Caller
	of := standing{session: session, card: r.lastCard, folder: r.folder, admitted: r.Containers}
	if session.RunID != "" {
		of.stored = r.around.stored
	}
	return of
}

// noteCard gives up the surroundings if the card has changed.
func (r *run) noteCard(card runCard) {
	if r.hasCard() && !reflect.DeepEqual(r.lastCard, card) {
		r.lastCard = card
		r.startOver()
	}
}

// startOver is for a run that has changed. A view from before may lack its card's container or approval.
func (r *run) startOver() {
	r.around = unread()
	if r.hasCard() {
		r.changed = time.Now()
	}
}

// refresh reads the surroundings again if they are old, or the card has changed.
func (r *run) refresh(ctx context.Context, card runCard) error {
	r.noteCard(card)
	if r.isFresh(r.around.view, r.changed) {
		return nil
	}
	fresh, err := r.gather(ctx, r.standing(), r.changed)
	if err == nil {
		r.settle(fresh)
	}
	return err
}

func (r *run) settle(fresh *surroundings) {
	r.around = fresh
	if fresh.config == nil {
		return
	}
	if !r.hasCard() {
		r.folder = fresh.files.Folder
		r.CodeIsolated = r.CodeIsolated || r.Run.RunID == "" // outside a turn, only the present config counts
	}
	r.CodeIsolated = r.CodeIsolated && isolatesCode(fresh.config, r.Run.Agent)
}

// gather needs no run's lock.
func (e *Enforcer) gather(ctx context.Context, of standing, notBefore time.Time) (*surroundings, error) {
	ctx, cancel := context.WithTimeout(ctx, judgeTimeout)
	defer cancel()
	v, err := e.freshView(ctx, notBefore)
	if err != nil {
		return nil, err
	}
	return v.surroundingsOf(ctx, of)
}

func (v *view) surroundingsOf(ctx context.Context, of standing) (*surroundings, error) {
	state, fresh := v.inst.State, unread()
	fresh.view, fresh.rules, fresh.config, fresh.stored = v, v.rules, v.inst.Config, of.stored
	fresh.storesAuthority = v.inst.Release.WorkspaceAuthority
	fresh.files = toolpath.View{Folder: of.folder, Home: filepath.ToSlash(state.UserHome)}
	fresh.attachments = attachmentsOf(state, of.session.AgentID, of.session.Key)
	if of.card.ID != "" {
		kind := dispatchKind{of.session.Caller, of.session.Model}
		decision, err := v.verdict(ctx, kind, of.admitted, of.card.WorkOrder)
		if err != nil {
			return nil, err
		}
		fresh.takeVerdict(decision)
	}
	if fresh.config == nil {
		return fresh, nil
	}
	return fresh, fresh.askModel(ctx, of)
}

func (s *surroundings) takeVerdict(decision policy.Decision) {
	s.verdict.Allow, s.reasons = decision.Allow, decision.Reasons
	for _, reason := range decision.Reasons {
		s.verdict.Codes = append(s.verdict.Codes, reason.Code)
	}
	for _, warning := range decision.Warnings {
		s.neighbor = s.neighbor || warning.Code == "sandbox.neighbor"
	}
}

// askModel adds what the session holds, and how its tools see the host.
func (s *surroundings) askModel(ctx context.Context, of standing) error {
	agent, hasCard := s.config.Agent(of.session.AgentID), of.card.ID != ""
	if s.stored == nil {
		stored, err := s.view.storedSession(ctx, agent.ID, of.session.Key)
		if err != nil && !hasCard { // a card's verdict says so itself
			return err
		}
		s.stored = &stored
	}
	asked := subject{Agent: agent.ID, Kind: of.session.kind(s.config), Model: of.session.Model, Stored: *s.stored}
	if hasCard {
		asked.Key, asked.Card = of.session.Key, &of.card.WorkOrder
	}
	answer := s.view.ask(ctx, asked)
	if answer.err != nil {
		return answer.err
	}
	s.facts, s.access, s.barriers = answer.facts, answer.access, answer.barriers
	s.workspaceOnly, s.listed = answer.facts.Agent.WorkspaceOnly, answer.facts.Agent.Grants.Listed
	if !hasCard {
		s.files.Folder = s.workingFolder(agent)
	}
	s.onKernel = s.access.Sandboxed && agent.Sandbox.Backend == input.OwnBackend
	if s.access.Sandboxed && !s.onKernel {
		s.files.Mounts = sandboxMounts(s.files.Folder, agent.Sandbox, answer.facts.Agent.Sandbox.Binds)
	}
	return nil
}

// workingFolder is where OpenClaw starts the relative paths of a session that has no card.
func (s *surroundings) workingFolder(agent config.Agent) string {
	folder := cmp.Or(s.stored.Workspace, agent.Workspace)
	if !s.access.Sandboxed {
		folder = cmp.Or(s.stored.Cwd, s.config.BeyondWorkspace(agent).Cwd, folder)
	}
	return canonical(folder)
}

func isolatesCode(cfg *config.Config, agentID string) bool {
	return cfg != nil && !cfg.CodeModeOnHost(cfg.Agent(agentID))
}

var newestTools = sync.OnceValue(func() []input.Tool { return release.Newest().ToolTable() })

// toolNamed gives the zero entry for an unknown tool. A worker can report even if the release cannot be read.
func (r *run) toolNamed(name string) input.Tool {
	tools := newestTools()
	if r.around.view != nil {
		tools = r.around.view.tools
	}
	for _, tool := range tools {
		if strings.EqualFold(tool.Name, name) {
			return tool
		}
	}
	return input.Tool{}
}

func (r *run) addRunFacts(known *input.CallRun) {
	known.Agent, known.Caller, known.Folder = r.Run.Agent, r.Run.Caller, r.folder
	var authority *policy.Authority
	if r.hasCard() {
		authority = &r.Admitted
	}
	known.Authority = input.Stored(authority, filepath.ToSlash)
	known.Bound, known.Listed, known.GrantsProblem = r.around.access.Bound, r.around.listed, r.around.access.Problem
	known.Unbounded = r.around.access.Unbounded
	known.Sandboxed = r.around.access.Sandboxed
	known.OnKernel, known.ShellRoams = r.around.onKernel, r.around.access.ShellRoams
	known.Confined = known.Sandboxed || r.around.workspaceOnly
}

func slashed(paths []string) (all []string) {
	for _, path := range paths {
		all = append(all, filepath.ToSlash(path))
	}
	return all
}
