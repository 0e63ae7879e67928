package audit

import (
	"slices"
	"time"
)

// Suppressions are the entries of one file. The zero value has none.
type Suppressions struct {
	file    string
	entries []Suppression
}

// SuppressionUse says what a suppression did in one review.
type SuppressionUse struct {
	Suppression
	Status  string `json:"status"`  // active, expired or unused
	Matches int    `json:"matches"` // counted for an expired one too
}

func (s Suppressions) apply(r *Result) {
	today := r.Evidence.Time.UTC().Format(time.DateOnly)
	uses := make([]SuppressionUse, len(s.entries))
	bySelectors := map[Suppression][]int{}
	for i, entry := range s.entries {
		uses[i] = SuppressionUse{Suppression: entry, Status: "unused"}
		if entry.Expires < today {
			uses[i].Status = "expired"
		}
		entry.Reason, entry.Expires = "", ""
		bySelectors[entry] = append(bySelectors[entry], i)
	}
	accept := func(f *Finding, selectors []Suppression) {
		var matching []int
		for _, selector := range selectors {
			matching = append(matching, bySelectors[selector]...)
		}
		slices.Sort(matching)
		var expired *Suppression
		for _, n := range slices.Compact(matching) {
			uses[n].Matches++
			if uses[n].Status == "expired" {
				if expired == nil || expired.Expires < s.entries[n].Expires {
					expired = &s.entries[n]
				}
				continue
			}
			uses[n].Status = "active"
			if f.Suppression == nil {
				f.Suppression = &s.entries[n]
			}
		}
		if f.Suppression == nil {
			f.ExpiredSuppression = expired
		}
	}
	for i := 0; i < len(r.Findings) && len(uses) > 0; i++ {
		f := &r.Findings[i]
		if len(f.Parts) == 0 {
			accept(f, selectorsOf(*f))
		}
		for j, part := range f.Parts {
			accept(&f.Parts[j], append(selectorsOf(part), selectorsThrough(*f, part)...))
		}
	}
	r.Evidence.SuppressionsFile, r.Evidence.Suppressions = s.file, uses
}

// selectorsOf lists every way to select a finding, so that matching costs the same for any number of entries.
func selectorsOf(f Finding) []Suppression {
	subjects := []string{"", f.Subject.ID, f.Subject.Kind + ":" + f.Subject.ID}
	if f.Subject.Kind == "container" && f.Subject.Name != "" {
		subjects = append(subjects, f.Subject.Name, "container:"+f.Subject.Name)
	}
	all := make([]Suppression, 0, 6*len(subjects))
	for _, subject := range subjects {
		for _, path := range []string{"", f.Path} {
			for _, fingerprint := range []string{"", f.Fingerprint, withoutFacts(f.Fingerprint)} {
				all = append(all, Suppression{Code: f.Code, Subject: subject, Path: path, Fingerprint: fingerprint})
			}
		}
	}
	return all
}

// selectorsThrough lists the ways to select a part by naming the whole. One with another code than
// the whole's is selected only by the whole's full fingerprint.
func selectorsThrough(whole, part Finding) []Suppression {
	return slices.DeleteFunc(selectorsOf(whole), func(s Suppression) bool {
		return part.Code != whole.Code && s.Fingerprint != whole.Fingerprint
	})
}
