// Package gatekeeper puts a card's facts to the policy. It holds no rule: even whether Git and the engine are
// looked at is the policy's answer.
package gatekeeper

import (
	"context"
	"reflect"
	"slices"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/policy"
)

// Judge judges cards on one [facts.Look], so make a new one whenever the facts may have changed.
// It is not for concurrent use.
type Judge struct {
	Look  *facts.Look
	Rules *policy.Evaluator

	holds  map[workerKind]input.Hold
	base   input.Gate
	panel  panel
	caller *policy.Authority // nil until the first card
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
	rules := options.Rules
	if rules == nil {
		rules = facts.Rules(inst.State)
	}
	look, err := facts.NewLook(inst, facts.Options{
		PathMap: options.PathMap, RuleFiles: rules.Sources(), Model: options.Model, Admitted: options.Admitted,
		Running: options.Running,
	})
	if err != nil {
		return nil, err
	}
	base := look.Installation(options.Caller)
	base.Starting, base.Config.RulesProblem = options.Starting, rules.Problem()
	panel, err := newPanel(base, rules)
	if err != nil {
		look.Close()
		return nil, err
	}
	return &Judge{Look: look, Rules: rules, base: base, panel: panel}, nil
}

// Close ends the connections to the engines.
func (j *Judge) Close() { j.Look.Close() }

// Card judges one card. An error means that no verdict was reached.
func (j *Judge) Card(ctx context.Context, card board.WorkOrder) (Verdict, error) {
	return j.Dispatch(ctx, card, input.Dispatch{})
}

// Dispatch is [Judge.Card] for a card that remit itself is about to start.
func (j *Judge) Dispatch(ctx context.Context, card board.WorkOrder, dispatch input.Dispatch) (Verdict, error) {
	in := j.base
	in.Dispatch = dispatch
	agent, _ := j.Look.AddCard(ctx, &in, card)
	if agent.OnKernel() {
		var err error
		in.HeldBy, err = j.holdOn(ctx, agent, in.Session.Key)
		if err != nil {
			return Verdict{}, err
		}
	}
	h, err := j.panel.begin(ctx, in)
	if err != nil {
		return Verdict{}, err
	}
	if h.derived.Confined {
		j.Look.AddFolder(&h.in, h.derived.Target)
	}
	if !h.reached("engine") {
		return j.verdict(ctx, h)
	}

	// Dispatch prepares a container under the session key as the card spells it, but the worker runs
	// in one under the key as the Gateway stores it. Where they differ, both must be sound.
	prepared, err := j.withContainer(ctx, h, agent, in.Session.Key)
	stored := ident.StoredSessionKey(agent.ID, in.Session.Key)
	if err != nil || stored == in.Session.Key {
		return prepared, err
	}
	running, err := j.withContainer(ctx, h, agent, stored)
	if err != nil {
		return Verdict{}, err
	}
	return running.and(prepared), nil
}

func (j *Judge) withContainer(ctx context.Context, h hearing, agent config.Agent, session string) (Verdict, error) {
	if err := j.Look.Containers.Add(ctx, &h.in, agent, h.derived.Target, session); err != nil {
		return Verdict{}, err
	}
	return j.verdict(ctx, h)
}

func (j *Judge) verdict(ctx context.Context, h hearing) (Verdict, error) {
	if j.caller == nil {
		caller, err := aboutCaller.Ask(ctx, callerFacts{j.base.Caller})
		if err != nil {
			return Verdict{}, err
		}
		j.caller = &caller
	}
	decision, err := h.finish(ctx, *j.caller)
	verdict := Verdict{Input: h.in, Decision: decision}
	if h.in.Container.ID != "" {
		verdict.Containers = []string{h.in.Container.ID}
	}
	return verdict, err
}

// and holds the findings of two verdicts on one card, with the facts of one that denies.
func (v Verdict) and(other Verdict) Verdict {
	if v.Decision.Allow && !other.Decision.Allow {
		v, other = other, v
	}
	v.Containers = append(v.Containers, other.Containers...)
	v.Decision.Reasons = union(v.Decision.Reasons, other.Decision.Reasons)
	v.Decision.Warnings = union(v.Decision.Warnings, other.Decision.Warnings)
	return v
}

// union takes reasons as sets of whole values, as the policy does.
func union(ours, theirs []policy.Reason) []policy.Reason {
	for _, reason := range theirs {
		if !slices.ContainsFunc(ours, func(our policy.Reason) bool { return reflect.DeepEqual(our, reason) }) {
			ours = append(slices.Clip(ours), reason)
		}
	}
	return ours
}
