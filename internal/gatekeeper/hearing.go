package gatekeeper

import (
	"cmp"
	"context"
	"slices"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/policy"
)

// A panel puts the parts of the gate to the cards of one caller. It is safe for concurrent use.
type panel struct {
	index *index
	own   *policy.Batch // nil when the operator has no rules
}

func newPanel(base input.Gate, rules *policy.Evaluator) (panel, error) {
	own, err := rules.Batch(map[string]any{"caller": base.Caller, "host": base.Host})
	return panel{newIndex(base), own}, err
}

// A hearing holds the answers about one card so far. It goes through the parts as data.remit.gate.decision does.
// The costly facts are added between its beginning and its finish. A copy goes on by itself.
type hearing struct {
	panel
	in      input.Gate
	derived derived
	cwd     string
	card    answer
	others  []answer
}

// begin asks what needs neither Git nor the engine.
func (p panel) begin(ctx context.Context, in input.Gate) (hearing, error) {
	card, err := aboutCard.Ask(ctx, cardFactsOf(&in))
	if err != nil {
		return hearing{}, err
	}
	standing, err := aboutStanding.Ask(ctx, standingFactsOf(&in, p.index))
	if err != nil {
		return hearing{}, err
	}
	h := hearing{panel: p, in: in, card: card.answer, others: []answer{standing.answer}}
	h.derived = derived{Authority: wholeAuthority(standing.Derived.Authority), Target: card.Target}
	if in.Dispatch.Asked {
		if err := h.note(aboutDispatch.Ask(ctx, dispatchFactsOf(&in))); err != nil {
			return hearing{}, err
		}
	}
	if !h.reached("authority") {
		return h, nil
	}
	if err := h.hearGrants(ctx); err != nil {
		return hearing{}, err
	}
	worker, err := aboutWorker.Ask(ctx, workerFactsOf(&in, standing.Derived.needs))
	h.derived.confinement = worker.Derived
	err = h.note(worker.answer, err)
	if err == nil && h.reached("kernel") {
		err = h.note(aboutKernel.Ask(ctx, kernelFactsOf(&in, h.derived)))
	}
	return h, err
}

func (h *hearing) hearGrants(ctx context.Context) error {
	if !h.in.Grants.Asked {
		return nil
	}
	if err := h.note(aboutGrants.Ask(ctx, grantsFactsOf(&h.in, h.derived))); err != nil || !h.reached("approval") {
		return err
	}
	return h.note(aboutApproval.Ask(ctx, approvalFactsOf(&h.in, h.derived)))
}

func (h *hearing) hearTheRest(ctx context.Context) error {
	if !h.reached("authority") {
		return nil
	}
	folder, err := aboutFolder.Ask(ctx, folderFactsOf(&h.in, h.derived, h.index))
	h.cwd = folder.Cwd
	if err := h.note(folder.answer, err); err != nil || !h.reached("engine") {
		return err
	}
	if err := h.note(aboutEngine.Ask(ctx, engineFactsOf(&h.in))); err != nil || !h.reached("container") {
		return err
	}
	return h.note(aboutContainer.Ask(ctx, containerFactsOf(&h.in)))
}

// finish needs the facts of the target if the card is confined, and those of the engine and the container if it has
// reached the stage "engine".
func (h *hearing) finish(ctx context.Context, caller policy.Authority) (policy.Decision, error) {
	if err := h.hearTheRest(ctx); err != nil {
		return policy.Decision{}, err
	}
	added, err := h.ownDenials(ctx)
	if err != nil {
		return policy.Decision{}, err
	}
	all := h.card
	for _, other := range h.others {
		all.Deny, all.Warn = append(slices.Clip(all.Deny), other.Deny...), append(slices.Clip(all.Warn), other.Warn...)
		all.Stages = append(slices.Clip(all.Stages), other.Stages...)
	}
	reasons := append(ordered(all.Deny), added...)
	return policy.Decision{
		Allow:     h.reached("authority") && len(reasons) == 0,
		Authority: policy.Authority(h.derived.Authority),
		Caller:    caller,
		Cwd:       h.cwd,
		Reasons:   reasons,
		Warnings:  ordered(all.Warn),
		Stages:    slices.Sorted(slices.Values(all.Stages)),
	}, nil
}

// ownDenials asks the operator's rules. That they cannot be used is a fact for the built-in ones.
func (h *hearing) ownDenials(ctx context.Context) ([]policy.Reason, error) {
	if h.own == nil || !h.reached("authority") {
		return nil, nil
	}
	facts := h.in
	facts.Caller, facts.Host = input.Caller{}, input.Host{} // the batch has them
	added, problem, err := h.own.Denials(ctx, facts, h.derived)
	if err != nil || problem == "" {
		return added, err
	}
	facts.Config.RulesProblem = problem
	card, err := aboutCard.Ask(ctx, cardFactsOf(&facts))
	h.card = card.answer
	return nil, err
}

func (h *hearing) note(found answer, err error) error {
	h.others = append(slices.Clip(h.others), found)
	return err
}

func (h *hearing) reached(stage string) bool {
	return slices.ContainsFunc(h.others, func(found answer) bool { return slices.Contains(found.Stages, stage) })
}

// ordered sorts reasons as the policy does.
func ordered(found []reason) []policy.Reason {
	found = slices.Clone(found)
	slices.SortStableFunc(found, func(a, b reason) int {
		return cmp.Or(
			a.Step-b.Step, cmp.Compare(a.Code, b.Code), cmp.Compare(a.Fix, b.Fix), cmp.Compare(a.Message, b.Message),
		)
	})
	reasons := make([]policy.Reason, len(found))
	for i := range found {
		reasons[i] = found[i].Reason
	}
	return reasons
}

// Unstartable gives the reasons against a dispatch that are known before any other fact is gathered.
func Unstartable(ctx context.Context, sh shell.Shell, dispatch input.Dispatch) ([]policy.Reason, error) {
	found, err := aboutDispatch.Ask(ctx, dispatchFacts{Shell: sh, Dispatch: dispatch})
	return ordered(found.Deny), err
}
