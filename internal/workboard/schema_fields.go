package workboard

import "github.com/remit/remit/internal/table"

// Child is a table that holds a part of a card. Its first column is card_id, and for a list the
// second is ordinal.
type Child struct {
	*table.Table
	Field string // where the part sits in the card
	List  bool
}

// The tables with one row for each card, board, subscription and attachment.
var (
	CardsTable = table.New("workboard_cards",
		table.Required(table.Text, "id", "title", "status", "priority"),
		table.Required(table.Real, "position"),
		table.Required(table.Integer, "createdAt", "updatedAt"),
		[]table.Column{{Name: "board_id"}},
		table.Optional(table.Text, "notes", "agentId", "sessionKey", "runId", "taskId", "sourceUrl", "metadata.templateId"),
		table.Optional(table.Integer, "startedAt", "completedAt",
			"metadata.archivedAt", "metadata.failureCount", "metadata.lifecycleStatusSourceUpdatedAt"),
		table.Optional(table.JSON, "metadata.automation", "metadata.claim", "metadata.stale"),
		executionColumns(table.Text, "id", "kind", "engine", "mode", "status", "model", "sessionKey", "runId"),
		executionColumns(table.Integer, "startedAt", "updatedAt"))

	BoardsTable = table.New("workboard_boards",
		table.Required(table.Text, "id"),
		table.Required(table.Integer, "createdAt", "updatedAt"),
		table.Optional(table.Text, "name", "description", "icon", "color", "automationJobId"),
		table.Optional(table.Integer, "archivedAt"),
		table.Optional(table.JSON, "defaultWorkspace", "orchestration"))

	SubscriptionsTable = table.New("workboard_notification_subscriptions",
		table.Required(table.Text, "id", "boardId"),
		table.Required(table.Integer, "createdAt", "updatedAt"),
		table.Optional(table.Text, "cardId", "sessionKey", "runId", "target", "lastEventId"),
		table.Optional(table.Integer, "lastEventAt", "lastEventSequence"),
		table.Optional(table.JSON, "eventKinds", "deliveredEventIds"))

	BlobsTable = table.New("workboard_attachment_blobs",
		[]table.Column{{Name: "attachment_id", Required: true}, {Name: "content", Kind: table.Blob, Required: true}})
)

// ExecutionNeeds lists the columns of [CardsTable] that are required once execution_id is set.
var ExecutionNeeds = []string{"execution_mode", "execution_status", "execution_started_at", "execution_updated_at"}

// AttachmentsChild has its content in a table of its own.
var AttachmentsChild = listChild("card_attachments", "metadata.attachments",
	table.Required(table.Text, "id", "fileName"), table.Required(table.Integer, "byteSize", "createdAt"),
	table.Optional(table.Text, "mimeType", "note"))

// CardChildren lists every table that cascades from [CardsTable]. An id is the primary key of its whole table.
var CardChildren = []Child{
	listChild("card_labels", "labels", []table.Column{{Name: "label"}}), // a bare string, not an object
	AttachmentsChild,
	listChild("card_events", "events",
		table.Required(table.Text, "id", "kind"), table.Required(table.Integer, "at"),
		table.Optional(table.Text, "fromStatus", "toStatus", "sessionKey", "runId")),
	listChild("card_attempts", "metadata.attempts",
		table.Required(table.Text, "id", "status"), table.Required(table.Integer, "startedAt"), table.Optional(table.Integer, "endedAt"),
		table.Optional(table.Text, "engine", "mode", "model", "sessionKey", "runId", "error")),
	listChild("card_comments", "metadata.comments",
		table.Required(table.Text, "id", "body"), table.Required(table.Integer, "createdAt"), table.Optional(table.Integer, "updatedAt")),
	listChild("card_links", "metadata.links",
		table.Required(table.Text, "id", "type"), table.Required(table.Integer, "createdAt"),
		table.Optional(table.Text, "targetCardId", "title", "url")),
	listChild("card_proof", "metadata.proof",
		table.Required(table.Text, "id", "status"), table.Required(table.Integer, "createdAt"),
		table.Optional(table.Text, "label", "command", "url", "note")),
	listChild("card_artifacts", "metadata.artifacts",
		table.Required(table.Text, "id"), table.Required(table.Integer, "createdAt"),
		table.Optional(table.Text, "label", "url", "path", "mimeType")),
	listChild("card_diagnostics", "metadata.diagnostics",
		table.Required(table.Text, "kind", "severity", "title", "detail"),
		table.Required(table.Integer, "firstSeenAt", "lastSeenAt", "count"), table.Required(table.JSON, "actions")),
	listChild("card_notifications", "metadata.notifications",
		table.Required(table.Text, "id", "kind", "message"), table.Required(table.Integer, "createdAt"),
		table.Optional(table.Integer, "sequence"), table.Optional(table.Text, "sessionKey", "runId")),
	listChild("worker_logs", "metadata.workerLogs",
		table.Required(table.Text, "id", "level", "message"), table.Required(table.Integer, "createdAt"),
		table.Optional(table.Text, "sessionKey", "runId")),
	{Field: "metadata.workerProtocol", Table: table.New("workboard_worker_protocol", []table.Column{{Name: "card_id"}},
		table.Required(table.Text, "state"), table.Required(table.Integer, "updatedAt"), table.Optional(table.Text, "detail"))},
}

// DataTables lists every table but the markers.
func DataTables() []*table.Table {
	all := []*table.Table{CardsTable, BoardsTable, SubscriptionsTable, BlobsTable}
	for _, child := range CardChildren {
		all = append(all, child.Table)
	}
	return all
}

func listChild(name, field string, groups ...[]table.Column) Child {
	place := [][]table.Column{{{Name: "card_id"}, {Name: "ordinal", Kind: table.Integer}}}
	return Child{Table: table.New("workboard_"+name, append(place, groups...)...), Field: field, List: true}
}

func executionColumns(kind table.Kind, fields ...string) []table.Column {
	columns := table.Optional(kind, fields...)
	for i := range columns {
		columns[i].Name = "execution_" + columns[i].Name
		columns[i].Field = "execution." + columns[i].Field
	}
	return columns
}
