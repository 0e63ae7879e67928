package audit

import (
	"context"

	"github.com/remit/remit/policy"
)

// Review is [Run], with the installation's own suppressions applied.
func Review(ctx context.Context, options Options) (Result, error) {
	result, err := Run(ctx, options)
	if err != nil {
		return Result{}, err
	}
	suppressions, err := DefaultSuppressions(result.Evidence.StateDir)
	if err != nil {
		return Result{}, err
	}
	result.Triage(suppressions, options.Baseline)
	return result, nil
}

// Triage gives each finding its fingerprint, its suppression and its state against the baseline,
// which may be nil.
func (r *Result) Triage(suppressions Suppressions, baseline *Baseline) {
	for i := range r.Findings {
		r.Findings[i].Fingerprint = fingerprint(r.Findings[i])
	}
	suppressions.apply(r)
	if baseline != nil {
		baseline.apply(r)
	}
}

// Failing counts the open findings of this severity or a higher one.
func (r *Result) Failing(severity policy.Severity) int {
	n := 0
	for _, f := range r.Findings {
		if f.Open() && f.Severity.Rank() >= severity.Rank() {
			n++
		}
	}
	return n
}
