package ops

// The fields of the objects that parameters hold.
const (
	workspaceFields     = "kind! path=workspacePath branch"
	proofFields         = "status=proofStatus label command url note"
	artifactFields      = "label url path mimeType"
	childFields         = "title! notes agentId priority labels boardId tenant skills workspace maxRuntimeSeconds maxRetries idempotencyKey"
	orchestrationFields = "autoDecompose autoDecomposePerDispatch defaultAssignee orchestratorProfile"
)

// dictionary explains each parameter once, for every operation and surface. It holds only
// constants, so it costs nothing at start-up.
var dictionary = []meaning{
	{key: "id", kind: "string", help: "the card's id"},
	{key: "ids", kind: "array", help: "the cards' ids"},
	{key: "cardId", kind: "string", help: "a card's id"},
	{key: "title", kind: "string", help: "what is to be done, in up to 180 characters"},
	{key: "notes", kind: "string", help: "details and instructions, in up to 4000 characters"},
	{key: "status", kind: "string", help: "the card's status", values: "triage backlog todo scheduled ready running review blocked done"},
	{key: "priority", kind: "string", help: "how urgent the card is", values: "low normal high urgent"},
	{key: "labels", kind: "array", help: "up to 12 labels"},
	{key: "agentId", kind: "string", help: "the agent that is to do the work"},
	{key: "position", kind: "integer", help: "the place among the cards of that status, the lowest first"},
	{key: "parents", kind: "array", help: "ids of the cards that must be done first"},
	{key: "boardId", kind: "string", help: "the board's id"},
	{key: "tenant", kind: "string", help: "a name that groups cards within a board"},
	{key: "idempotencyKey", kind: "string", help: "with the same key, tenant and board, a second creation gives the first card"},
	{key: "createdByCardId", kind: "string", help: "the card whose work led to this one"},
	{key: "skills", kind: "array", help: "skills that the worker should use"},
	{key: "workspace", kind: "object", help: "where the worker runs; it must lie within the caller's authority", fields: workspaceFields},
	{key: "maxRuntimeSeconds", kind: "integer", help: "how long a worker may run"},
	{key: "maxRetries", kind: "integer", help: "how many failures are retried"},
	{key: "scheduledAt", kind: "integer", help: "the earliest start, in Unix milliseconds"},
	{key: "templateId", kind: "string", help: "the template that the card follows", values: "bugfix docs release pr_review plugin"},
	{key: "sessionKey", kind: "string", help: "the key of an OpenClaw session"},
	{key: "runId", kind: "string", help: "the id of a run"},
	{key: "taskId", kind: "string", help: "the id of a task"},
	{key: "sourceUrl", kind: "string", help: "where the card came from"},
	{key: "execution", kind: "object", help: "the session that works on the card"},
	{key: "startedAt", kind: "integer", help: "when the work began, in Unix milliseconds"},
	{key: "completedAt", kind: "integer", help: "when the work ended, in Unix milliseconds"},
	{key: "metadata", kind: "object", help: "parts of the card's metadata to replace; authority is never taken from it"},
	{key: "patch", kind: "object", help: "the fields to change"},
	{key: "expectedUpdatedAt", kind: "integer", help: "refuse unless this is still the card's updatedAt"},
	{key: "archived", kind: "boolean", help: "true archives, false brings back"},
	{key: "includeArchived", kind: "boolean", help: "list archived cards too"},
	{key: "refreshDiagnostics", kind: "boolean", help: "store fresh diagnostics first"},

	{key: "kind", kind: "string", help: "an empty folder, the folder at path, or a new Git worktree of it", values: "scratch dir worktree"},
	{key: "workspacePath", kind: "string", help: "the absolute path of the folder or checkout"},
	{key: "branch", kind: "string", help: "the Git branch to start from"},

	{key: "parentId", kind: "string", help: "the card that must be done first"},
	{key: "childId", kind: "string", help: "the card that waits"},
	{key: "children", kind: "array", help: "1 to 20 new cards", fields: childFields},
	{key: "completeParent", kind: "boolean", help: "false leaves the parent open"},
	{key: "linkType", kind: "string", help: "how the two are related", values: "blocks blocked_by relates_to"},
	{key: "linkTitle", kind: "string", help: "the link's title"},
	{key: "targetCardId", kind: "string", help: "the card to link to"},

	{key: "ownerId", kind: "string", help: "who holds the claim"},
	{key: "token", kind: "string", help: "the claim's token"},
	{key: "ttlSeconds", kind: "integer", help: "how long the claim lasts without a heartbeat; 1800 unless given"},
	{key: "summary", kind: "string", help: "what came of the work, in up to 2000 characters"},
	{key: "createdCardIds", kind: "array", help: "ids of the child cards that the work created"},
	{key: "reason", kind: "string", help: "why; it becomes a comment"},
	{key: "detail", kind: "string", help: "what the worker did wrong"},
	{key: "force", kind: "boolean", help: "ignore unfinished parents and the schedule"},
	{key: "resetFailures", kind: "boolean", help: "false keeps the count of failures"},

	{key: "body", kind: "string", help: "the comment, in up to 2000 characters"},
	{key: "note", kind: "string", help: "a short remark"},
	{key: "message", kind: "string", help: "the line to log, in up to 800 characters"},
	{key: "level", kind: "string", help: "how serious the line is", values: "info warning error"},
	{key: "proof", kind: "object", help: "how the work was checked", fields: proofFields},
	{key: "proofId", kind: "string", help: "an earlier proof that this one settles"},
	{key: "proofStatus", kind: "string", help: "how the check ended", values: "passed failed skipped unknown"},
	{key: "label", kind: "string", help: "a short name"},
	{key: "command", kind: "string", help: "the command that was run"},
	{key: "url", kind: "string", help: "a URL"},
	{key: "path", kind: "string", help: "the path of a file or folder"},
	{key: "artifactPath", kind: "string", help: "the path of a file to record as an artifact too"},
	{key: "artifacts", kind: "array", help: "what the work made", fields: artifactFields},
	{key: "mimeType", kind: "string", help: "the media type, such as text/plain"},
	{key: "attachmentId", kind: "string", help: "the attachment's id"},
	{key: "fileName", kind: "string", help: "the file's name"},
	{key: "contentBase64", kind: "string", help: "the content in base64, 256 KiB at most"},

	{key: "name", kind: "string", help: "the board's name"},
	{key: "description", kind: "string", help: "what the board is for"},
	{key: "icon", kind: "string", help: "the board's icon"},
	{key: "color", kind: "string", help: "the board's color"},
	{key: "clearAppearance", kind: "array", help: "settings to remove", values: "icon color"},
	{key: "automationJobId", kind: "string", help: "the automation job that serves the board"},
	{key: "defaultWorkspace", kind: "object", help: "the workspace suggested for the board's cards; it must lie within the caller's authority", fields: workspaceFields},
	{key: "orchestration", kind: "object", help: "how triage cards are broken down", fields: orchestrationFields},
	{key: "autoDecompose", kind: "boolean", help: "mark triage cards for orchestration in each dispatch"},
	{key: "autoDecomposePerDispatch", kind: "integer", help: "how many to mark in one dispatch, 1 to 20; 3 unless given"},
	{key: "defaultAssignee", kind: "string", help: "the agent suggested for new cards"},
	{key: "orchestratorProfile", kind: "string", help: "the profile suggested for the orchestrator"},

	{key: "subscriptionId", kind: "string", help: "the subscription's id"},
	{key: "target", kind: "string", help: "a name for the subscriber; nothing is sent to it"},
	{key: "eventKinds", kind: "array", help: "the kinds of event to read; all unless given", values: "completed failed stale"},
	{key: "limit", kind: "integer", help: "how many to give, 1 to 200; 50 unless given"},

	{key: "maxStarts", kind: "integer", help: "how many workers to start at most; 3 unless given"},
	{key: "provider", kind: "string", help: "the provider of the worker's model"},
	{key: "model", kind: "string", help: "the worker's model"},
}
