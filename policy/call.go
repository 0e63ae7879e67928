package policy

import (
	"context"
	"reflect"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// CallInputVersion is the version of [CallInput] and of its JSON. Fields are only ever added within one.
const CallInputVersion = 1

// CallInput holds every fact on which the verdict on a worker's tool call rests. As in [Input], no key is
// ever absent. It holds no token and no file's content.
type CallInput struct {
	Version int     `json:"version"`
	Call    Call    `json:"call"`
	Run     CallRun `json:"run"`
	// The run's card as it is now.
	Card CallCard `json:"card"`
	// The same card when the run began.
	Began CallCard `json:"began"`
	// The gate's verdict on the card now.
	Verdict CallVerdict `json:"verdict"`
}

// Call is one tool call.
type Call struct {
	// Empty when the question is only whether the run may go on.
	Tool string `json:"tool"`
	// OpenClaw's mark on a special tool: code_mode_exec for the exec that runs JavaScript. Otherwise empty.
	Kind string `json:"kind"`
	// What the tool can get at, as in an audit; empty for a tool that remit does not know.
	Class string `json:"class"`
	// The parameter id, which names a card for Workboard's tools.
	Card string `json:"card"`
	// The parameter command.
	Command string `json:"command"`
	// The host paths that a file tool may open: as written, as OpenClaw repairs them, and where links lead.
	Paths []string `json:"paths"`
	// The cards and sessions to which it would pass text or work.
	Targets []CallTarget `json:"targets"`
}

// CallTarget is a card or a session.
type CallTarget struct {
	// card or session.
	Kind string `json:"kind"`
	ID   string `json:"id"`
	// Empty when it cannot be told.
	Agent string `json:"agent"`
	// Whether it would work in a sandbox.
	Sandboxed bool `json:"sandboxed"`
	// Whether the call chooses its folder or its runtime.
	Steered bool `json:"steered"`
	// A card's stored authority. A session's is its agent's workspace if it is sandboxed.
	Authority StoredAuthority `json:"authority"`
}

// CallRun is the run that makes the call.
type CallRun struct {
	Agent string `json:"agent"`
	// Who dispatched it.
	Caller string `json:"caller"`
	// The folder in which it works.
	Folder string `json:"folder"`
	// The authority with which it began.
	Authority StoredAuthority `json:"authority"`
	Sandboxed bool            `json:"sandboxed"`
	// Whether a sandbox or tools.fs.workspaceOnly binds it.
	Confined bool `json:"confined"`
	// The config files and hook folders that the checkout in its folder names.
	GitFiles []string `json:"gitFiles"`
	// Whether Code Mode would keep its JavaScript off the host, by every config that the run has seen.
	CodeIsolated bool `json:"codeIsolated"`
	// The statuses that it has itself given its card, or has just asked for.
	Moves []string `json:"moves"`
	// Whether it has just asked to give its card up, as by completing it, or has done so.
	Closing bool `json:"closing"`
}

// CallCard is what ties a card to a run.
type CallCard struct {
	ID     string   `json:"id"`
	Title  string   `json:"title"`
	Board  string   `json:"board"`
	Labels []string `json:"labels"`
	// Its status, or archived, or deleted.
	State string `json:"state"`
	// Its agent as stored.
	Agent string `json:"agent"`
	// When it was claimed, in Unix milliseconds; 0 if it has no claim, or another run's.
	ClaimedAt int64 `json:"claimedAt"`
	// The kind of its workspace and its folder, as stored.
	Workspace string `json:"workspace"`
	// Its authority, as stored.
	Authority StoredAuthority `json:"authority"`
}

// CallVerdict is the gate's verdict, in short.
type CallVerdict struct {
	Allow bool `json:"allow"`
	// The codes of its reasons.
	Codes []string `json:"codes"`
}

// CallDecision is the answer on a tool call. Its zero value refuses.
type CallDecision struct {
	Allow bool `json:"allow"`
	// Revoked is true when the run should be stopped.
	Revoked bool `json:"revoked"`
	// GivenUp is true when the worker has itself ended its claim. It may then finish its turn, and only report.
	GivenUp bool `json:"givenUp"`
	// Report is true for what nothing refuses: a worker's report on its own card, and isolated JavaScript, which may
	// be the only way to make one. The calls that such JavaScript makes are judged.
	Report bool `json:"report"`
	// Beyond is true when the call could act outside the run's folder.
	Beyond bool `json:"beyond"`
	// Paths are those of the call that a built-in rule protects.
	Paths []string `json:"paths"`
	// Reasons are fit for the model to read.
	Reasons []Reason `json:"reasons"`
}

var (
	builtInCall  = sync.OnceValues(func() (*program, error) { return compileBuiltIn("lib", "call") })
	callRule     = ast.MustParseRef("data.remit.call.judged")
	ownCallRules = ast.MustParseRef("data.remit.verdict.added_to_call")
)

// Call judges a tool call. Unlike the other methods it is safe for concurrent use.
func (e *Evaluator) Call(ctx context.Context, in CallInput) (CallDecision, error) {
	rules, err := builtInCall()
	if err != nil {
		return CallDecision{}, err
	}
	facts := newFactTable(false).value(reflect.ValueOf(in))
	answer, err := rules.evaluate(ctx, callRule, facts, nil, nil)
	if err != nil {
		return CallDecision{}, err
	}
	decision, err := decode[CallDecision](answer.Value)
	own := e.Batch().own()
	if err != nil || own == nil || decision.Report || in.Call.Tool == "" {
		return decision, err
	}
	added, problem := []Reason{}, own.problem
	if problem == "" {
		answer, problem = own.evaluateWithin(ctx, ownGateTimeout, func(ctx context.Context, tracer topdown.QueryTracer) (*ast.Term, error) {
			return own.evaluate(ctx, ownCallRules, facts, nil, tracer)
		})
	}
	if problem != "" {
		added = append(added, Reason{Code: "policy.invalid", Message: "a rule of the operator's cannot be used", Fix: "Block your card, and say so."})
	} else if added, err = decode[[]Reason](answer.Value); err != nil {
		return CallDecision{}, err
	}
	decision.Allow, decision.Reasons = decision.Allow && len(added) == 0, append(decision.Reasons, added...)
	return decision, ctx.Err()
}
