package enforce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/enforce/toolpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/store/approval"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/policy"
)

// Call is a tool call, with only the parameters that name something. Its JSON is the plugin's.
type Call struct {
	Tool     string            `json:"tool"`
	Kind     string            `json:"kind"`
	Params   map[string]string `json:"params"`  // a list has commas between its items
	NotText  []string          `json:"notText"` // those of the params that were given as something else
	Options  []Option          `json:"options"`
	Paths    []string          `json:"paths"`
	Written  []string          `json:"written"` // those of the paths that it would write
	Removed  []string          `json:"removed"` // what it would delete, without following a link of that name
	Texts    []string          `json:"texts"`   // the digests of a Workboard tool's texts
	Children []Child           `json:"children"`
	// ID ties its end to its start.
	ID string `json:"callId"`
	// Latest is when a call that is only witnessed goes ahead without its answer, in milliseconds since 1970.
	Latest int64 `json:"latest"`
	// Failed is told at its end.
	Failed bool `json:"failed"`
	// PID is told at the end of a command that OpenClaw has put in the background. It is that of its shell, or of the
	// engine's client that runs it.
	PID int `json:"pid"`
	// Exited is told at the end of a command that is itself over. One that timed out or was aborted may go on.
	Exited bool `json:"exited"`
	// Deferred is told at the end of a call whose command waits for approval. No hook tells when that runs.
	Deferred bool `json:"deferred"`
}

var errNoConfig = errors.New("the config has just stopped loading")

// Child is one of the cards into which a call would split another.
type Child struct {
	board.ChildKey
	AgentID string `json:"agentId"`
}

func (c Call) text(name string) string { return param.Trim(c.Params[name]) }

// judgement is a decision, with the call as the policy saw it.
type judgement struct {
	call     input.ToolCall
	decision policy.CallDecision
}

// judgeOnCard answers for one tool call of a card's run, and stops a run that has been revoked.
func (r *run) judgeOnCard(ctx context.Context, call Call) (Answer, *writingCall) {
	r.reopenRecord()
	r.active = time.Now()
	judged, err := r.decide(ctx, call)
	if err == nil && judged.decision.Writes != "" {
		err = r.needRecord()
	}
	if err != nil {
		judged.decision = r.unjudged(err, "If that happens again, block your card and say so.")
	}
	var writes *writingCall
	if r.goesAhead(judged.decision) {
		r.noteOwnChange(call)
		writes = r.followWrites(ctx, call, judged)
	}
	r.noteReport(call)
	r.follow(ctx, judged.decision, true)
	r.Run.Calls.Add(countOf(call.Tool, judged.decision))
	r.save()
	return r.answerFor(ctx, call, judged), writes
}

func (r *run) goesAhead(decision policy.CallDecision) bool {
	return decision.Allow || r.settings().Mode == record.ModeObserve
}

func (r *run) unjudged(cause error, fix string) policy.CallDecision {
	r.warn(cause, "no verdict on a call of run %s", cmp.Or(r.Run.RunID, r.Run.SessionKey))
	return policy.CallDecision{
		Writes:  writesAnywhere,
		Reasons: []policy.Reason{{Code: codeUnjudged, Message: "the call could not be judged", Fix: fix}},
	}
}

func (r *run) answerFor(ctx context.Context, call Call, judged judgement) Answer {
	if judged.decision.Allow {
		return Answer{Allow: true, Confined: r.around.onKernel}
	}
	return Answer{Message: r.refuseCall(ctx, call.Tool, judged.call, judged.decision)}
}

// noteReport keeps what the worker writes on its own card from voiding the card's approval.
func (r *run) noteReport(call Call) {
	// Anyone who may write can chat in a worker's session, so only the run that was dispatched speaks for the card.
	_, _, dispatched := r.session().dispatch()
	if !dispatched || r.Began.ClaimedAt == 0 || call.text("id") != r.Run.CardID {
		return
	}
	if change := r.ownChangeBy(call); change.closes {
		call.Texts = append(call.Texts, approval.Digest(change.unsaid))
	}
	r.warn(approval.NoteReport(r.state, r.Run.CardID, call.Texts...), "a report of run %s could not be noted", r.Run.RunID)
}

// decide first asks with the card alone: a report, and a run that has lost its card, need no other fact.
func (r *run) decide(ctx context.Context, call Call) (judgement, error) {
	card, err := r.card(ctx)
	tool := r.toolNamed(call.Tool)
	isScript := call.Kind != "" || tool.Runtime == "code-mode"
	if isScript && err == nil {
		// That shows the present executor. An error comes again below, unless the script needs no more facts.
		_ = r.refresh(ctx, card)
	}
	in := r.claimFacts(card)
	in.Call = input.ToolCall{
		Tool: strings.ToLower(call.Tool), Kind: call.Kind, Entry: tool, Card: call.text("id"),
		Command: toolpath.WithoutArgumentEnd(call.text("command")),
	}
	concernsCard := in.Call.Card == r.Began.ID || !sameCard(in.Card, r.Began) || in.Card.ClaimedAt == 0
	if isScript || r.hasCard() && concernsCard {
		decision, failed := policy.New().Call(ctx, in)
		if failed != nil || decision.Report || err == nil && (decision.Revoked || decision.GivenUp) {
			return judgement{in.Call, decision}, failed
		}
	}
	if err == nil {
		err = r.addFacts(ctx, &in, card, call)
	}
	if err != nil {
		return judgement{call: in.Call}, err
	}
	decision, err := r.around.rules.CallAmong(ctx, in, r.around.access.allHeld())
	return judgement{in.Call, decision}, err
}

func (r *run) addFacts(ctx context.Context, in *input.Call, card runCard, call Call) error {
	if err := r.refresh(ctx, card); err != nil {
		return err
	}
	if r.around.config == nil && !r.hasCard() { // a card's verdict refuses for that
		return errNoConfig
	}
	r.addRunFacts(&in.Run)
	in.Shell = r.state.Shell()
	in.Verdict = r.around.verdict
	in.Call.Entry = r.toolNamed(call.Tool) // as this release has it
	in.Call.Class = in.Call.Entry.Class
	if in.Run.Bound {
		if err := r.addExitFacts(ctx, &in.Call, &call); err != nil {
			return err
		}
	}
	if err := r.addFiles(ctx, in, call); err != nil {
		return err
	}
	in.Held = heldAround(r.around.access.Paths, in.Call.Paths)
	return r.addTargets(ctx, in, call)
}

func sameCard(a, b input.CallCard) bool { return fmt.Sprint(a) == fmt.Sprint(b) }
