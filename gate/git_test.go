package gate_test

import (
	"testing"

	"github.com/remit/remit/internal/testenv/gatecase"
)

// The verdicts in this file are model-labelled.
func TestGitHazards(t *testing.T) {
	for _, c := range gatecase.LoadFile(t, "hazards-git.jsonl") {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			wantExpected(t, c.Build(t))
		})
	}
}
