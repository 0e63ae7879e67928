// Package hook answers the plugin that runs inside the Gateway.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/store/approval"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/store/rulefiles"
	"github.com/remit/remit/policy"
)

// Together these stay under the 12 s after which index.js kills the process.
const (
	judgeTimeout  = 7 * time.Second
	blockTimeout  = 3 * time.Second
	recordTimeout = time.Second
)

// Codes for a run that could not be put to the policy, or is not the run that the policy judged.
const (
	codeNoCard   = "run.no_card"
	codeMismatch = "run.mismatch"
	codeUnjudged = "run.unjudged"
)

// Judge answers one request, for a plugin that starts a process for each. The location is used if the request
// names no state directory. An error means that there is no verdict, which the plugin takes as a refusal.
func Judge(ctx context.Context, request Request, where openclaw.Location) (Answer, error) {
	policy.Prepare("gate")
	inst, err := openclaw.Open(ctx, request.location(where), "")
	if err != nil {
		return Answer{}, err
	}
	defer inst.Close()
	rules := facts.Rules(inst.State)
	if request.Ask == askStatus {
		return Answer{Version: hookVersion, Policy: rules.Digest()}, nil
	}
	return judgeStart(ctx, inst, rules, request, nil).answer, nil
}

// start is the verdict on a run that begins.
type start struct {
	answer   Answer
	entry    record.Record
	card     runCard
	verdict  gatekeeper.Verdict
	mismatch bool // the run is not that of one card
}

// judgeStart records the verdict, and blocks the card of a run that is refused.
func judgeStart(
	ctx context.Context, inst *openclaw.Installation, rules *policy.Evaluator, request Request, admitted []string,
) start {
	options := gatekeeper.Options{
		Caller: facts.Caller{Kind: request.Run.caller()}, PathMap: request.PathMap, Rules: rules, Model: request.Run.model(),
		Starting: true, Admitted: admitted,
	}
	// The dispatch writes its model on the card, as part of the attempt.
	if id, _, dispatched := request.Run.dispatch(); dispatched && options.Model != "" {
		// without that, the card must only be approved again
		_ = approval.NoteReport(inst.State, id, approval.Digest(options.Model))
	}
	judged := judgeRun(ctx, inst, options, request)
	if agent := cmp.Or(judged.verdict.Input.Agent.ID, judged.card.agent); agent != "" && !judged.mismatch &&
		!request.Run.isOf(agent) {
		judged.refuse(codeMismatch,
			fmt.Sprintf("the card is for agent %s, and the run is of agent %s", agent, request.Run.agent()))
	}
	blocks := !judged.entry.Allow && judged.card.heldBy(request.Run) && judged.entry.Mode == record.ModeEnforce
	judged.answer = judged.conclude(ctx, inst, blocks, record.Append)
	return judged
}

func (s *start) refuse(code, message string) {
	s.entry.Allow = false
	s.entry.Reasons = append(s.entry.Reasons, record.Reason{Code: code, Message: message})
}

// judgeRun changes nothing.
func judgeRun(ctx context.Context, inst *openclaw.Installation, options gatekeeper.Options, request Request) start {
	ctx, cancel := context.WithTimeout(ctx, judgeTimeout)
	defer cancel()
	card, verdict, err := verdictOn(ctx, inst, options, request.Run)
	judged := start{card: card, verdict: verdict, mismatch: errors.Is(err, errMismatch), entry: record.Record{
		ID: record.NewID(), Source: record.SourceHook, Mode: request.mode(), PolicyDigest: options.Rules.Digest(),
		CardID: card.id, Title: card.title, Caller: options.Caller.String(),
		Agent:      cmp.Or(request.Run.agent(), verdict.Input.Agent.ID),
		SessionKey: request.Run.SessionKey, RunID: request.Run.RunID,
	}}
	switch {
	case errors.Is(err, board.ErrNoCard):
		judged.refuse(codeNoCard, err.Error())
	case judged.mismatch:
		judged.refuse(codeMismatch, err.Error())
	case err != nil:
		judged.refuse(codeUnjudged, err.Error())
	default:
		judged.entry.Allow, judged.entry.Authority = verdict.Decision.Allow, facts.Native(verdict.Decision.Authority)
		judged.entry.SetReasons(verdict.Decision.Reasons, verdict.Decision.Warnings)
	}
	return judged
}

