package audit

import (
	"context"
	"fmt"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/gaps"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/plugin/status"
)

// failures has the kind of each cause for which a Gateway gives no proof.
var failures = map[string]string{
	"gateway.unavailable": "unasked", "plugin.not_loaded": "not loaded", "plugin.not_registered": "not loaded",
	"plugin.binary": "no verdicts", "plugin.version": "unknown version",
}

func (r *review) gatherPlugin(ctx context.Context) {
	found := status.Verify(ctx, r.inst)
	r.plugin = found
	plugin := &r.facts.Plugin
	*plugin = input.AuditPlugin{
		State:                "unverified",
		Mode:                 found.Mode,
		PolicyDigest:         found.PolicyDigest,
		ExpectedPolicyDigest: r.evidence.PolicyDigest,
		Bound:                facts.BoundBy(r.look.Grants.File(), r.inst.Config),
		HoldsGrants:          found.HoldsGrants,
		BackendObstacle:      found.BackendObstacle(ctx, r.inst),
	}
	r.gatherPluginSettings()
	for _, cause := range found.Causes {
		if kind, known := failures[cause.Code]; known {
			plugin.Failure = input.AuditPluginFailure{Kind: kind, Message: cause.Message}
		}
	}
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
		plugin.Ungated = append(plugin.Ungated, input.AuditRunner{
			Agent: runner.Agent, Model: runner.Model, Runtime: runner.Runtime,
		})
	}
}

// gatherGaps does not ask whether the plugin enforces, since a gap should be closed before it does.
func (r *review) gatherGaps(ctx context.Context, pathMap []string) {
	found, err := gaps.Find(ctx, r.inst, pathMap...)
	if err != nil {
		r.missed("the ways past the grants: %v", err)
	}
	r.facts.Plugin.Gaps = found
}

// gatherPluginSettings reads what holds whether or not a Gateway answers.
func (r *review) gatherPluginSettings() {
	configured, plugin := status.Configured(r.inst), &r.facts.Plugin
	if r.inst.ConfigErr != nil || configured.State == status.NotInstalled {
		return
	}
	plugin.ConfiguredMode = configured.Mode
	for _, cause := range configured.Causes {
		plugin.DisabledBy = append(plugin.DisabledBy, cause.Message)
	}
	entry := r.inst.Config.Plugins.GatePlugin()
	plugin.Settings = []string{
		fmt.Sprintf("binary %q", entry.Binary), fmt.Sprintf("stateDir %q", entry.StateDir),
		fmt.Sprintf("pathMap %q", entry.PathMap),
	}
}
