package audit

import (
	"context"
	"iter"
	"slices"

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

// Singles yields each finding that has no parts, and the parts of the others.
func Singles(findings []Finding) iter.Seq[*Finding] {
	return func(yield func(*Finding) bool) {
		for i := range findings {
			singles := singlesOf(findings, i)
			for j := range singles {
				if !yield(&singles[j]) {
					return
				}
			}
		}
	}
}

// singlesOf gives the parts of one finding, or else itself, in place.
func singlesOf(findings []Finding, i int) []Finding {
	if parts := findings[i].Parts; len(parts) > 0 {
		return parts
	}
	return findings[i : i+1]
}

// Triage gives each finding its fingerprint, its suppression and its state against the baseline, which may be nil.
// Parts are judged one by one, so that accepting one accepts no other.
func (r *Result) Triage(suppressions Suppressions, baseline *Baseline) {
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Parts = slices.Clone(f.Parts)
		for j := range f.Parts {
			f.Parts[j].Fingerprint = fingerprint(f.Parts[j])
		}
		f.Fingerprint = fingerprint(*f)
	}
	suppressions.apply(r)
	if baseline != nil {
		baseline.apply(r)
	}
	r.Findings = settled(r.Findings)
}

// settled gives each finding the standing of its parts. Where those differ, they take its place, so that
// the report says which of them needs attention.
func settled(findings []Finding) []Finding {
	all := make([]Finding, 0, len(findings))
	for _, f := range findings {
		if len(f.Parts) == 0 {
			all = append(all, f)
			continue
		}
		first := f.Parts[0]
		mixed := slices.ContainsFunc(f.Parts, func(part Finding) bool {
			return part.BaselineState != first.BaselineState || (part.Suppression == nil) != (first.Suppression == nil) ||
				part.ExpiredSuppression != first.ExpiredSuppression
		})
		if mixed {
			all = append(all, f.Parts...)
			continue
		}
		f.BaselineState = first.BaselineState
		f.Suppression, f.ExpiredSuppression = first.Suppression, first.ExpiredSuppression
		all = append(all, f)
	}
	return all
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
