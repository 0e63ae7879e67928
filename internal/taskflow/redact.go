package taskflow

import (
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

const redacted = "[redacted]"

// A Workboard worker's prompt has a line with its claim token, and a worker may quote that line.
var claimLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(claim token:[ \t]*)([^\s"\\]+)`)
})

// Redacted gives the flow with no claim token in it. A mirrored flow's goal can be a whole prompt.
func (f Flow) Redacted() Flow {
	redact([]*string{&f.Goal, &f.CurrentStep, &f.BlockedSummary}, &f.StateJSON, &f.WaitJSON)
	return f
}

// Redacted gives the task with no claim token in it.
func (t Task) Redacted() Task {
	texts := []*string{&t.Task, &t.Label, &t.Error, &t.ProgressSummary}
	if t.TerminalSummary != nil {
		summary := *t.TerminalSummary
		t.TerminalSummary = &summary
		texts = append(texts, &summary)
	}
	redact(texts, &t.Detail)
	return t
}

func redact(texts []*string, values ...*jsontext.Value) {
	for _, text := range texts {
		if strings.Contains(*text, ":") {
			*text = claimLine().ReplaceAllString(*text, "${1}"+redacted)
		}
	}
	for _, value := range values {
		if len(*value) > 0 {
			*value = claimLine().ReplaceAll(*value, []byte("${1}"+redacted))
		}
	}
}
