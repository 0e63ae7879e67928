// Package taskflow knows OpenClaw's flows and tasks, which live in the shared database.
package taskflow

import (
	"context"
	"database/sql"
	_ "embed"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/table"
)

//go:embed schema.sql
var schemaSQL string

// NewestSchema is the highest version of the shared database that remit may write.
const NewestSchema = 18

// The columns that every schema version has.
var (
	FlowsTable = table.New("flow_runs",
		table.Required(table.Text, "flowId", "syncMode", "ownerKey", "status", "notifyPolicy"),
		table.Optional(table.Text, "shape", "controllerId", "goal", "currentStep", "blockedTaskId", "blockedSummary"),
		table.Optional(table.JSON, "requesterOrigin", "state", "wait"),
		table.Required(table.Integer, "revision", "createdAt", "updatedAt"),
		table.Optional(table.Integer, "cancelRequestedAt", "endedAt"))

	TasksTable = table.New("task_runs",
		table.Required(table.Text, "taskId", "runtime", "ownerKey", "scopeKind", "status", "deliveryStatus", "notifyPolicy"),
		table.Optional(table.Text, "taskKind", "sourceId", "requesterSessionKey", "childSessionKey", "parentFlowId", "parentTaskId",
			"agentId", "runId", "label", "task", "error", "progressSummary", "terminalSummary", "terminalOutcome"),
		table.Required(table.Integer, "createdAt"),
		table.Optional(table.Integer, "startedAt", "endedAt", "lastEventAt", "cleanupAfter"))

	DeliveryTable = table.New("task_delivery_state",
		table.Required(table.Text, "taskId"),
		table.Optional(table.JSON, "requesterOrigin"),
		table.Optional(table.Integer, "lastNotifiedEventAt"))
)

var notifyPolicies = []string{"done_only", "state_changes", "silent"}

// KnownValues lists, by table and column, the values that OpenClaw accepts.
// One row with another value keeps it from loading the whole registry.
var KnownValues = map[string]map[string][]string{
	"flow_runs": {
		"status":        {"queued", "running", "waiting", "blocked", "succeeded", "failed", "cancelled", "lost"},
		"notify_policy": notifyPolicies,
	},
	"task_runs": {
		"status":           {"queued", "running", "succeeded", "failed", "timed_out", "cancelled", "lost"},
		"delivery_status":  {"pending", "delivered", "session_queued", "failed", "dismissed", "parent_missing", "not_applicable"},
		"notify_policy":    notifyPolicies,
		"runtime":          {"subagent", "acp", "cron", "cli"},
		"terminal_outcome": {"succeeded", "blocked"},
	},
}

// SchemaVersion gives the version of a shared database.
func SchemaVersion(ctx context.Context, db openclaw.Querier) (int, error) {
	var version int
	err := db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version)
	return version, err
}

// EnsureSchema adds the flow and task tables to a shared database at version 0 or 1, inside the
// caller's transaction. It leaves the version alone: OpenClaw adds its hundred other tables
// only to a database that does not claim to have them.
func EnsureSchema(ctx context.Context, conn *sql.Conn) error {
	version, err := SchemaVersion(ctx, conn)
	if err == nil && version <= 1 {
		_, err = conn.ExecContext(ctx, schemaSQL)
	}
	return err
}
