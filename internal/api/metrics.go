package api

import (
	"context"
	"errors"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/metric"
	"github.com/remit/remit/internal/store/record"
)

func addCalls(m *metric.Set, files []record.RunFile, tallies []record.Tally) {
	var all record.Calls
	for _, file := range files {
		if file.Run.CardID != "" { // the tallies have every call of a turn
			all.Add(file.Run.Calls)
		}
	}
	withoutCard := map[string]int{}
	for _, tally := range tallies {
		all.Add(tally.Calls)
		withoutCard[tally.Agent+" allowed"] = tally.Calls.Allowed
		withoutCard[tally.Agent+" refused"] = tally.Calls.Refused
	}
	m.Add(
		"calls", "Tool calls that were judged.", map[string]int{"allowed": all.Allowed, "refused": all.Refused}, "verdict",
	)
	m.Add("calls_without_card", "Those of them in sessions that have no card.", withoutCard, "agent", "verdict")
	m.Add("refused_calls", "Refused tool calls, by code.", all.ByCode, "code")
}

// Measure gives the state of the gate and of the records. With an error it still gives what could be
// read, because a collector that kept its old file would go on saying that all is well.
func Measure(ctx context.Context, s *Session) (m metric.Set, err error) {
	reviewed, reviewErr := review(ctx, s, auditParams{})
	decisions, decisionsErr := record.List(ctx, s.State, record.Filter{})
	files, _, runsErr := record.Runs(s.State)
	tallies, talliesErr := record.Tallies(s.State)
	held, heldErr := listHeld(ctx, s, struct{}{})
	err = errors.Join(reviewErr, decisionsErr, runsErr, talliesErr, heldErr)
	verdicts, denials := map[string]int{"allowed": 0, "denied": 0}, map[string]int{}
	for _, decision := range decisions.Decisions {
		if decision.Source == record.SourceCall {
			continue
		}
		if decision.Allow {
			verdicts["allowed"]++
		} else {
			verdicts["denied"]++
		}
		for _, code := range decision.Codes() {
			denials[code]++
		}
	}
	findings := map[string]int{}
	for _, finding := range reviewed.Findings {
		if finding.Open() {
			findings[string(finding.Severity)+" "+finding.Code]++
		}
	}
	m.Flag("plugin_in_force", "Whether the Gateway has proved that it asks remit, and the rules can be used.",
		reviewed.Plugin.InForce)
	m.Flag("plugin_enforcing", "Whether the plugin is in force, and does more than observe.",
		reviewed.Plugin.InForce && reviewed.Plugin.Mode == record.ModeEnforce)
	m.Add("verdicts", "Recorded verdicts on the start of a run.", verdicts, "verdict")
	m.Add("denials", "Recorded denials of a start, by code.", denials, "code")
	addCalls(&m, files, tallies)
	m.Add("open_findings", "Findings of the audit that are not suppressed.", findings, "severity", "code")
	m.Flag("audit_partial", "Whether something that the audit needs was out of reach.", reviewed.Evidence.Partial)
	m.Add("held_records", "Records that could not be migrated.", map[string]int{"": len(held.Held)})
	m.Add("checkpoint_bytes", "Room that the checkpoints take on the disk.",
		map[string]int{"": int(checkpoint.DiskUse(s.State))})
	m.Flag("read_failed", "Whether something could not be read, so that the other figures may be too low.", err != nil)
	return m, err
}
