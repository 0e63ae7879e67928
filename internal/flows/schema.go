// Package flows knows OpenClaw's flows and tasks, which live in the shared database.
package flows

import (
	"context"
	"database/sql"
	_ "embed"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/sqlite"
)

//go:embed schema.sql
var schemaSQL string

// NewestSchema is the highest version of the shared database that remit may write.
const NewestSchema = 18

// The columns that every schema version has.
var (
	FlowsTable = sqlite.New("flow_runs",
		sqlite.Required(sqlite.Text, "flowId", "syncMode", "ownerKey", "status", "notifyPolicy"),
		sqlite.Optional(sqlite.Text, "shape", "controllerId", "goal", "currentStep", "blockedTaskId", "blockedSummary"),
		sqlite.Optional(sqlite.JSON, "requesterOrigin", "state", "wait"),
		sqlite.Required(sqlite.Integer, "revision", "createdAt", "updatedAt"),
		sqlite.Optional(sqlite.Integer, "cancelRequestedAt", "endedAt"))

	TasksTable = sqlite.New("task_runs",
		sqlite.Required(
			sqlite.Text, "taskId", "runtime", "ownerKey", "scopeKind", "status", "deliveryStatus", "notifyPolicy",
		),
		sqlite.Optional(sqlite.Text, "taskKind", "sourceId", "requesterSessionKey", "childSessionKey", "parentFlowId",
			"parentTaskId",
			"agentId", "runId", "label", "task", "error", "progressSummary", "terminalSummary", "terminalOutcome"),
		sqlite.Required(sqlite.Integer, "createdAt"),
		sqlite.Optional(sqlite.Integer, "startedAt", "endedAt", "lastEventAt", "cleanupAfter"))

	DeliveryTable = sqlite.New("task_delivery_state",
		sqlite.Required(sqlite.Text, "taskId"),
		sqlite.Optional(sqlite.JSON, "requesterOrigin"),
		sqlite.Optional(sqlite.Integer, "lastNotifiedEventAt"))
)

// The mappers of those columns, and of all that the newest schema gives a task.
var (
	FlowRows = sqlite.Map(FlowsTable, reflect.TypeFor[Flow](), lenient)
	TaskRows = sqlite.Map(TasksTable, reflect.TypeFor[Task](), lenient)

	newestTaskRows = sqlite.Map(sqlite.New(TasksTable.Name, TasksTable.Columns,
		sqlite.Optional(sqlite.Text, "requesterAgentId", "lastToolName"), sqlite.Optional(sqlite.JSON, "detail"),
		sqlite.Optional(sqlite.Integer, "toolUseCount"),
		sqlite.Under(
			"executionOwner", sqlite.Optional(sqlite.Text, "host"), sqlite.Optional(sqlite.Integer, "pid", "startIdentity"),
		),
	), reflect.TypeFor[Task](), lenient)
)

// lenient lets through the JSON that JavaScript parses and Go would not.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

var notifyPolicies = []string{"done_only", "state_changes", "silent"}

// KnownValues lists, by table and column, the values that OpenClaw accepts.
// One row with another value keeps it from loading the whole registry.
var KnownValues = map[string]map[string][]string{
	"flow_runs": {
		"status":        {"queued", "running", "waiting", "blocked", "succeeded", "failed", "cancelled", "lost"},
		"notify_policy": notifyPolicies,
	},
	"task_runs": {
		"status": {"queued", "running", "succeeded", "failed", "timed_out", "cancelled", "lost"},
		"delivery_status": {
			"pending", "delivered", "session_queued", "failed", "dismissed", "parent_missing", "not_applicable",
		},
		"notify_policy":    notifyPolicies,
		"runtime":          {"subagent", "acp", "cron", "cli"},
		"terminal_outcome": {"succeeded", "blocked"},
	},
}

// SchemaVersion gives the version of a shared database.
func SchemaVersion(ctx context.Context, db sqlite.Querier) (int, error) {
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
