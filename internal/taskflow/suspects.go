package taskflow

import (
	"context"
	"strings"

	"github.com/remit/remit/internal/openclaw"
)

// ReadSuspects is [ReadRegistry] for [Registry.Audit] alone. It leaves out the records that
// ended soundly, which are most, and about which the audit can have nothing to say.
func ReadSuspects(ctx context.Context, db openclaw.Querier) (*Registry, error) {
	suspectFlow := notAll(oneOf("status", Succeeded, Failed, Cancelled, Lost), oneOf("sync_mode", Managed, Mirrored),
		oneOf("notify_policy", notifyPolicies...), "owner_key GLOB '*[a-z]*'",
		"typeof(created_at) = 'integer' AND created_at <= updated_at AND updated_at <= ended_at AND typeof(ended_at) = 'integer'")
	flows, flowDamage, err := ReadFlows(ctx, db, suspectFlow)
	if err != nil {
		return nil, err
	}
	known := KnownValues["task_runs"]
	suspectTask := notAll(oneOf("status", Succeeded, Failed, TimedOut, Cancelled), "typeof(cleanup_after) = 'integer'",
		oneOf("delivery_status", known["delivery_status"]...), "delivery_status != 'failed'", oneOf("runtime", known["runtime"]...),
		oneOf("scope_kind", "session", "system"), oneOf("notify_policy", notifyPolicies...),
		oneOf("coalesce(terminal_outcome, 'succeeded')", known["terminal_outcome"]...))
	if len(flows) > 0 {
		suspectTask += " OR trim(parent_flow_id) IN (SELECT flow_id FROM flow_runs WHERE " + suspectFlow + ")"
	}
	tasks, taskDamage, err := ReadTasks(ctx, db, suspectTask)
	if err != nil {
		return nil, err
	}
	return newRegistry(flows, tasks, append(flowDamage, taskDamage...)), nil
}

func oneOf(column string, words ...string) string {
	return column + " IN ('" + strings.Join(words, "', '") + "')"
}

func notAll(conditions ...string) string {
	return "(" + strings.Join(conditions, " AND ") + ") IS NOT TRUE"
}
