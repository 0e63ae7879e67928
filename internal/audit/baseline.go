package audit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/policy"
)

// States of a finding against a baseline. The first three are SARIF's words.
const (
	New        = "new"
	Worse      = "updated"
	Unchanged  = "unchanged"
	Uncompared = "uncompared" // the baseline is from a remit that did not look for it
)

// Baseline holds the findings and the access of an earlier report.
type Baseline struct {
	file     string
	evidence Evidence
	known    map[string][]earlier // by fingerprint without its facts, most severe first
	// A SARIF report has no access.
	hasAccess bool
	// reviewed is the access as the review counted it, and enforced is as the grants leave it.
	reviewed, enforced Map
}

type earlier struct {
	rank       int
	suppressed bool
	facts      []string
	message    string
}

// covers reports whether the finding has no fact that this one lacked. A report from
// before facts were listed is held to those that its message would have named.
func (e earlier) covers(f Finding) bool {
	return !slices.ContainsFunc(f.Facts, func(fact string) bool {
		if len(e.facts) > 0 {
			return !slices.Contains(e.facts, fact)
		}
		return strings.Contains(f.Message, fact) && !strings.Contains(e.message, fact)
	})
}

// BaselineUse says what a review was compared with.
type BaselineUse struct {
	File string `json:"file"`
	// Absent counts the baseline's findings that this review does not have.
	Absent int `json:"absent"`
	// Narrowed is the access that holders have lost.
	Narrowed []Access `json:"narrowed,omitempty"`
	// AsIfEnforced is true when the agents were also compared as the grants leave them, though one of the two reviews
	// did not count those.
	AsIfEnforced bool `json:"asIfEnforced,omitempty"`
	// Uncompared says what the baseline cannot be compared on.
	Uncompared []string `json:"uncompared,omitempty"`
}

type sarifResult struct {
	RuleID, Level       string
	PartialFingerprints map[string]string
	Suppressions        []struct{}
	Message             struct{ Text string }
	Properties          struct {
		Facts []string
		Parts []Finding
	}
}

