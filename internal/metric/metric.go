// Package metric holds gauges with labels, as Prometheus has them.
package metric

import (
	"maps"
	"slices"
	"strings"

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

// Set is all that was measured.
type Set struct {
	Metrics []Metric `json:"metrics"`
}

// Add takes the values of the labels, joined by spaces, as the keys of the counts.
func (m *Set) Add(name, help string, given map[string]int, labels ...string) {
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

// Flag adds a metric that is 0 or 1.
func (m *Set) Flag(name, help string, on bool) {
	value := 0
	if on {
		value = 1
	}
	m.Add(name, help, map[string]int{"": value})
}
