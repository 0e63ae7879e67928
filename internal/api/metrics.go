package api

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/term"
)

// Metric is a gauge. The records are bounded, so even a count of verdicts can fall.
type Metric struct {
	Name    string   `json:"name"`
	Help    string   `json:"help"`
	Samples []Sample `json:"samples"`
}

// Sample is a metric's value for some labels.
type Sample struct {
	Labels map[string]string `json:"labels"`
	Value  int               `json:"value"`
}

// Metrics is the result of [Measure].
type Metrics struct {
	Metrics []Metric `json:"metrics"`
}

// add takes the values of the labels, joined by spaces, as the keys of the counts.
func (m *Metrics) add(name, help string, given map[string]int, labels ...string) {
	counts := map[string]int{}
	for key, n := range given {
		counts[term.Clean(key)] += n // two series must not end up with one name
	}
	metric := Metric{Name: "remit_" + name, Help: help, Samples: []Sample{}}
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		sample := Sample{map[string]string{}, counts[key]}
		for i, value := range strings.SplitN(key, " ", len(labels)) {
			sample.Labels[labels[i]] = value
		}
		metric.Samples = append(metric.Samples, sample)
	}
	m.Metrics = append(m.Metrics, metric)
}

func (m *Metrics) flag(name, help string, on bool) {
	value := 0
	if on {
		value = 1
	}
	m.add(name, help, map[string]int{"": value})
}

func (m *Metrics) addCalls(files []record.RunFile, tallies []record.Tally) {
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
	m.add(
		"calls", "Tool calls that were judged.", map[string]int{"allowed": all.Allowed, "refused": all.Refused}, "verdict",
	)
	m.add("calls_without_card", "Those of them in sessions that have no card.", withoutCard, "agent", "verdict")
	m.add("refused_calls", "Refused tool calls, by code.", all.ByCode, "code")
}

// Measure gives the state of the gate and of the records. With an error it still gives what could be
// read, because a collector that kept its old file would go on saying that all is well.
func Measure(ctx context.Context, s *Session) (m Metrics, err error) {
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
	m.flag("plugin_in_force", "Whether the Gateway has proved that it asks remit, and the rules can be used.",
		reviewed.Plugin.InForce)
	m.flag("plugin_enforcing", "Whether the plugin is in force, and does more than observe.",
		reviewed.Plugin.InForce && reviewed.Plugin.Mode == record.ModeEnforce)
	m.add("verdicts", "Recorded verdicts on the start of a run.", verdicts, "verdict")
	m.add("denials", "Recorded denials of a start, by code.", denials, "code")
	m.addCalls(files, tallies)
	m.add("open_findings", "Findings of the audit that are not suppressed.", findings, "severity", "code")
	m.flag("audit_partial", "Whether something that the audit needs was out of reach.", reviewed.Evidence.Partial)
	m.add("held_records", "Records that could not be migrated.", map[string]int{"": len(held.Held)})
	m.add("checkpoint_bytes", "Room that the checkpoints take on the disk.",
		map[string]int{"": int(checkpoint.DiskUse(s.State))})
	m.flag("read_failed", "Whether something could not be read, so that the other figures may be too low.", err != nil)
	return m, err
}