var sarifUnescapes = strings.NewReplacer(`\\`, `\`, `\[`, "[", `\]`, "]", "{{", "{", "}}", "}")

// ReadBaseline reads a report that remit wrote as JSON or SARIF.
func ReadBaseline(file string) (*Baseline, error) {
	b := &Baseline{file: file, known: map[string][]earlier{}}
	if err := b.read(); err != nil {
		return nil, fmt.Errorf("baseline %s: %w", file, err)
	}
	for _, list := range b.known {
		slices.SortStableFunc(list, func(x, y earlier) int { return y.rank - x.rank })
	}
	return b, nil
}

func (b *Baseline) read() error {
	var saved savedReport
	isJSON, isSARIF, whole := false, false, true
	add := func(f Finding, suppressed bool) {
		key, rank := withoutFacts(f.Fingerprint), f.Severity.Rank()
		whole = whole && key != "" && rank >= 0
		if f.Code != "access.widened" { // it was a gain over an older baseline, and the next one is a gain again
			b.known[key] = append(b.known[key], earlier{rank, suppressed, f.Facts, f.Message})
		}
	}
	addAll := func(findings ...Finding) {
		for f := range Singles(findings) {
			add(*f, f.Suppression != nil)
		}
	}
	findings := each(func(f Finding) { addAll(f) })
	type run struct {
		Tool       struct{ Driver struct{ Name string } }
		Properties struct{ Evidence Evidence }
		Results    []sarifResult
	}
	read := saved.members()
	maps.Copy(read, members{
		"access": each(func(a storedAccess) {
			if len(a.Route) == 0 { // the graph knows the routes better
				saved.Access = append(saved.Access, a)
			}
		}),
		"findings": func(text *jsontext.Decoder) error { isJSON = true; return findings(text) },
		"runs": each(func(run run) {
			if run.Tool.Driver.Name != "remit" {
				return
			}
			isSARIF, b.evidence = true, run.Properties.Evidence
			for _, result := range run.Results {
				if parts := result.Properties.Parts; len(parts) > 0 {
					addAll(parts...)
					continue
				}
				severity := cmp.Or(map[string]string{"note": "info", "": "warning"}[result.Level], result.Level)
				add(Finding{
					Code: result.RuleID, Severity: policy.Severity(severity), Fingerprint: result.PartialFingerprints[FingerprintKey],
					Message: sarifUnescapes.Replace(result.Message.Text), Facts: result.Properties.Facts,
				}, len(result.Suppressions) > 0)
			}
		}),
	})
	switch err := readSaved(b.file, read); {
	case err != nil:
		return err
	case !isJSON && !isSARIF:
		return errors.New("it holds no review of one host; give a report of remit audit --format json")
	case !whole:
		return errors.New("a finding in it lacks its fingerprint or severity")
	case !isJSON:
		return nil
	}
	report, err := saved.result()
	b.hasAccess, b.evidence, b.reviewed = true, report.Evidence, Map{report.Access, report.Graph}
	b.enforced = *cmp.Or(report.IfEnforced, &b.reviewed)
	return err
}

// uncompared says what a review has looked for and the baseline has not.
func (b *Baseline) uncompared(now Evidence, unseen Kinds) (what []string) {
	then := b.evidence
	kinds := slices.Concat(unseen.Paths, unseen.Steps)
	if !b.hasAccess {
		what = append(what, "access, which a SARIF report does not hold; keep a JSON report as the baseline")
	}
	if then.Routes == "" {
		what = append(what,
			"routes, open channels and the newer kinds of access, which the remit that wrote it did not look for")
	} else if b.hasAccess && len(kinds) > 0 {
		what = append(what, "the kinds of access that its review did not look for: "+strings.Join(kinds, ", "))
	}
	if then.Path != "" {
		what = append(what, "access to anything but "+then.Path)
	}
	if then.Holder != "" {
		what = append(what, "holders other than "+then.Holder)
	}
	if !then.EngineAnswered && now.EngineAnswered {
		what = append(what, "containers, which its review could not see")
	}
	return what
}

// cameWithRoutes are the findings that a report without routes cannot have.
var cameWithRoutes = []string{"access.escalation", "access.open_channel", "git.host_program"}

// apply pairs findings off one to one, so that a second finding with a known fingerprint is new.
func (b *Baseline) apply(r *Result) {
	use := cmp.Or(r.Evidence.Baseline, &BaselineUse{File: b.file})
	for _, list := range b.known {
		use.Absent += len(list)
	}
	left := maps.Clone(b.known)
	// pair takes the first earlier finding that fits, and says whether there was one.
	pair := func(f *Finding, fits func(earlier) bool) bool {
		key := withoutFacts(f.Fingerprint)
		at := slices.IndexFunc(left[key], fits)
		if at < 0 {
			return false
		}
		was := left[key][at]
		left[key] = slices.Concat(left[key][:at], left[key][at+1:])
		use.Absent--
		switch {
		case was.suppressed && f.Suppression == nil:
			// It stays new, or a baseline would outlast the suppression's expiry date.
		case f.Severity.Rank() > was.rank || !was.covers(*f):
			f.BaselineState = Worse
		default:
			f.BaselineState = Unchanged
		}
		return true
	}
	var uncovered []*Finding
	for f := range Singles(r.Findings) {
		f.BaselineState = New
		if b.evidence.Routes == "" && slices.Contains(cameWithRoutes, f.Code) {
			f.BaselineState = Uncompared
		}
		if !pair(f, func(was earlier) bool { return was.covers(*f) }) {
			uncovered = append(uncovered, f)
		}
	}
	for _, f := range uncovered {
		pair(f, func(earlier) bool { return true })
	}
	r.Evidence.Baseline = use
}
