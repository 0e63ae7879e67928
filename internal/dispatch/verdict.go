package dispatch

import (
	"context"
	"fmt"
	"slices"

	"github.com/remit/remit/internal/decisions"
	"github.com/remit/remit/internal/judge"
	"github.com/remit/remit/internal/rulefiles"
	"github.com/remit/remit/internal/workboard"
	"github.com/remit/remit/policy"
)

// verdict is the gate's, with the reasons for which no connection could make this start.
// It also gives the model that was judged, if one was asked for.
func (s *starter) verdict(ctx context.Context, card *workboard.Card) (verdict judge.Verdict, model string, err error) {
	var reasons []policy.Reason
	if s.Caller.Kind == "agent" {
		reasons = append(reasons, policy.Reason{Code: codeCaller, Message: errAgent.Error(), Fix: "Dispatch as operator.write."})
	}
	if s.model != "" {
		models, err := readModels(s.inst.Config, card.AgentID)
		if err == nil {
			model, err = models.resolve(s.model)
		}
		if err != nil {
			return verdict, "", err
		}
		reasons = append(reasons, models.refusals(model, s.Caller)...)
	}
	if s.judge == nil {
		pathMap, err := judge.PathMap(s.inst, s.PathMap)
		if err != nil {
			return verdict, "", err
		}
		s.judge = judge.New(s.inst, s.policy(), judge.Options{Caller: s.Caller, PathMap: pathMap, Model: model})
	}
	if verdict, err = s.judge.Card(ctx, card.Placement()); len(reasons) > 0 {
		verdict.Decision.Allow, verdict.Decision.Reasons = false, slices.Concat(reasons, verdict.Decision.Reasons)
	}
	return verdict, model, err
}

// policy loads the rules when the first card needs them.
func (s *starter) policy() *policy.Evaluator {
	if s.rules != nil {
		return s.rules
	}
	s.rules = judge.Rules(s.inst.State)
	if !s.DryRun {
		// A rule that has been enforced must not vanish unnoticed.
		if err := rulefiles.Remember(s.inst.State); err != nil {
			s.Note("the operator's rules could not be registered: " + err.Error())
		}
	}
	return s.rules
}

// record puts a refusal into the decision record.
func (s *starter) record(ctx context.Context, outcome Outcome, verdict judge.Verdict) Outcome {
	if s.DryRun {
		return outcome
	}
	record := decisions.Record{
		Source: "dispatch", Mode: decisions.ModeEnforce, PolicyDigest: s.policy().Digest(), Caller: s.Caller.String(),
		CardID: outcome.CardID, Title: outcome.Title, SessionKey: outcome.SessionKey,
		Agent: verdict.Input.Agent.ID, Authority: verdict.Decision.Authority,
	}
	record.SetReasons(outcome.Reasons, outcome.Warnings)
	var err error
	if outcome.Decision, err = decisions.Append(ctx, s.inst.State, record); err != nil {
		s.Note(fmt.Sprintf("the refusal of card %s could not be recorded: %v", outcome.CardID, err))
	}
	return outcome
}
