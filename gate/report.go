package gate

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// Report holds one decision for each card.
type Report struct {
	Decisions []Decision `json:"decisions"`
	// Policy is the digest of the rules that were applied.
	Policy string `json:"policy"`
	// Engine is the address of the container engine, if a card needed it.
	Engine string `json:"engine,omitempty"`
	// ConfigProblem says why OpenClaw would refuse its config, with a line for each fault.
	// It denies even when no card is ready.
	ConfigProblem string `json:"configProblem,omitempty"`
	// RulesProblem says why the operator's own rules cannot be used. It denies in the same way.
	RulesProblem string `json:"rulesProblem,omitempty"`
	// Notes say what was absent and taken as empty. They have no bearing on a verdict.
	Notes []string `json:"-"`
}

// Allowed reports whether the config and the rules load and no card was denied.
func (r Report) Allowed() bool {
	return r.ConfigProblem == "" && r.RulesProblem == "" &&
		!slices.ContainsFunc(r.Decisions, func(d Decision) bool { return !d.Allow })
}

// Decision is the verdict on one card. Decisions may share their slices, so do not change those.
type Decision struct {
	CardID string `json:"cardId"`
	Title  string `json:"title"`
	// Agent would run the worker. It is empty when the card names none and there are several.
	Agent      string `json:"agent,omitempty"`
	Allow      bool   `json:"allow"`
	SessionKey string `json:"sessionKey"`
	// Cwd is the worker's folder. It is empty when OpenClaw passes none or makes a new worktree.
	Cwd string `json:"cwd,omitempty"`
	// Authority is the intersection of the card's and the caller's.
	Authority policy.Authority `json:"authority"`
	// HeldBy is nil unless the kernel would hold the worker. It then has those paths, whatever its authority.
	HeldBy *Hold `json:"heldBy,omitempty"`
	// Reasons is empty exactly when Allow is true.
	Reasons     []policy.Reason `json:"reasons"`
	Warnings    []policy.Reason `json:"warnings"`
	Explanation *Explanation    `json:"explanation,omitempty"`
	// Input has the facts, if they were asked for, as [policy.Evaluator.Decide] takes them.
	Input json.RawMessage `json:"input,omitempty"`
}

// Hold is what the config has a worker kept to. Nothing is started to prove it.
type Hold struct {
	// Kind is "kernel".
	Kind string `json:"kind"`
	// Paths are in order. Of those that give a file, the most generous counts.
	Paths []HeldPath `json:"paths"`
	// Network is true if the worker's commands have the host's network.
	Network bool `json:"network"`
}

// HeldPath is a folder or a file that a worker has.
type HeldPath struct {
	Path     string `json:"path"`
	Writable bool   `json:"writable"`
	// Except lists the paths inside it that this entry does not give.
	Except []string `json:"except,omitempty"`
}

// Explanation shows how a verdict came about.
type Explanation struct {
	// Stored is the authority on the card; nil when it has none.
	Stored *policy.Authority `json:"stored"`
	Caller policy.Authority  `json:"caller"`
	// Checks lists the rules that applied, in order.
	Checks []Outcome `json:"checks"`
}

// Outcome is what one rule found.
type Outcome struct {
	Code string `json:"code"`
	// Rule is the rule's title.
	Rule   string `json:"rule"`
	RuleID string `json:"ruleId"`
	// Result is passed, warned or failed.
	Result string `json:"result"`
}

func newDecision(v gatekeeper.Verdict) Decision {
	return Decision{
		CardID: v.Input.Card.ID, Title: v.Input.Card.Title, Agent: v.Input.Agent.ID, SessionKey: v.Input.Session.Key,
		Allow: v.Decision.Allow, Cwd: filepath.FromSlash(v.Decision.Cwd),
		Authority: v.Decision.Authority.Respell(filepath.FromSlash),
		Reasons:   v.Decision.Reasons, Warnings: v.Decision.Warnings, HeldBy: newHold(v.Input.HeldBy),
	}
}

func newHold(given input.Hold) *Hold {
	if given.Kind == "" {
		return nil
	}
	hold := &Hold{Kind: given.Kind, Paths: []HeldPath{}, Network: given.Network}
	for _, held := range given.Paths {
		hold.Paths = append(hold.Paths, HeldPath{held.Path, held.Writable, held.Except})
	}
	slices.SortStableFunc(hold.Paths, func(a, b HeldPath) int { return strings.Compare(a.Path, b.Path) })
	hold.Paths = slices.CompactFunc(hold.Paths, func(a, b HeldPath) bool { return reflect.DeepEqual(a, b) })
	return hold
}

func explain(v gatekeeper.Verdict, rules []policy.Rule) *Explanation {
	explanation := &Explanation{
		Caller: v.Decision.Caller.Respell(filepath.FromSlash), Stored: v.Input.Card.Authority.Authority(filepath.FromSlash),
	}
	for _, rule := range rules {
		fired := func(reason policy.Reason) bool { return reason.RuleID == rule.ID }
		outcome := Outcome{Code: rule.Code, Rule: rule.Title, RuleID: rule.ID, Result: "passed"}
		switch {
		case slices.ContainsFunc(v.Decision.Reasons, fired):
			outcome.Result = "failed"
		case slices.ContainsFunc(v.Decision.Warnings, fired):
			outcome.Result = "warned"
		case !slices.Contains(v.Decision.Stages, rule.Stage):
			continue
		}
		explanation.Checks = append(explanation.Checks, outcome)
	}
	for _, reason := range v.Decision.Reasons {
		if reason.Own() {
			outcome := Outcome{Code: reason.Code, Rule: reason.Rule, RuleID: reason.RuleID, Result: "failed"}
			explanation.Checks = append(explanation.Checks, outcome)
		}
	}
	return explanation
}
