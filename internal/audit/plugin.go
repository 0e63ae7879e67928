package audit

import (
	"context"

	"github.com/remit/remit/internal/enforcement"
	"github.com/remit/remit/policy"
)

func (r *review) gatherPlugin(ctx context.Context) {
	status := enforcement.Verify(ctx, r.inst)
	plugin := &r.facts.Plugin
	*plugin = policy.AuditPlugin{State: "unverified", Mode: status.Mode, PolicyDigest: status.PolicyDigest, ExpectedPolicyDigest: r.evidence.PolicyDigest}
	switch status.State {
	case enforcement.InForce:
		plugin.State = "in force"
	case enforcement.NotInstalled:
		plugin.State = "absent"
	}
	for _, cause := range status.Causes {
		plugin.Causes = append(plugin.Causes, cause.Message)
		if cause.Code == "gateway.unavailable" {
			r.unseen("the running Gateway: %s", cause.Message)
		}
	}
	for _, warning := range status.Warnings {
		plugin.Doubts = append(plugin.Doubts, warning.Message)
	}
	for _, runner := range status.Ungated {
		plugin.Ungated = append(plugin.Ungated, policy.AuditRunner{Agent: runner.Agent, Model: runner.Model, Runtime: runner.Runtime})
	}
}
