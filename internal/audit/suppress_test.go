package audit

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestSuppressionNeedsEverySelector(t *testing.T) {
	finding := Finding{
		Code: "a", Severity: "error", Subject: Subject{Kind: "container", ID: "c1", Name: "box"}, Path: "/srv/a",
	}
	for entry, want := range map[Suppression]bool{
		{Code: "a"}: true,
		{Code: "a", Subject: "c1", Path: "/srv/a"}:     true,
		{Code: "a", Subject: "container:box"}:          true,
		{Code: "a", Fingerprint: fingerprint(finding)}: true,
		{Code: "b"}:                                  false,
		{Code: "a", Subject: "card:c1"}:              false,
		{Code: "a", Subject: "c1", Path: "/srv"}:     false,
		{Code: "a", Subject: "c1", Fingerprint: "0"}: false,
	} {
		entry.Expires = "2026-03-01"
		lastSecond := time.Date(2026, 3, 1, 23, 59, 59, 0, time.UTC)
		for now, want := range map[time.Time]bool{lastSecond: want, lastSecond.Add(time.Second): false} {
			r := Result{Evidence: Evidence{Time: now}, Findings: []Finding{finding}}
			r.Triage(Suppressions{entries: []Suppression{entry}}, nil)
			if got := r.Failing("info") == 0; got != want {
				t.Errorf("%+v at %v: suppressed is %v", entry, now, got)
			}
		}
	}
}

func TestAFindingNamesTheSuppressionThatExpiredLast(t *testing.T) {
	part := func(id string) Finding {
		return Finding{Code: "a", Severity: "error", Subject: Subject{Kind: "agent", ID: id}}
	}
	whole := Finding{Code: "a", Severity: "error", Parts: []Finding{part("back"), part("never"), part("renewed")}}
	r := Result{Evidence: Evidence{Time: time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)}, Findings: []Finding{whole}}
	entries := []Suppression{
		{Code: "a", Subject: "back", Expires: "2026-01-01"},
		{Code: "a", Subject: "back", Expires: "2026-02-28"},
		{Code: "a", Subject: "renewed", Expires: "2026-02-28"},
		{Code: "a", Subject: "renewed", Expires: "2026-03-01"},
	}
	r.Triage(Suppressions{entries: entries}, nil)
	var got []*Suppression
	for _, f := range r.Findings {
		got = append(got, f.ExpiredSuppression)
	}
	if !slices.Equal(got, []*Suppression{&entries[1], nil, nil}) || r.Failing("error") != 2 {
		t.Errorf("%+v", r.Findings)
	}
}

func FuzzBaseline(f *testing.F) {
	f.Add(`{"version": 1, "findings": [{"fingerprint": "0", "severity": "error"}]}`)
	f.Add(
		`{"runs": [{"tool": {"driver": {"name": "remit"}}, "results": [{"partialFingerprints": {"remitFinding/v1": "0"}}]}]}`,
	)
	f.Fuzz(func(t *testing.T, text string) {
		file := filepath.Join(t.TempDir(), "baseline")
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		b, err := ReadBaseline(file)
		if err != nil {
			return
		}
		r := Result{Findings: []Finding{{Code: "unheard.of", Severity: "info"}}}
		r.Triage(Suppressions{}, b)
		if r.Failing("info") != 1 {
			t.Error("the baseline hid a finding that it does not hold")
		}
	})
}
