// Package hook answers the plugin that runs inside the Gateway.
package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/remit/remit/internal/approval"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/facts/rulefiles"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/record"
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
	policy.Prepare()
	inst, err := openclaw.Open(ctx, request.location(where), "")
	if err != nil {
		return Answer{}, err
	}
	defer inst.Close()
	rules := facts.Rules(inst.State)
	if request.Ask == askStatus {
		return Answer{Version: hookVersion, Policy: rules.Digest()}, nil
	}
	return judgeStart(ctx, inst, rules, request).answer, nil
}

// start is the verdict on a run that begins.
type start struct {
	answer  Answer
	entry   record.Record
	card    runCard
	verdict facts.Verdict
}

// judgeStart records the verdict, and blocks the card of a run that is refused.
func judgeStart(ctx context.Context, inst *openclaw.Installation, rules *policy.Evaluator, request Request) start {
	options := facts.Options{
		Caller: facts.Caller{Kind: request.Run.caller()}, PathMap: request.PathMap, Rules: rules, Model: request.Run.model(), Starting: true,
	}
	entry := record.Record{
		ID: record.NewID(), Source: record.SourceHook, Mode: request.mode(), PolicyDigest: rules.Digest(),
		Caller: options.Caller.String(), Agent: request.Run.agent(), SessionKey: request.Run.SessionKey, RunID: request.Run.RunID,
	}
	// The dispatch writes its model on the card, as part of the attempt.
	if id, _, dispatched := request.Run.dispatch(); dispatched && options.Model != "" {
		_ = approval.NoteReport(inst.State, id, approval.Digest(options.Model)) // without that, the card must only be approved again
	}
	card, verdict := judgeRun(ctx, inst, options, request.Run, &entry)
	answer := Answer{Version: hookVersion, Allow: entry.Allow, Policy: entry.PolicyDigest}
	if !entry.Allow {
		// Any agent can read a card, so the reasons' paths and names stay in the record.
		answer.Message = fmt.Sprintf("remit refused this run: %s (decision %s)", strings.Join(entry.Codes(), ", "), entry.ID)
	}
	if !entry.Allow && card.heldBy(request.Run) && entry.Mode == record.ModeEnforce {
		if err := blockCard(ctx, inst, entry.CardID, answer.Message); err != nil {
			answer.Problems = append(answer.Problems, fmt.Sprintf("card %s could not be blocked: %v", entry.CardID, err))
		} else {
			entry.Blocked = true
		}
	}
	// A rule that has been enforced must not vanish unnoticed.
	if err := rulefiles.Remember(inst.State); err != nil {
		answer.Problems = append(answer.Problems, fmt.Sprintf("the operator's rules could not be registered: %v", err))
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	if _, err := record.Append(ctx, inst.State, entry); err != nil {
		answer.Problems = append(answer.Problems, fmt.Sprintf("decision %s could not be recorded: %v", entry.ID, err))
	}
	return start{answer, entry, card, verdict}
}

// judgeRun puts the verdict into the record.
func judgeRun(ctx context.Context, inst *openclaw.Installation, options facts.Options, run hookRun, entry *record.Record) (runCard, facts.Verdict) {
	ctx, cancel := context.WithTimeout(ctx, judgeTimeout)
	defer cancel()
	refuse := func(code, message string) {
		entry.Allow = false
		entry.Reasons = append(entry.Reasons, record.Reason{Code: code, Message: message})
	}

	card, verdict, err := verdictOn(ctx, inst, options, run)
	entry.CardID, entry.Title = card.id, card.title
	switch {
	case errors.Is(err, board.ErrNoCard):
		refuse(codeNoCard, err.Error())
	case errors.Is(err, errMismatch):
		refuse(codeMismatch, err.Error())
	case err != nil:
		refuse(codeUnjudged, err.Error())
	default:
		decision := verdict.Decision
		entry.Allow, entry.Authority = decision.Allow, facts.Native(decision.Authority)
		entry.SetReasons(decision.Reasons, decision.Warnings)
		if agent := cmp.Or(verdict.Input.Agent.ID, card.agent); agent != "" && !run.isOf(agent) {
			refuse(codeMismatch, fmt.Sprintf("the card is for agent %s, and the run is of agent %s", agent, run.agent()))
		}
	}
	return card, verdict
}

func verdictOn(ctx context.Context, inst *openclaw.Installation, options facts.Options, run hookRun) (card runCard, verdict facts.Verdict, err error) {
	if card, err = findRunCard(ctx, inst.State, run); err != nil {
		return card, verdict, err
	}
	verdict, err = verdictOnCard(ctx, inst, options, card)
	return card, verdict, err
}

func verdictOnCard(ctx context.Context, inst *openclaw.Installation, options facts.Options, card runCard) (facts.Verdict, error) {
	judge, err := facts.New(inst, options)
	if err != nil {
		return facts.Verdict{}, err
	}
	defer judge.Close()
	return judge.Card(ctx, card.order)
}

func blockCard(ctx context.Context, inst *openclaw.Installation, id, reason string) error {
	_ = approval.NoteReport(inst.State, id, approval.Digest(reason)) // without that, the card must only be approved again
	return tell(ctx, inst, gateway.Write, "workboard.cards.block", map[string]string{"id": id, "reason": reason}, nil)
}

// tell makes one call of the Gateway.
func tell(ctx context.Context, inst *openclaw.Installation, scope, method string, params map[string]string, result any) error {
	ctx, cancel := context.WithTimeout(ctx, blockTimeout)
	defer cancel()
	client, err := gateway.DialLocal(ctx, inst, scope)
	if err != nil {
		return err
	}
	defer client.Close()
	return client.Call(ctx, method, params, result)
}
