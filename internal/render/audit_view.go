package render

import (
	"maps"
	"slices"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/term"
)

var powerHeadings = map[audit.Power]string{
	audit.WritesDirectly:      "Can write directly",
	audit.WritesThroughOthers: "Can write through others",
	audit.WritesInside:        "Can read it, and write inside it",
	audit.ReadsDirectly:       "Can only read, directly",
	audit.ReadsThroughOthers:  "Can only read, through others",
	audit.AlsoReads:           "Read-only ways of the writers above",
}

// AuditView is a review's JSON with the sums and the words of its text report, so that a page makes none of its own.
type AuditView struct {
	audit.Stored
	View auditView `json:"view"`
}

type auditView struct {
	findingWords
	Summary string `json:"summary"`
	Grants  string `json:"grants"`
	Total   string `json:"total"`
	// Holders is for a review of one path, and Places for any other.
	Holders []peersView `json:"holders,omitempty"`
	Places  []placeView `json:"places,omitempty"`
	// Remarks is by the index of an entry of the access map.
	Remarks map[int]string `json:"remarks"`
	Expired []string       `json:"expired,omitempty"`
}

// findingWords is what a script needs to show the texts of a review.
type findingWords struct {
	// Code has the parts of each text with code in it. Joined by backticks, they are that text.
	Code [][]string `json:"code,omitempty"`
	// Suppressions says, by a finding's fingerprint, what suppresses it or once did.
	Suppressions map[string]string `json:"suppressions"`
}

type placeView struct {
	Path       string      `json:"path"`
	Everything bool        `json:"everything,omitzero"`
	Total      string      `json:"total"`
	Holders    []peersView `json:"holders"`
}

type peersView struct {
	Heading string  `json:"heading"`
	Writes  bool    `json:"writes"`
	Entries [][]int `json:"entries"` // of each holder
}

// ViewOfAudit prepares a review for the page of remit serve.
func ViewOfAudit(result audit.Result) AuditView {
	e := result.Evidence
	view := auditView{
		findingWords: findingWordsOf(result, codeSpansOf(result)),
		Summary:      AuditSummary(result), Grants: grantsStanding(e), Total: holdersLine(result),
		Remarks: map[int]string{}, Expired: expiredSuppressions(e),
	}
	everything := map[string]bool{}
	for i, a := range pointers(result.Access) {
		words := remarks(a, e)
		if words != "" {
			view.Remarks[i] = words
		}
		if givesEverything(a) {
			everything[a.Path] = true
		}
	}
	if e.Path != "" {
		view.Holders = peersViews(result.Holders())
		return AuditView{result.Stored(), view}
	}
	for _, place := range result.Places() {
		view.Places = append(view.Places, placeView{
			place.Path, everything[place.Path], totalLine(place.Total), peersViews(place.Holders),
		})
	}
	return AuditView{result.Stored(), view}
}

func peersViews(all []audit.Peers) (views []peersView) {
	for _, peers := range all {
		views = append(views, peersView{powerHeadings[peers.Power], peers.Power.Writes(), peers.Holders})
	}
	return views
}

func findingWordsOf(result audit.Result, spans codeSpans) findingWords {
	words := findingWords{Suppressions: map[string]string{}}
	for _, text := range slices.Sorted(maps.Keys(spans)) {
		words.Code = append(words.Code, spans[text])
	}
	for _, f := range result.Findings {
		note := suppressionNote(&f)
		if note != "" {
			words.Suppressions[f.Fingerprint] = note
		}
	}
	return words
}

// suppressionNote says what suppresses a finding, or did until it expired. It is empty if nothing does or did.
func suppressionNote(f *audit.Finding) string {
	switch now, once := f.Suppression, f.ExpiredSuppression; {
	case now != nil:
		return term.Clean("Suppressed until " + now.Expires + ": " + now.Reason)
	case once != nil:
		return term.Clean("Its suppression expired after " + once.Expires + ". The reason for it was: " + once.Reason)
	}
	return ""
}

func expiredSuppressions(e audit.Evidence) (lines []string) {
	for _, use := range e.Suppressions {
		if use.Status == "expired" {
			lines = append(lines, term.Clean("Suppression "+SuppressionUse(use)))
		}
	}
	return lines
}
