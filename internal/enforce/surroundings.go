package enforce

import (
	"context"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/enforce/toolpath"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/policy"
)

// maxAge bounds the use of a run's surroundings. An engine, a checkout and a path's symlinks give no
// cheap sign of a change, so nothing but their age could prove that they are still true.
const maxAge = 700 * time.Millisecond

// surroundings are what a run's calls are judged by, besides the card, which is read for each.
type surroundings struct {
	taken   time.Time // before its first fact was read
	order   board.WorkOrder
	rules   *policy.Evaluator
	config  *openclaw.Config // nil if it does not load
	tools   []input.Tool
	input   input.Gate
	verdict input.CallVerdict
	reasons []policy.Reason // of that verdict
	git     []string
	shared  bool // another container could write the folder, now or earlier in the run

	storesAuthority bool
}

// refresh reads the surroundings again if they are old, or the card has changed. After an error there are none.
func (r *run) refresh(ctx context.Context, card runCard) error {
	if time.Since(r.around.taken) < maxAge && reflect.DeepEqual(r.around.order, card.order) {
		return nil
	}
	options := r.gateOptions(r.Run.Caller)
	options.Model, options.Starting, options.Admitted = r.Model, true, r.Containers
	fresh := surroundings{taken: time.Now(), order: card.order, rules: options.Rules, shared: r.around.shared}
	r.around.taken = time.Time{}
	ctx, cancel := context.WithTimeout(ctx, judgeTimeout)
	defer cancel()
	inst, err := r.open(ctx)
	if err != nil {
		return err
	}
	defer inst.Close()
	verdict, err := verdictOnCard(ctx, inst, options, card)
	if err != nil {
		return err
	}
	fresh.config = inst.Config
	fresh.tools = facts.ToolTable(inst.Release)
	fresh.storesAuthority = inst.Release.WorkspaceAuthority
	fresh.input, fresh.verdict.Allow, fresh.reasons = verdict.Input, verdict.Decision.Allow, verdict.Decision.Reasons
	for _, reason := range verdict.Decision.Reasons {
		fresh.verdict.Codes = append(fresh.verdict.Codes, reason.Code)
	}
	fresh.shared = fresh.shared ||
		slices.ContainsFunc(verdict.Decision.Warnings, func(w policy.Reason) bool { return w.Code == "sandbox.neighbor" })
	if inst.Config != nil && !isolatesCode(inst.Config, r.Run.Agent) {
		r.CodeIsolated = false
	}
	r.around = fresh
	return nil
}

func isolatesCode(config *openclaw.Config, agentID string) bool {
	return config != nil && !config.CodeModeOnHost(config.Agent(agentID))
}

// gitFiles is read only for a call that may write, and at most once for each refresh.
func (r *run) gitFiles() []string {
	if r.around.git == nil {
		r.around.git = append([]string{}, slashed(r.gitUser().Guarded(filepath.FromSlash(r.Run.Workspace)))...)
	}
	return r.around.git
}

func (r *run) addRunFacts(known *input.CallRun) {
	authority := r.Run.Authority
	known.Agent, known.Caller, known.Folder = r.Run.Agent, r.Run.Caller, r.Run.Workspace
	known.Authority = storedAuthority(&board.WorkspaceAccess{
		Unrestricted: authority.Unrestricted, Roots: slashed(authority.Roots), Writable: authority.Writable,
	})
	if config := r.around.config; config != nil {
		agent := config.Agent(r.Run.Agent)
		known.Sandboxed = agent.Sandbox.Mode != "off"
		known.Confined = known.Sandboxed || config.WorkspaceOnly(agent)
	}
}

func slashed(paths []string) (all []string) {
	for _, path := range paths {
		all = append(all, filepath.ToSlash(path))
	}
	return all
}

func (r *run) fileView() toolpath.View {
	view := toolpath.View{Folder: r.Run.Workspace, Home: filepath.ToSlash(r.state.UserHome)}
	if sandbox := r.around.input.Sandbox; sandbox.Mode != "off" && r.around.config != nil {
		workdir := path.Clean(r.around.config.Agent(r.Run.Agent).Sandbox.Docker.Workdir)
		view.Mounts = []toolpath.Mount{{Host: view.Folder, Inside: workdir}, {Host: view.Folder, Inside: "/agent"}}
		for _, bind := range sandbox.Binds {
			if bind.Resolved != "" {
				view.Mounts = append(view.Mounts, toolpath.Mount{Host: bind.Resolved, Inside: path.Clean(bind.Target)})
			}
		}
	}
	return view
}
