// Package facts gathers the facts about a card and puts them to the policy. It holds no rule:
// even whether Git and the engine are looked at is the policy's answer.
package facts

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/host/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/policy"
)

// Judge is one look at an installation. It gathers each agent's and each folder's facts once, so
// make a new one whenever they may have changed. It is not for concurrent use.
type Judge struct {
	Rules   *policy.Evaluator
	PathMap hostpath.Map

	inst    *openclaw.Installation
	rules   *policy.Evaluator
	engines engines
	now     time.Time
	base    input.Gate

	model    string
	admitted []string
	guard    guard

	paths   memo[string, string]
	agents  memo[string, openclaw.Agent]
	workers memo[string, worker]
	tools   memo[toolsKey, input.Tools]
	git     memo[string, input.Git]
	plans   memo[planKey, *container.Plan]

	approved  memo[struct{}, bool]
	portable  memo[struct{}, *openclaw.Config]
	defaults  memo[struct{}, map[string]string]
	unmapped  memo[*container.Engine, string]
	neighbors memo[neighborsKey, []input.Neighbor]
}

// Verdict is a decision with the facts on which it rests.
type Verdict struct {
	Input    input.Gate
	Decision policy.Decision
	// Containers has the id of each container that was judged.
	Containers []string
}

// New prepares to judge cards that the caller would dispatch.
func New(inst *openclaw.Installation, options Options) (*Judge, error) {
	pathMap, err := inst.PathMap(options.PathMap)
	if err != nil {
		return nil, err
	}
	if options.Rules == nil {
		options.Rules = Rules(inst.State)
	}
	return newJudge(inst, pathMap, options), nil
}

func newJudge(inst *openclaw.Installation, pathMap hostpath.Map, options Options) *Judge {
	caller, rules := options.Caller, options.Rules
	j := &Judge{
		Rules:   rules,
		PathMap: pathMap,
		inst:    inst,
		rules:   rules.Batch(),
		engines: connect(inst),
		now:     time.Now(),
		model:   options.Model,
	}
	j.admitted = options.Admitted
	j.base = input.Gate{
		Version:   input.GateVersion,
		Starting:  options.Starting,
		Config:    releaseFacts(inst),
		Caller:    input.Caller{Kind: caller.Kind, Agent: caller.Agent},
		Engine:    unaskedEngine(inst),
		Container: input.Container{State: "unasked"},
	}
	j.base.Config.RulesProblem = rules.Problem()
	if inst.ConfigErr != nil {
		j.base.Config.Problem = inst.ConfigErr.Problem()
		return j
	}
	j.base.Caller, j.base.Host = j.callerFacts(caller), j.Host()
	return j
}

// Close ends the connection to the engine.
func (j *Judge) Close() { j.engines.close() }

// Card judges one card. An error means that no verdict was reached.
func (j *Judge) Card(ctx context.Context, card board.WorkOrder) (Verdict, error) {
	return j.Dispatch(ctx, card, input.Dispatch{})
}

// Dispatch is [Judge.Card] for a card that remit itself is about to start.
func (j *Judge) Dispatch(ctx context.Context, card board.WorkOrder, dispatch input.Dispatch) (Verdict, error) {
	in := j.base
	in.Card, in.Dispatch = j.cardFacts(card), dispatch
	in.Card.Approval = j.approvalFacts(ctx, card)
	if card.Workspace == nil {
		in.Card.Workspace.BoardDefault = j.defaults.get(struct{}{}, func() map[string]string {
			return defaultFolders(ctx, j.inst.State)
		})[card.Board]
	}
	in.Session.Key = openclaw.WorkerSessionKey(card.AgentID, card.Board, card.ID)
	agent, ok := j.AgentOf(card)
	if !ok {
		return j.decide(ctx, in)
	}
	j.addWorkerFacts(ctx, &in, agent)
	in.Config.Ambient = j.ambient(card, agent)
	needs, err := policy.Ask[Needs](ctx, "gate.needs", in)
	if err != nil {
		return Verdict{}, err
	}
	if needs.Folder != "" {
		in.Git = j.git.get(needs.Folder, func() input.Git { return j.gitFacts(needs.Folder) })
	}
	in.Exposure = j.exposure(needs.Folder, in.Sandbox.Binds)
	if !needs.Engine {
		return j.decide(ctx, in)
	}

	// Dispatch prepares a container under the session key as the card spells it, but the worker runs
	// in one under the key as the Gateway stores it. Where they differ, both must be sound.
	verdict, err := j.withContainer(ctx, in, agent, needs.Folder, in.Session.Key)
	if stored := openclaw.StoredSessionKey(agent.ID, in.Session.Key); err == nil && stored != in.Session.Key {
		var running Verdict
		running, err = j.withContainer(ctx, in, agent, needs.Folder, stored)
		verdict = running.and(verdict)
	}
	return verdict, err
}

func (j *Judge) withContainer(
	ctx context.Context, in input.Gate, agent openclaw.Agent, folder, session string,
) (Verdict, error) {
	cardSession := in.Session.Key
	in.Session.Key = session
	if err := j.addContainerFacts(ctx, &in, agent, folder); err != nil {
		return Verdict{}, err
	}
	in.Session.Key = cardSession
	return j.decide(ctx, in)
}

func (j *Judge) decide(ctx context.Context, in input.Gate) (Verdict, error) {
	decision, err := j.rules.Decide(ctx, in)
	verdict := Verdict{Input: in, Decision: decision}
	if in.Container.ID != "" {
		verdict.Containers = []string{in.Container.ID}
	}
	return verdict, err
}

// and holds the findings of two verdicts on one card, with the facts of one that denies.
func (v Verdict) and(other Verdict) Verdict {
	if v.Decision.Allow && !other.Decision.Allow {
		v, other = other, v
	}
	merge := func(ours, theirs []policy.Reason) []policy.Reason {
		for _, reason := range theirs {
			if !slices.ContainsFunc(ours, func(our policy.Reason) bool { return our.Message == reason.Message }) {
				ours = append(slices.Clip(ours), reason)
			}
		}
		return ours
	}
	v.Containers = append(v.Containers, other.Containers...)
	v.Decision.Reasons = merge(v.Decision.Reasons, other.Decision.Reasons)
	v.Decision.Warnings = merge(v.Decision.Warnings, other.Decision.Warnings)
	return v
}

// Canon is a path as the policy sees it.
func (j *Judge) Canon(path string) string {
	return j.paths.get(path, func() string {
		if !filepath.IsAbs(path) {
			path = filepath.Join(j.inst.State.WorkDir, path)
		}
		return filepath.ToSlash(j.guard.resolver.Canon(path))
	})
}

// Native spells an authority's roots as this system does.
func Native(authority policy.Authority) policy.Authority {
	if filepath.Separator == '/' {
		return authority
	}
	authority.Roots = slices.Clone(authority.Roots)
	for i, root := range authority.Roots {
		authority.Roots[i] = filepath.FromSlash(root)
	}
	return authority
}
