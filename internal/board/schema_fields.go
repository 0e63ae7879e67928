package board

import "github.com/remit/remit/internal/sqlite"

// Child is a table that holds a part of a card. Its first column is card_id, and for a list the
// second is ordinal.
type Child struct {
	*sqlite.Table
	Field string // where the part sits in the card
	List  bool
}

// The tables with one row for each card, board, subscription and attachment.
var (
	CardsTable = sqlite.New("workboard_cards",
		sqlite.Required(sqlite.Text, "id", "title", "status", "priority"),
		sqlite.Required(sqlite.Real, "position"),
		sqlite.Required(sqlite.Integer, "createdAt", "updatedAt"),
		[]sqlite.Column{{Name: "board_id"}},
		sqlite.Optional(sqlite.Text, "notes", "agentId", "sessionKey", "runId", "taskId", "sourceUrl", "metadata.templateId"),
		sqlite.Optional(sqlite.Integer, "startedAt", "completedAt",
			"metadata.archivedAt", "metadata.failureCount", "metadata.lifecycleStatusSourceUpdatedAt"),
		sqlite.Optional(sqlite.JSON, "metadata.automation", "metadata.claim", "metadata.stale"),
		sqlite.Under("execution",
			sqlite.Optional(sqlite.Text, "id", "kind", "engine", "mode", "status", "model", "sessionKey", "runId"),
			sqlite.Optional(sqlite.Integer, "startedAt", "updatedAt")))

	BoardsTable = sqlite.New("workboard_boards",
		sqlite.Required(sqlite.Text, "id"),
		sqlite.Required(sqlite.Integer, "createdAt", "updatedAt"),
		sqlite.Optional(sqlite.Text, "name", "description", "icon", "color", "automationJobId"),
		sqlite.Optional(sqlite.Integer, "archivedAt"),
		sqlite.Optional(sqlite.JSON, "defaultWorkspace", "orchestration"))

	SubscriptionsTable = sqlite.New("workboard_notification_subscriptions",
		sqlite.Required(sqlite.Text, "id", "boardId"),
		sqlite.Required(sqlite.Integer, "createdAt", "updatedAt"),
		sqlite.Optional(sqlite.Text, "cardId", "sessionKey", "runId", "target", "lastEventId"),
		sqlite.Optional(sqlite.Integer, "lastEventAt", "lastEventSequence"),
		sqlite.Optional(sqlite.JSON, "eventKinds", "deliveredEventIds"))

	BlobsTable = sqlite.New("workboard_attachment_blobs",
		[]sqlite.Column{{Name: "attachment_id", Required: true}, {Name: "content", Kind: sqlite.Blob, Required: true}})
)

// ExecutionNeeds lists the columns of [CardsTable] that are required once execution_id is set.
var ExecutionNeeds = []string{"execution_mode", "execution_status", "execution_started_at", "execution_updated_at"}

// AttachmentsChild has its content in a table of its own.
var AttachmentsChild = listChild("card_attachments", "metadata.attachments",
	sqlite.Required(sqlite.Text, "id", "fileName"), sqlite.Required(sqlite.Integer, "byteSize", "createdAt"),
	sqlite.Optional(sqlite.Text, "mimeType", "note"))

var notificationsChild = listChild("card_notifications", "metadata.notifications",
	sqlite.Required(sqlite.Text, "id", "kind", "message"), sqlite.Required(sqlite.Integer, "createdAt"),
	sqlite.Optional(sqlite.Integer, "sequence"), sqlite.Optional(sqlite.Text, "sessionKey", "runId"))

// CardChildren lists every table that cascades from [CardsTable]. An id is the primary key of its whole table.
var CardChildren = []Child{
	listChild("card_labels", "labels", []sqlite.Column{{Name: "label"}}), // a bare string, not an object
	AttachmentsChild,
	listChild("card_events", "events",
		sqlite.Required(sqlite.Text, "id", "kind"), sqlite.Required(sqlite.Integer, "at"),
		sqlite.Optional(sqlite.Text, "fromStatus", "toStatus", "sessionKey", "runId")),
	listChild("card_attempts", "metadata.attempts",
		sqlite.Required(sqlite.Text, "id", "status"), sqlite.Required(sqlite.Integer, "startedAt"),
		sqlite.Optional(sqlite.Integer, "endedAt"),
		sqlite.Optional(sqlite.Text, "engine", "mode", "model", "sessionKey", "runId", "error")),
	listChild("card_comments", "metadata.comments",
		sqlite.Required(sqlite.Text, "id", "body"), sqlite.Required(sqlite.Integer, "createdAt"),
		sqlite.Optional(sqlite.Integer, "updatedAt")),
	listChild("card_links", "metadata.links",
		sqlite.Required(sqlite.Text, "id", "type"), sqlite.Required(sqlite.Integer, "createdAt"),
		sqlite.Optional(sqlite.Text, "targetCardId", "title", "url")),
	listChild("card_proof", "metadata.proof",
		sqlite.Required(sqlite.Text, "id", "status"), sqlite.Required(sqlite.Integer, "createdAt"),
		sqlite.Optional(sqlite.Text, "label", "command", "url", "note")),
	listChild("card_artifacts", "metadata.artifacts",
		sqlite.Required(sqlite.Text, "id"), sqlite.Required(sqlite.Integer, "createdAt"),
		sqlite.Optional(sqlite.Text, "label", "url", "path", "mimeType")),
	listChild("card_diagnostics", "metadata.diagnostics",
		sqlite.Required(sqlite.Text, "kind", "severity", "title", "detail"),
		sqlite.Required(sqlite.Integer, "firstSeenAt", "lastSeenAt", "count"), sqlite.Required(sqlite.JSON, "actions")),
	notificationsChild,
	listChild("worker_logs", "metadata.workerLogs",
		sqlite.Required(sqlite.Text, "id", "level", "message"), sqlite.Required(sqlite.Integer, "createdAt"),
		sqlite.Optional(sqlite.Text, "sessionKey", "runId")),
	{Field: "metadata.workerProtocol", Table: sqlite.New("workboard_worker_protocol", []sqlite.Column{{Name: "card_id"}},
		sqlite.Required(sqlite.Text, "state"), sqlite.Required(sqlite.Integer, "updatedAt"),
		sqlite.Optional(sqlite.Text, "detail"))},
}

// DataTables lists every table but the markers.
func DataTables() []*sqlite.Table {
	all := []*sqlite.Table{CardsTable, BoardsTable, SubscriptionsTable, BlobsTable}
	for _, child := range CardChildren {
		all = append(all, child.Table)
	}
	return all
}

func listChild(name, field string, groups ...[]sqlite.Column) Child {
	place := [][]sqlite.Column{{{Name: "card_id"}, {Name: "ordinal", Kind: sqlite.Integer}}}
	return Child{Table: sqlite.New("workboard_"+name, append(place, groups...)...), Field: field, List: true}
}
