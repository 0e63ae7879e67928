package audit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/remit/remit/internal/openclaw"
)

const maxBaselineBytes = 256 << 20

// States of a finding against a baseline, in SARIF's words.
const (
	New       = "new"
	Worse     = "updated"
	Unchanged = "unchanged"
)

// Baseline holds the findings of an earlier report.
type Baseline struct {
	file  string
	known map[string][]earlier // by fingerprint, most severe first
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
}

// earlierReport is what a baseline needs of a JSON report, or of a SARIF one.
type earlierReport struct {
	Version  any
	Findings []struct {
		Fingerprint, Severity string
		Suppression           *struct{}
	}
	Runs []struct {
		Tool    struct{ Driver struct{ Name string } }
		Results []struct {
			Level               string
			PartialFingerprints map[string]string
			Suppressions        []struct{}
		}
	}
}

// ReadBaseline reads a report that remit wrote as JSON or SARIF.
func ReadBaseline(file string) (*Baseline, error) {
	b := &Baseline{file: file, known: map[string][]earlier{}}
	text, err := openclaw.ReadText(file, maxBaselineBytes)
	if err == nil {
		err = b.parse([]byte(text))
	}
	if err != nil {
		return nil, fmt.Errorf("baseline %s: %w", file, err)
	}
	return b, nil
}

func (b *Baseline) parse(data []byte) error {
	const wanted = "give a report of remit audit --format json or --format sarif"
	var report earlierReport
	if err := json.Unmarshal(data, &report); err != nil {
		return fmt.Errorf("%w; %s", err, wanted)
	}
	ours, whole := false, true
	add := func(fingerprint, severity string, suppressed bool) {
		whole = whole && fingerprint != "" && SeverityRank(severity) >= 0
		b.known[fingerprint] = append(b.known[fingerprint], earlier{SeverityRank(severity), suppressed})
	}
	if version, ok := report.Version.(float64); ok && report.Findings != nil {
		if version != ResultVersion {
			return fmt.Errorf("it has version %v, and this remit reads version %d", version, ResultVersion)
		}
		ours = true
		for _, f := range report.Findings {
			add(f.Fingerprint, f.Severity, f.Suppression != nil)
		}
	}
	for _, run := range report.Runs {
		if run.Tool.Driver.Name != "remit" {
			continue
		}
		ours = true
		for _, result := range run.Results {
			severity := cmp.Or(result.Level, "warning") // SARIF's default
			if severity == "note" {
				severity = "info"
			}
			add(result.PartialFingerprints[FingerprintKey], severity, len(result.Suppressions) > 0)
		}
	}
	switch {
	case !ours:
		return errors.New("it holds no review; " + wanted)
	case !whole:
		return errors.New("a finding in it lacks its fingerprint or severity; " + wanted)
	}
	for _, list := range b.known {
		slices.SortStableFunc(list, func(x, y earlier) int { return y.rank - x.rank })
	}
	return nil
}

// apply pairs findings off one to one, so that a second finding with a known fingerprint is new.
func (b *Baseline) apply(r *Result) {
	use := &BaselineUse{File: b.file}
	for _, list := range b.known {
		use.Absent += len(list)
	}
	paired := map[string]int{}
	for i := range r.Findings {
		f := &r.Findings[i]
		f.BaselineState = New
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
