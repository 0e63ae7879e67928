package audit_test

import (
	"slices"
	"testing"
)

func TestAgentThatCanWriteWhatTheHostRuns(t *testing.T) {
	in := install(t, `
		holds: {workspace: "$ROOT/ws/holds"},
		runs: {workspace: "$ROOT/own/workspace", agentDir: "$ROOT/own", tools: {exec: {pathPrepend: ["$ROOT/ws/holds/bin"]}}},`)
	var exposed []string
	for _, finding := range in.audit("").Findings {
		if finding.Code == "path.sensitive" {
			exposed = append(exposed, finding.Subject.ID)
		}
	}
	if !slices.Equal(exposed, []string{"holds"}) {
		t.Errorf("agents that reach a sensitive path: %v", exposed)
	}
}
