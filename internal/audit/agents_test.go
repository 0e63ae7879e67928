package audit_test

import (
	"slices"
	"testing"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
)

func TestAuditReadsAnAgentAsTheGateDoes(t *testing.T) {
	const unsandboxed, sandboxed = `sandbox: {mode: "off"}, `, `sandbox: {mode: "all"}, `
	for _, c := range []struct {
		agent, code string
		found       bool
	}{
		{unsandboxed + `tools: {allow: ["write"], deny: ["write"]}`, "sandbox.off", true},
		{unsandboxed + `tools: {allow: ["write"], deny: ["write", "apply_patch"]}`, "sandbox.off", false},
		{sandboxed + `tools: {}`, "sandbox.elevated", true},
		{sandboxed + `tools: {elevated: {allowFrom: {telegram: []}}}`, "sandbox.elevated", false},
	} {
		built := gatecase.Case{
			Config: `{tools: {elevated: {allowFrom: {telegram: ["1"]}}}, agents: {entries: {a: {workspace: "$ROOT/ws/a", ` +
				c.agent + `}}}}`,
			Card: cardAt("card", "$ROOT/ws/a", "$ROOT/ws/a"),
		}.Build(t)
		in := installation{Built: built, t: t, engine: "unix://" + built.Path("no.sock"), port: testenv.FreePort(t)}
		findings := in.audit("").Findings
		if slices.ContainsFunc(findings, func(f audit.Finding) bool { return f.Code == c.code }) != c.found {
			t.Errorf("%+v: %+v", c, findings)
		}
	}
}
