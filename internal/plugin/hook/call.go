package hook

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/approval"
	"github.com/remit/remit/internal/record"
	"github.com/remit/remit/policy"
)

const (
	// maxNames bounds the tools and the kinds of refusal that a run's record tells apart.
	maxNames = 200
)

// closingReports are the tools that end a claim, each with what OpenClaw writes on the card if the worker gives no text.
var closingReports = map[string]string{
	"workboard_complete":           "",
	"workboard_release":            "",
	"workboard_block":              "Workboard card blocked.",
	"workboard_protocol_violation": "Worker stopped without completing or blocking the card.",
}

// judgeCall answers for one tool call, and stops a run that has been revoked.
func (r *run) judgeCall(ctx context.Context, request Request) (Answer, error) {
	r.continueRecord(ctx)
	r.active = time.Now()
	decision, err := r.decide(ctx, request.Call)
	if err != nil {
		r.warn(err, "no verdict on a call of run %s", r.Run.RunID)
		decision = policy.CallDecision{Reasons: []policy.Reason{{Code: codeUnjudged, Message: "the call could not be judged", Fix: "Try once more, then block your card."}}}
	}
	unsaid, closes := closingReports[strings.ToLower(request.Call.Tool)]
	if decision.Report && closes {
		r.Closing, request.Call.Texts = time.Now(), append(request.Call.Texts, approval.Digest(unsaid))
	}
	// Anyone who may write can chat in a worker's session, so only the run that was dispatched speaks for the card.
	if _, _, dispatched := r.identity().dispatch(); dispatched && r.Began.ClaimedAt != 0 && request.Call.text("id") == r.Run.CardID {
		r.warn(approval.NoteReport(r.state, r.Run.CardID, request.Call.Texts...), "a report of run %s could not be noted", r.Run.RunID)
	}
	if decision.Revoked {
		r.revoke(ctx, decision, true)
	}
	r.count(ctx, request, decision)
	r.save()
	var lines []string
	for _, reason := range decision.Reasons {
		lines = append(lines, fmt.Sprintf("%s: %s. %s", reason.Code, reason.Message, reason.Fix))
	}
	if decision.Allow {
		return Answer{Allow: true}, nil
	}
	return Answer{Message: "remit refused this call. " + strings.Join(lines, " ")}, nil
}

// decide first asks with the card alone: a report, and a revoked run, need no other fact.
func (r *run) decide(ctx context.Context, call hookCall) (policy.CallDecision, error) {
	card, err := cardByID(ctx, r.state, r.Run.CardID)
	in := policy.CallInput{
		Version: policy.CallInputVersion, Began: r.Began, Card: card.facts(r.identity()),
		Call: policy.Call{Tool: strings.ToLower(call.Tool), Card: call.text("id"), Command: call.text("command")},
	}
	if in.Call.Card == r.Began.ID || !sameCard(in.Card, r.Began) || in.Card.ClaimedAt == 0 {
		if decision, failed := policy.New().Call(ctx, in); failed != nil || decision.Report || err == nil && decision.Revoked {
			return decision, failed
		}
	}
	if err == nil {
		err = r.look(ctx, card)
	}
	if err != nil {
		return policy.CallDecision{}, err
	}
	in.Run, in.Verdict, in.Call.Class = r.runFacts(), r.view.verdict, r.view.classOf(in.Call.Tool)
	if err := r.needRecord(in.Call.Class); err != nil {
		return policy.CallDecision{}, err
	}
	if in.Call.Paths = r.hostPaths(call); in.Call.Class == "write" {
		in.Run.GitFiles = r.gitFiles()
	}
	if in.Call.Targets, err = r.targets(ctx, call, in.Call.Class); err != nil {
		return policy.CallDecision{}, err
	}
	return r.view.rules.Call(ctx, in)
}

func sameCard(a, b policy.CallCard) bool { return fmt.Sprint(a) == fmt.Sprint(b) }

func (v view) classOf(tool string) string {
	for class, tools := range v.classes {
		if slices.Contains(strings.Fields(tools), tool) {
			return class
		}
	}
	return ""
}

// count also records each kind of refusal once, so that a worker that retries cannot flood the decisions.
func (r *run) count(ctx context.Context, request Request, decision policy.CallDecision) {
	calls, tool := &r.Run.Calls, fmt.Sprintf("%.64s", request.Call.Tool)
	if _, known := calls.ByTool[tool]; !known && len(calls.ByTool) >= maxNames {
		tool = "(others)"
	}
	count := calls.ByTool[tool]
	if decision.Allow {
		count.Allowed, calls.Allowed = count.Allowed+1, calls.Allowed+1
	} else {
		count.Refused, calls.Refused = count.Refused+1, calls.Refused+1
	}
	if calls.ByTool[tool] = count; decision.Beyond && !decision.Revoked {
		calls.Beyond++
	}
	entry := r.decisionOn(decision, request.mode())
	for _, code := range entry.Codes() {
		if calls.ByCode[code] > 0 || len(calls.ByCode) < maxNames {
			calls.ByCode[code]++
		}
	}
	if kind := fmt.Sprint(tool, entry.Codes()); !decision.Allow && !r.told[kind] && len(r.told) < maxNames {
		r.told[kind], entry.Tool = true, tool
		r.append(ctx, entry)
	}
}

func (r *run) decisionOn(decision policy.CallDecision, mode string) record.Record {
	entry := record.Record{
		Source: record.SourceCall, Mode: mode, CardID: r.Run.CardID, Title: r.Run.Title, Agent: r.Run.Agent,
		SessionKey: r.Run.SessionKey, RunID: r.Run.RunID, Caller: r.Run.Caller, Authority: r.Run.Authority,
	}
	for _, reason := range decision.Reasons {
		if strings.HasPrefix(reason.Rule, "custom.") {
			reason.Message = "refused by " + reason.Rule // its own message may quote the command
		}
		entry.Reasons = append(entry.Reasons, record.Reason{Code: reason.Code, Message: reason.Message})
	}
	return entry
}

func (r *run) append(ctx context.Context, entry record.Record) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	entry.PolicyDigest = r.currentRules(r.state).Digest()
	_, err := record.Append(ctx, r.state, entry)
	r.warn(err, "a refusal in run %s could not be recorded", r.Run.RunID)
}
