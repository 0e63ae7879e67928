// Package judge gathers the facts about a card and puts them to the policy. It holds no rule:
// even whether Git and the engine are looked at is the policy's answer.
package judge

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/remit/remit/internal/container"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/workboard"
	"github.com/remit/remit/policy"
)

// Judge is one look at an installation. It gathers each agent's and each folder's facts once, so
// make a new one whenever they may have changed. It is not for concurrent use.
type Judge struct {
	inst   *openclaw.Installation
	rules  *policy.Evaluator
	engine *container.Engine
	now    time.Time
	base   policy.Input

	pathMap hostpath.Map
	model   string

	paths   memo[string, string]
	agents  memo[string, openclaw.Agent]
	workers memo[string, worker]
	tools   memo[toolsKey, policy.Tools]
	git     memo[string, policy.Git]
	plans   memo[planKey, *container.Plan]

	neighbors memo[neighborsKey, []policy.Neighbor]
}

// Verdict is a decision with the facts on which it rests.
type Verdict struct {
	Input    policy.Input
	Decision policy.Decision
}

// New prepares to judge cards that the caller would dispatch.
func New(inst *openclaw.Installation, rules *policy.Evaluator, options Options) *Judge {
	caller := options.Caller
	j := &Judge{inst: inst, rules: rules, engine: container.Connect(inst.Env()), now: time.Now(), pathMap: options.PathMap, model: options.Model}
	j.base = policy.Input{
		Version:   policy.InputVersion,
		Starting:  options.Starting,
		Config:    policy.Config{Release: inst.Release.Version, UnknownRelease: inst.UnknownRelease, RulesProblem: rules.Problem()},
		Caller:    policy.Caller{Kind: caller.Kind, Agent: caller.Agent},
		Engine:    policy.Engine{State: "unasked"},
		Container: policy.Container{State: "unasked"},
	}
	if inst.ConfigErr != nil {
		j.base.Config.Problem = inst.ConfigErr.Error()
		return j
	}
	j.base.Caller, j.base.Host = j.callerFacts(caller), j.hostFacts()
	return j
}

// Close ends the connection to the engine.
func (j *Judge) Close() { j.engine.Close() }

// Card judges one card. An error means that no verdict was reached.
func (j *Judge) Card(ctx context.Context, card workboard.Placement) (Verdict, error) {
	in := j.base
	in.Card = j.cardFacts(card)
	in.Session.Key = openclaw.WorkerSessionKey(card.AgentID, card.Board, card.ID)
	agent, ok := j.AgentOf(card)
	if !ok {
		return j.decide(ctx, in)
	}
	j.addWorkerFacts(ctx, &in, agent)
	in.Config.Ambient = j.ambient(card, agent)
	needs, err := j.rules.Needs(ctx, in)
	if err != nil {
		return Verdict{}, err
	}
	if needs.Folder != "" {
		in.Git = j.git.get(needs.Folder, func() policy.Git { return gitFacts(needs.Folder) })
	}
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

func (j *Judge) withContainer(ctx context.Context, in policy.Input, agent openclaw.Agent, folder, session string) (Verdict, error) {
	cardSession := in.Session.Key
	in.Session.Key = session
	if err := j.addContainerFacts(ctx, &in, agent, folder); err != nil {
		return Verdict{}, err
	}
	in.Session.Key = cardSession
	return j.decide(ctx, in)
}

func (j *Judge) decide(ctx context.Context, in policy.Input) (Verdict, error) {
	decision, err := j.rules.Decide(ctx, in)
	return Verdict{Input: in, Decision: decision}, err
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
		return filepath.ToSlash(hostpath.Canon(path))
	})
}
