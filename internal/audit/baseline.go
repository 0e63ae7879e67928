package audit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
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
	known    map[string][]earlier // by fingerprint, most severe first
	access   *holdings            // nil for a SARIF report, which has none
}

type earlier struct {
	rank       int
	suppressed bool
}

// BaselineUse says what a review was compared with.
type BaselineUse struct {
	File string `json:"file"`
	// Absent counts the baseline's findings that this review does not have.
	Absent int `json:"absent"`
	// Narrowed is the access that holders have lost.
	Narrowed []Access `json:"narrowed,omitempty"`
	// Uncompared says what the baseline cannot be compared on.
	Uncompared []string `json:"uncompared,omitempty"`
}

type sarifResult struct {
	RuleID, Level       string
	PartialFingerprints map[string]string
	Suppressions        []struct{}
}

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
	var version any
	var links Links
	isJSON, isSARIF, whole, access := false, false, true, newHoldings(nil, Links{})
	add := func(code, fingerprint, severity string, suppressed bool) {
		whole = whole && fingerprint != "" && SeverityRank(severity) >= 0
		if code != "access.widened" { // it was a gain over an older baseline, and the next one is a gain again
			b.known[fingerprint] = append(b.known[fingerprint], earlier{SeverityRank(severity), suppressed})
		}
	}
	findings := each(func(f Finding) { add(f.Code, f.Fingerprint, f.Severity, f.Suppression != nil) })
	type run struct {
		Tool       struct{ Driver struct{ Name string } }
		Properties struct{ Evidence Evidence }
		Results    []sarifResult
	}
	err := readSaved(b.file, members{
		"version": value(&version), "evidence": value(&b.evidence), "access": each(access.add), "links": value(&links),
		"findings": func(text *jsontext.Decoder) error { isJSON = true; return findings(text) },
		"runs": each(func(run run) {
			if run.Tool.Driver.Name != "remit" {
				return
			}
			isSARIF, b.evidence = true, run.Properties.Evidence
			for _, result := range run.Results {
				severity := cmp.Or(map[string]string{"note": "info", "": "warning"}[result.Level], result.Level)
				add(result.RuleID, result.PartialFingerprints[FingerprintKey], severity, len(result.Suppressions) > 0)
			}
		}),
	})
	switch {
	case err != nil:
		return err
	case !isJSON && !isSARIF:
		return errors.New("it holds no review of one host; give a report of remit audit --format json")
	case isJSON && checkVersion(version) != nil:
		return checkVersion(version)
	case !whole:
		return errors.New("a finding in it lacks its fingerprint or severity")
	case isJSON:
		access.link(links)
		b.access = access
	}
	return nil
}

// apply pairs findings off one to one, so that a second finding with a known fingerprint is new.
func (b *Baseline) apply(r *Result) {
	use := cmp.Or(r.Evidence.Baseline, &BaselineUse{File: b.file})
	for _, list := range b.known {
		use.Absent += len(list)
	}
	paired := map[string]int{}
	for i := range r.Findings {
		f := &r.Findings[i]
		f.BaselineState = New
		if b.evidence.Routes == "" && slices.Contains([]string{"access.escalation", "access.open_channel", "git.host_program"}, f.Code) {
			f.BaselineState = Uncompared
		}
		left := b.known[f.Fingerprint][paired[f.Fingerprint]:]
		if len(left) == 0 {
			continue
		}
		paired[f.Fingerprint]++
		use.Absent--
		switch was := left[0]; {
		case was.suppressed && f.Suppression == nil:
			// It stays new, or a baseline would outlast the suppression's expiry date.
		case SeverityRank(f.Severity) > was.rank:
			f.BaselineState = Worse
		default:
			f.BaselineState = Unchanged
		}
	}
	r.Evidence.Baseline = use
}
