package audit_test

import (
	"slices"
	"testing"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/policy"
)

func TestAgentThatCanWriteWhatTheHostRuns(t *testing.T) {
	in := install(t, `
		holds: {workspace: "$ROOT/ws/holds"},
		runs: {workspace: "$ROOT/own/workspace", agentDir: "$ROOT/own",
			tools: {exec: {pathPrepend: ["$ROOT/ws/holds/bin"]}}},`)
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

func TestTheGateAndTheAuditProtectTheSamePaths(t *testing.T) {
	for workspace, protected := range map[string]bool{
		"$ROOT/home/.claude":        true,
		"$ROOT/home/.local/bin":     true,
		"$ROOT/state/secrets":       true,
		"$ROOT/other/.kube/project": true,
		"/home/someone-else":        true,
		"/usr/libexec/project":      true,
		"/home/someone-else/code":   false,
		"$ROOT/home/code":           false,
		"$ROOT/state/workspace-x":   false,
	} {
		t.Run(workspace, func(t *testing.T) {
			t.Parallel()
			in := install(t, `x: {workspace: "`+workspace+`"},`)
			if found := withCode(in.audit(""), "path.sensitive"); (len(found) > 0) != protected {
				t.Errorf("the audit finds %v", found)
			}
			options := gate.Options{As: "operator.write", Environ: in.options("").Environ}
			report, err := gate.CheckAgents(t.Context(), options, "x")
			if err != nil {
				t.Fatal(err)
			}
			reasons := report.Decisions[0].Reasons
			if slices.ContainsFunc(reasons, func(r policy.Reason) bool { return r.Code == "path.protected" }) != protected {
				t.Errorf("the gate gives %v", reasons)
			}
		})
	}
}
