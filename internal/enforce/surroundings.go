package enforce

import (
	"context"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/enforce/toolpath"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/policy"
)

// maxAge bounds the use of a run's surroundings. An engine, a checkout and a path's symlinks give no
// cheap sign of a change, so nothing but their age could prove that they are still true.
const maxAge = 700 * time.Millisecond

// surroundings are what a run's calls are judged by, besides the card, which is read for each.
type surroundings struct {
	taken  time.Time // before its first fact was read
	order  board.WorkOrder
	rules  *policy.Evaluator
	config *config.Config // nil if it does not load
	tools  []input.Tool

	verdict input.CallVerdict
	reasons []policy.Reason // of that verdict
	shared  bool            // another container could write the folder, now or earlier in the run

	access        sessionAccess
	workspaceOnly bool
	listed        bool // its agent has an entry in the grants file
	barriers      facts.Barriers

	files           toolpath.View
	attachments     string
	git             []string
	storesAuthority bool
}

// sessionAccess is the model's answer on a session.
type sessionAccess struct {
	Sandboxed bool             `json:"sandboxed"`
	Bound     bool             `json:"bound"`
	Problem   string           `json:"problem"`
	Paths     []input.HeldPath `json:"paths"`
}

var askAccess = policy.NewQuestion[input.Access, sessionAccess]("access.session")

// refresh reads the surroundings again if they are old, or the card has changed. After an error there are none.
func (r *run) refresh(ctx context.Context, card runCard) error {
	if time.Since(r.around.taken) < maxAge && reflect.DeepEqual(r.around.order, card.WorkOrder) {
		return nil
	}
	fresh := surroundings{taken: time.Now(), order: card.WorkOrder, shared: r.around.shared}
	r.around.taken = time.Time{}
	ctx, cancel := context.WithTimeout(ctx, judgeTimeout)
	defer cancel()
	inst, err := r.open(ctx)
	if err != nil {
		return err
	}
	defer inst.Close()
	options := r.gateOptions(r.Run.Caller)
	options.Model, options.Starting, options.Admitted = r.Model, true, r.Containers
	judge, err := gatekeeper.New(inst, options)
	if err != nil {
		return err
	}
	defer judge.Close()
	fresh.rules, fresh.config = options.Rules, inst.Config
	fresh.tools, fresh.storesAuthority = inst.Release.ToolTable(), inst.Release.WorkspaceAuthority
	fresh.files = toolpath.View{Folder: r.Run.Workspace, Home: filepath.ToSlash(r.state.UserHome)}
	fresh.attachments = attachmentsOf(r.state, r.Run.Agent, r.Run.SessionKey)
	if r.hasCard() {
		verdict, err := judge.Card(ctx, card.WorkOrder)
		if err != nil {
			return err
		}
		fresh.takeVerdict(verdict.Decision)
	}
	switch {
	case inst.Config != nil:
		err = r.askModel(ctx, &fresh, judge.Look)
		r.CodeIsolated = r.CodeIsolated && isolatesCode(inst.Config, r.Run.Agent)
	case !r.hasCard():
		err = inst.ConfigErr // a card's verdict says so itself
	}
	if err == nil {
		r.around = fresh
	}
	return err
}

func (s *surroundings) takeVerdict(decision policy.Decision) {
	s.verdict.Allow, s.reasons = decision.Allow, decision.Reasons
	for _, reason := range decision.Reasons {
		s.verdict.Codes = append(s.verdict.Codes, reason.Code)
	}
	for _, warning := range decision.Warnings {
		s.shared = s.shared || warning.Code == "sandbox.neighbor"
	}
}

// askModel adds what the session holds, and how its tools see the host.
func (r *run) askModel(ctx context.Context, fresh *surroundings, look *facts.Look) (err error) {
	var card input.AccessCard
	if r.hasCard() {
		card = look.Card(fresh.order)
	}
	agent := fresh.config.Agent(r.Run.Agent)
	// A stored session only adds paths, so one that cannot be read adds none.
	session, _ := look.Session(ctx, agent, r.session().kind(), r.Run.SessionKey, card)
	fresh.workspaceOnly, fresh.listed = session.Agent.WorkspaceOnly, session.Agent.Grants.Listed
	fresh.barriers = look.Grants.Barriers()
	fresh.access, err = askAccess.Ask(ctx, session)
	if fresh.access.Sandboxed {
		fresh.files.Mounts = sandboxMounts(r.Run.Workspace, agent.Sandbox, session.Agent.Sandbox.Binds)
	}
	return err
}

func isolatesCode(cfg *config.Config, agentID string) bool {
	return cfg != nil && !cfg.CodeModeOnHost(cfg.Agent(agentID))
}

var newestTools = sync.OnceValue(func() []input.Tool { return release.Newest().ToolTable() })

// toolNamed gives the zero entry for an unknown tool. A worker can report even if the release cannot be read.
func (r *run) toolNamed(name string) input.Tool {
	tools := r.around.tools
	if tools == nil {
		tools = newestTools()
	}
	for _, tool := range tools {
		if strings.EqualFold(tool.Name, name) {
			return tool
		}
	}
	return input.Tool{}
}

func (r *run) addRunFacts(known *input.CallRun) {
	known.Agent, known.Caller, known.Folder = r.Run.Agent, r.Run.Caller, r.Run.Workspace
	var authority *policy.Authority
	if r.hasCard() {
		authority = &r.Run.Authority
	}
	known.Authority = input.Stored(authority, filepath.ToSlash)
	known.Bound, known.Listed, known.GrantsProblem = r.around.access.Bound, r.around.listed, r.around.access.Problem
	known.Sandboxed = r.around.access.Sandboxed
	known.Confined = known.Sandboxed || r.around.workspaceOnly
}

func slashed(paths []string) (all []string) {
	for _, path := range paths {
		all = append(all, filepath.ToSlash(path))
	}
	return all
}