// keeper stores a record, and gives the id under which it can be found.
type keeper func(context.Context, openclaw.State, record.Record) (id string, err error)

// conclude acts on the verdict, and words it.
func (s *start) conclude(ctx context.Context, inst *openclaw.Installation, blocks bool, keep keeper) Answer {
	answer := Answer{Version: hookVersion, Allow: s.entry.Allow, Policy: s.entry.PolicyDigest}
	if blocks {
		if err := blockCard(ctx, inst, s.entry.CardID, refusalOf(s.entry)); err != nil {
			answer.Problems = append(answer.Problems, fmt.Sprintf("card %s could not be blocked: %v", s.entry.CardID, err))
		} else {
			s.entry.Blocked = true
		}
	}
	// A rule that has been enforced must not vanish unnoticed.
	if err := rulefiles.Remember(inst.State); err != nil {
		answer.Problems = append(answer.Problems, fmt.Sprintf("the operator's rules could not be registered: %v", err))
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	if id, err := keep(ctx, inst.State, s.entry); err != nil {
		answer.Problems = append(answer.Problems, fmt.Sprintf("decision %s could not be recorded: %v", s.entry.ID, err))
	} else {
		s.entry.ID = id
	}
	if !s.entry.Allow {
		answer.Message = refusalOf(s.entry)
	}
	return answer
}

// refusalOf is fit for a card, which any agent can read, so the reasons' paths and names stay in the record.
func refusalOf(entry record.Record) string {
	return fmt.Sprintf("remit refused this run: %s (decision %s)", strings.Join(entry.Codes(), ", "), entry.ID)
}

func verdictOn(
	ctx context.Context, inst *openclaw.Installation, options gatekeeper.Options, run hookRun,
) (card runCard, verdict gatekeeper.Verdict, err error) {
	card, err = findRunCard(ctx, inst.State, run)
	if err != nil {
		return card, verdict, err
	}
	verdict, err = verdictOnCard(ctx, inst, options, card)
	return card, verdict, err
}

func verdictOnCard(
	ctx context.Context, inst *openclaw.Installation, options gatekeeper.Options, card runCard,
) (gatekeeper.Verdict, error) {
	judge, err := gatekeeper.New(inst, options)
	if err != nil {
		return gatekeeper.Verdict{}, err
	}
	defer judge.Close()
	return judge.Card(ctx, card.order)
}

func blockCard(ctx context.Context, inst *openclaw.Installation, id, reason string) error {
	_ = approval.NoteReport(inst.State, id, approval.Digest(reason)) // without that, the card must only be approved again
	ctx, cancel := context.WithTimeout(ctx, blockTimeout)
	defer cancel()
	for {
		err := tell(ctx, inst, gateway.Write, "workboard.cards.block", map[string]string{"id": id, "reason": reason}, nil)
		// The Gateway writes on a card just as its run begins and ends.
		if refusal, ok := errors.AsType[*gateway.Error](err); !ok || refusal.Code != "workboard_conflict" {
			return err
		}
	}
}

// tell makes one call of the Gateway.
func tell(
	ctx context.Context, inst *openclaw.Installation, scope, method string, params map[string]string, result any,
) error {
	ctx, cancel := context.WithTimeout(ctx, blockTimeout)
	defer cancel()
	client, err := gateway.DialLocal(ctx, inst, scope)
	if err != nil {
		return err
	}
	defer client.Close()
	return client.Call(ctx, method, params, result)
}
