package hook

import (
	"context"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/policy"
)

// viewAge bounds the use of a view. An engine, a checkout and a path's symlinks give no
// cheap sign of a change, so nothing but its age could prove that a view is still true.
const viewAge = 700 * time.Millisecond

// view is what a run's calls are judged by, besides the card, which is read for each.
type view struct {
	taken   time.Time // before its first fact was read
	order   board.WorkOrder
	rules   *policy.Evaluator
	config  *openclaw.Config // nil if it does not load
	tools   []input.Tool
	input   input.Gate
	verdict input.CallVerdict
	reasons []policy.Reason // of that verdict
	git     []string
	shared  bool // another container could write the folder, in this view or an earlier one

	storesAuthority bool
}

// look renews the view if it is old, or the card has changed. After an error there is none.
func (r *run) look(ctx context.Context, card runCard) error {
	if time.Since(r.view.taken) < viewAge && reflect.DeepEqual(r.view.order, card.order) {
		return nil
	}
	fresh := view{taken: time.Now(), order: card.order, rules: r.currentRules(r.state), shared: r.view.shared}
	r.view.taken = time.Time{}
	ctx, cancel := context.WithTimeout(ctx, judgeTimeout)
	defer cancel()
	inst, err := r.open(ctx)
	if err != nil {
		return err
	}
	defer inst.Close()
	options := gatekeeper.Options{
		Caller: facts.Caller{Kind: r.Run.Caller}, PathMap: r.settings().PathMap, Rules: fresh.rules, Model: r.Model,
		Starting: true, Admitted: r.Containers,
	}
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
	r.view = fresh
	return nil
}

func isolatesCode(config *openclaw.Config, agentID string) bool {
	return config != nil && !config.CodeModeOnHost(config.Agent(agentID))
}

// gitFiles is read only for a call that may write, and at most once for a view.
func (r *run) gitFiles() []string {
	if r.view.git == nil {
		r.view.git = append([]string{}, slashed(r.gitUser().Guarded(filepath.FromSlash(r.Run.Workspace)))...)
	}
	return r.view.git
}

func (r *run) addRunFacts(known *input.CallRun) {
	authority := r.Run.Authority
	known.Agent, known.Caller, known.Folder = r.Run.Agent, r.Run.Caller, r.Run.Workspace
	known.Authority = storedAuthority(&board.WorkspaceAccess{
		Unrestricted: authority.Unrestricted, Roots: slashed(authority.Roots), Writable: authority.Writable,
	})
	if config := r.view.config; config != nil {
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
