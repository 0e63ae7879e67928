package audit

import (
	"context"

	"github.com/remit/remit/internal/plugin/status"
	"github.com/remit/remit/policy"
)

func (r *review) gatherPlugin(ctx context.Context) {
	found := status.Verify(ctx, r.inst)
	r.plugin = found
	plugin := &r.facts.Plugin
	*plugin = policy.AuditPlugin{State: "unverified", Mode: found.Mode, PolicyDigest: found.PolicyDigest, ExpectedPolicyDigest: r.evidence.PolicyDigest}
	switch found.State {
	case status.Refusing: // policy.invalid is a finding of its own
		found.Causes, plugin.PolicyDigest = nil, plugin.ExpectedPolicyDigest
		fallthrough
	case status.InForce:
		plugin.State = "in force"
	case status.NotInstalled:
		plugin.State = "absent"
	}
	for _, cause := range found.Causes {
		plugin.Causes = append(plugin.Causes, cause.Message)
		if cause.Code == "gateway.unavailable" {
			r.unseen("the running Gateway: %s", cause.Message)
		}
	}
	for _, warning := range found.Warnings {
		if warning.Code == status.Outdated {
			r.unseen("what runs have done: %s", warning.Message)
		} else {
			plugin.Doubts = append(plugin.Doubts, warning.Message)
		}
	}
	for _, runner := range found.Ungated {
		plugin.Ungated = append(plugin.Ungated, policy.AuditRunner{Agent: runner.Agent, Model: runner.Model, Runtime: runner.Runtime})
	}
}
