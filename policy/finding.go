package policy

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
)

// Finding is something that an operator should know, with the next step. The audit, the doctor and the plugin's
// status all give these. Only the audit fills in more than the code, the severity, the message and the fix.
type Finding struct {
	Code     string   `json:"code"`
	Severity Severity `json:"severity"`
	Subject  Subject  `json:"subject,omitzero"`
	Path     string   `json:"path,omitempty"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix"`
	// Setting is the dotted config key that the finding is about, if it is about one.
	Setting string `json:"setting,omitempty"`
	// Location is where the config has that setting, or would have it.
	Location *Line `json:"location,omitempty"`
	// Facts are what it stands for, where its code, subject and path could also stand for more.
	Facts []string `json:"facts,omitempty"`
	// Parts are the findings that this one sums up because they have one cause. Each can be accepted by itself.
	Parts []Finding `json:"parts,omitempty"`
	// Fingerprint identifies the finding from one review to the next.
	Fingerprint string `json:"fingerprint,omitempty"`
	// BaselineState is new, updated, unchanged or uncompared in a review that had a baseline.
	BaselineState string `json:"baselineState,omitempty"`
	// Suppression is the entry that accepts the finding, if one does.
	Suppression *Suppression `json:"suppression,omitempty"`
	// ExpiredSuppression is the last entry that accepted the finding, if none does any more.
	ExpiredSuppression *Suppression `json:"expiredSuppression,omitempty"`
}

// Open says whether a finding still asks for attention: no suppression or baseline covers it.
func (f Finding) Open() bool {
	return f.Suppression == nil && f.BaselineState != "unchanged" && f.BaselineState != "uncompared"
}

// Severity says how much a finding matters.
type Severity string

// The severities, from least to most.
const (
	Info    Severity = "info"
	Warning Severity = "warning"
	Error   Severity = "error"
)

// Rank orders the severities from 0 up. Anything else is -1.
func (s Severity) Rank() int { return slices.Index([]Severity{Info, Warning, Error}, s) }

// Subject is what a finding is about, or what holds a path.
type Subject struct {
	// card, agent, board, container or config.
	Kind string `json:"kind"`
	ID   string `json:"id"`
	// A card's title, or a board's or a container's name. Only a report has it.
	Name string `json:"name,omitempty"`
}

// Key is the subject as kind:id.
func (s Subject) Key() string { return s.Kind + ":" + s.ID }

// Identity is the same from one review to the next: a recreated container keeps only its name.
func (s Subject) Identity() Subject {
	if s.Kind == "container" {
		s.ID = cmp.Or(s.Name, s.ID)
	}
	return Subject{Kind: s.Kind, ID: s.ID}
}

// Line is a line of a config file.
type Line struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Suppression accepts the findings that match all of its selectors, until a date.
type Suppression struct {
	Code        string `json:"code"`
	Subject     string `json:"subject,omitempty"` // an id, or kind:id; a container's name will do for its id
	Path        string `json:"path,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
	Reason      string `json:"reason"`
	Expires     string `json:"expires"` // its last day in UTC, as YYYY-MM-DD
}

const ownAuditTimeout = 30 * time.Second

// Audit gives the findings of the built-in rules and of the operator's. Rules of theirs that cannot
// be used are a finding too, and hide nothing.
func (e *Evaluator) Audit(ctx context.Context, facts any) ([]Finding, error) {
	document, err := toInput(facts)
	if err != nil {
		return nil, err
	}
	found, err := askBuiltIn[[]Finding](ctx, "audit.summary", document)
	if err != nil || e.own() == nil {
		return found, err
	}
	added, problem := askOwn[[]Finding](ctx, e.own(), "review.added", document, ownAuditTimeout)
	if problem != "" {
		added = []Finding{{
			Code: "policy.invalid", Severity: Error, Subject: Subject{Kind: "config", ID: "policy"},
			Message: problem, Fix: "Mend the rule, then run `" + remitIn(document.Value) + " policy test`.",
		}}
	}
	return append(found, added...), ctx.Err()
}

// remitIn gives the start of a command for the installation that the facts are about.
func remitIn(facts ast.Value) string {
	found, _ := facts.Find(ast.Ref{ast.StringTerm("shell"), ast.StringTerm("installation")})
	text, _ := found.(ast.String)
	return string(text) + "remit"
}
