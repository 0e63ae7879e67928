package web

import (
	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
)

// wordedGrants is a report with the words in which remit grants gives it.
type wordedGrants struct {
	grant.Report
	Account grant.Account `json:"account"`
}

// wordedRuns is a listing with the words in which remit runs gives it.
type wordedRuns struct {
	runs.Listing
	Runs        []wordedRun   `json:"runs"`
	WithoutCard []wordedTally `json:"withoutCard"`
}

type wordedRun struct {
	runs.Listed
	Verdict     string `json:"verdict"`
	Holder      string `json:"holder"`
	CallSummary string `json:"callSummary"`
}

type wordedTally struct {
	record.Tally
	CallSummary string `json:"callSummary"`
}

func wordRuns(listing runs.Listing) wordedRuns {
	worded := wordedRuns{Listing: listing, Runs: []wordedRun{}, WithoutCard: []wordedTally{}}
	for _, run := range listing.Runs {
		worded.Runs = append(worded.Runs, wordedRun{
			Listed: run, Verdict: record.Verdict(run.Allow, run.Mode), Holder: run.Bounds.Holder(),
			CallSummary: run.Calls.Summary(run.Mode),
		})
	}
	for _, tally := range listing.WithoutCard {
		worded.WithoutCard = append(worded.WithoutCard, wordedTally{tally, tally.Calls.Summary("")})
	}
	return worded
}
