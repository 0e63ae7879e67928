package audit

import "slices"

// SeverityRank orders info, warning and error from 0 up. Anything else is -1.
func SeverityRank(severity string) int {
	return slices.Index([]string{"info", "warning", "error"}, severity)
}

// Triage gives each finding its fingerprint, its suppression and its state against the baseline,
// which may be nil.
func (r *Result) Triage(suppressions Suppressions, baseline *Baseline) {
	for i := range r.Findings {
		r.Findings[i].Fingerprint = r.Findings[i].fingerprint()
	}
	suppressions.apply(r)
	if baseline != nil {
		baseline.apply(r)
	}
}

// Open says whether a finding still asks for attention: no suppression or baseline covers it.
func (f Finding) Open() bool {
	return f.Suppression == nil && f.BaselineState != Unchanged && f.BaselineState != Uncompared
}

// Failing counts the open findings of this severity or a higher one.
func (r *Result) Failing(severity string) int {
	n := 0
	for _, f := range r.Findings {
		if f.Open() && SeverityRank(f.Severity) >= SeverityRank(severity) {
			n++
		}
	}
	return n
}
