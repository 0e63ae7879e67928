package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/store/rulefiles"
	"github.com/remit/remit/policy"
)

// statusFacts holds what the card itself says about a start.
func (s *starter) statusFacts(card *board.Card) input.Dispatch {
	return input.Dispatch{
		Asked: true, Archived: card.Archived(), HasParents: len(card.Parents()) > 0,
		Status: card.Status, SettledStatus: cmp.Or(s.settledStatus, card.Status),
	}
}

// verdict puts a start to the gate.
func (s *starter) verdict(ctx context.Context, card *board.Card) (verdict gatekeeper.Verdict, err error) {
	start := s.statusFacts(card)
	start.OnlyBoards = s.startsOnlyBoards()
	if s.model != "" {
		models, err := readModels(s.inst.Config, card.AgentID)
		if err != nil {
			return verdict, err
		}
		start.Model, err = models.resolve(s.model)
		if err != nil {
			return verdict, err
		}
		start.AllowedModels, start.AllowedModelsKey = models.allowed(), models.key
	}
	if s.judge == nil {
		s.judge, err = gatekeeper.New(s.inst, gatekeeper.Options{
			Caller: s.Caller, PathMap: s.PathMap, Rules: s.policy(), Model: start.Model,
		})
		if err != nil {
			return verdict, err
		}
	}
	return s.judge.Dispatch(ctx, card.WorkOrder(), start)
}

func workerOf(verdict gatekeeper.Verdict) *Worker {
	in, decision := verdict.Input, verdict.Decision
	folder, kind := in.Agent.Workspace, in.Card.Workspace.Kind
	if kind == "dir" || kind == "worktree" {
		folder = in.Card.Workspace.Path
	}
	return &Worker{
		Agent: in.Agent.ID, Folder: filepath.FromSlash(cmp.Or(decision.Cwd, folder)),
		NewWorktree: kind == "worktree" && decision.Authority.Unrestricted,
		Authority:   decision.Authority.Respell(filepath.FromSlash), HeldBy: in.HeldBy.Kind,
	}
}

// judged puts the gate's verdict into an outcome.
func (o Outcome) judged(verdict gatekeeper.Verdict) Outcome {
	o.SessionKey, o.Worker = verdict.Input.Session.Key, workerOf(verdict)
	o.Reasons, o.Warnings = verdict.Decision.Reasons, verdict.Decision.Warnings
	if !verdict.Decision.Allow {
		o.Outcome = Refused
	}
	return o
}

// judgeOutOfTurn keeps a card that the gate denies from passing for one that only waits. No start of it was tried, so
// none has failed, and nothing is recorded.
func (s *starter) judgeOutOfTurn(ctx context.Context, card *board.Card, outcome Outcome) (Outcome, error) {
	verdict, err := s.verdict(ctx, card)
	if err != nil {
		return outcome, fmt.Errorf("card %s: %w", card.ID, err)
	}
	outcome = outcome.judged(verdict)
	if outcome.Outcome == Refused && outcome.Wait.Cause == causeLimit {
		outcome.Wait = nil // it would have taken none of the starts
	}
	return outcome, nil
}

// refuseDamaged gives a card that cannot be loaded its outcome.
func (s *starter) refuseDamaged(ctx context.Context, damage board.Damage) (Outcome, error) {
	reasons, err := gatekeeper.Unstartable(ctx, s.Board.State.Shell(), input.Dispatch{Asked: true, Damage: damage.Problem})
	if err != nil {
		return Outcome{}, err
	}
	return s.record(ctx, Outcome{CardID: damage.CardID}.refusedFor(reasons), gatekeeper.Verdict{}), nil
}

// policy loads the rules when the first card needs them.
func (s *starter) policy() *policy.Evaluator {
	if s.rules != nil {
		return s.rules
	}
	s.rules = facts.Rules(s.inst.State)
	if !s.DryRun {
		// A rule that has been enforced must not vanish unnoticed.
		if err := rulefiles.Remember(s.inst.State); err != nil {
			s.Note("the operator's rules could not be registered: " + err.Error())
		}
	}
	return s.rules
}

// record puts a refusal into the decision record.
func (s *starter) record(ctx context.Context, outcome Outcome, verdict gatekeeper.Verdict) Outcome {
	if s.DryRun {
		return outcome
	}
	entry := record.Record{
		Source: "dispatch", Mode: record.ModeEnforce, PolicyDigest: s.policy().Digest(), Caller: s.Caller.String(),
		CardID: outcome.CardID, Title: outcome.Title, SessionKey: outcome.SessionKey,
		Agent: verdict.Input.Agent.ID, Authority: verdict.Decision.Authority,
	}
	entry.SetReasons(outcome.Reasons, outcome.Warnings)
	var err error
	outcome.Decision, err = s.refusals.Append(ctx, s.inst.State, entry)
	if err != nil {
		s.Note(fmt.Sprintf("the refusal of card %s could not be recorded: %v", outcome.CardID, err))
	}
	return outcome
}
