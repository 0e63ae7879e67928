package hook

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/store/approval"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/policy"
)

// judgeCall answers for one tool call, and stops a run that has been revoked.
func (r *run) judgeCall(ctx context.Context, request Request) (Answer, error) {
	r.continueRecord(ctx)
	r.active = time.Now()
	call, decision, err := r.decide(ctx, request.Call)
	if err != nil {
		r.warn(err, "no verdict on a call of run %s", r.Run.RunID)
		decision = policy.CallDecision{Reasons: []policy.Reason{{
			Code: codeUnjudged, Message: "the call could not be judged",
			Fix: "If that happens again, block your card and say so.",
		}}}
	}
	if decision.Allow || request.mode() == record.ModeObserve {
		r.noteOwnChange(request.Call)
	}
	r.noteReport(request.Call)
	r.follow(ctx, decision, true)
	r.count(request.Call.Tool, decision)
	r.save()
	if decision.Allow {
		return Answer{Allow: true}, nil
	}
	return Answer{Message: r.refuseCall(ctx, request, call, decision)}, nil
}

// noteReport keeps what the worker writes on its own card from voiding the card's approval.
func (r *run) noteReport(call hookCall) {
	// Anyone who may write can chat in a worker's session, so only the run that was dispatched speaks for the card.
	if _, _, dispatched := r.identity().dispatch(); !dispatched || r.Began.ClaimedAt == 0 ||
		call.text("id") != r.Run.CardID {
		return
	}
	if change := r.ownChangeBy(call); change.closes {
		call.Texts = append(call.Texts, approval.Digest(change.unsaid))
	}
	r.warn(approval.NoteReport(r.state, r.Run.CardID, call.Texts...), "a report of run %s could not be noted", r.Run.RunID)
}

// decide first asks with the card alone: a report, and a run that has lost its card, need no other fact.
func (r *run) decide(ctx context.Context, call hookCall) (input.ToolCall, policy.CallDecision, error) {
	card, err := cardByID(ctx, r.state, r.Run.CardID)
	isScript := call.Kind != "" || strings.EqualFold(call.Tool, "wait")
	if isScript && err == nil {
		_ = r.look(ctx, card) // for the present executor; an error comes again below, unless the script needs no more facts
	}
	in := r.standing(card)
	in.Call = input.ToolCall{
		Tool: strings.ToLower(call.Tool), Kind: call.Kind, Card: call.text("id"),
		Command: withoutArgumentEnd(call.text("command")),
	}
	if isScript || in.Call.Card == r.Began.ID || !sameCard(in.Card, r.Began) || in.Card.ClaimedAt == 0 {
		decision, failed := policy.New().Call(ctx, in)
		if failed != nil || decision.Report || err == nil && (decision.Revoked || decision.GivenUp) {
			return in.Call, decision, failed
		}
	}
	if err == nil {
		err = r.addFacts(ctx, &in, card, call)
	}
	if err != nil {
		return in.Call, policy.CallDecision{}, err
	}
	decision, err := r.view.rules.Call(ctx, in)
	return in.Call, decision, err
}

func (r *run) addFacts(ctx context.Context, in *input.Call, card runCard, call hookCall) (err error) {
	if err := r.look(ctx, card); err != nil {
		return err
	}
	r.addRunFacts(&in.Run)
	in.Verdict, in.Call.Class = r.view.verdict, r.view.classOf(in.Call.Tool)
	if err := r.needRecord(in.Call.Class); err != nil {
		return err
	}
	in.Call.Paths, err = r.fileView().hostPaths(call.Paths)
	if err != nil {
		return err
	}
	if len(in.Call.Paths) > 0 && in.Call.Class != "read" {
		in.Run.GitFiles = r.gitFiles()
		linked, err := otherNames(in.Call.Paths, append([]string{r.Run.Workspace + "/.git/hooks"}, in.Run.GitFiles...))
		if err != nil {
			return err
		}
		in.Call.Paths = append(in.Call.Paths, linked...)
	}
	in.Call.Targets, err = r.targets(ctx, call, in.Call.Class)
	return err
}

func sameCard(a, b input.CallCard) bool { return fmt.Sprint(a) == fmt.Sprint(b) }

func (v view) classOf(tool string) string {
	for _, known := range v.tools {
		if known.Name == tool {
			return known.Class
		}
	}
	return ""
}
