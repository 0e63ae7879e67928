package mcp

import (
	"context"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/internal/ops"
	"github.com/remit/remit/internal/workboard"
)

// effect is the most that a tool can change.
type effect int

const (
	reads effect = iota
	// refreshes reads, but on request stores every card's diagnostics first.
	refreshes
	addsToCard
	changesCard
	// changesBoard reaches beyond the cards that it names, so an agent tied to a card does not get it.
	changesBoard
)

type runner func(ctx context.Context, a *agent, in workboard.Input) (any, error)

type tool struct {
	name        string
	effect      effect
	params      string // written as [ops.Operation.Params]
	run         runner
	description string
}

func (t tool) describe(tied bool) *sdk.Tool {
	return &sdk.Tool{
		Name: t.name, Description: t.description, InputSchema: ops.Operation{Params: t.params}.Schema(),
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint:    t.effect == reads || t.effect == refreshes && tied,
			DestructiveHint: new(t.effect >= changesCard), OpenWorldHint: new(false),
		},
	}
}

func tools() []tool { return slices.Concat(readingTools(), workTools(), planningTools(), boardTools()) }

type tx = workboard.Tx

const (
	ofCard  = "id! token "
	details = " notes agentId priority labels boardId tenant skills workspace maxRuntimeSeconds maxRetries "
)

func readingTools() []tool {
	return []tool{
		{"workboard_list", refreshes, "status agentId tenant boardId limit refreshDiagnostics includeArchived", list,
			"List cards in brief, by status and position. Every filter that you give must match."},
		{"workboard_read", reads, ofCard, read,
			"Read a whole card, with a briefing in Markdown: its notes, recent entries, its parents' results and its board's settings."},
		{"workboard_runs", reads, ofCard, operation("cards.runs"), "Show a card with the attempts that workers have made at it."},
		{"workboard_attachment_read", reads, "id=attachmentId!", operation("cards.attachments.get"),
			"Fetch an attachment's content as base64."},
		{"workboard_boards", reads, "", operation("boards.list"), "List the boards, with their settings and counts of cards."},
		{"workboard_stats", reads, "boardId", operation("cards.stats"), "Count cards by status and by agent, on one board or on all."},
		{"workboard_notify_list", reads, "boardId cardId", operation("notifications.list"), "List subscriptions."},
		{"workboard_notify_events", reads, "subscriptionId boardId cardId limit", operation("notifications.events"),
			"Read completed, failed and stale events, oldest first. A subscription's cursor stays where it is."},
		{"remit_check", reads, "id!", check,
			"Explain whether a card could start a worker if you dispatched it: " +
				"the verdict, every reason with its fix, and the authorities behind it."},
	}
}

func workTools() []tool {
	return []tool{
		{"workboard_claim", changesCard, "id! ttlSeconds", claim,
			"Reserve a card for yourself; a waiting one becomes running. Only this result shows the claim's token. " +
				"You can work on one card at a time."},
		{"workboard_heartbeat", addsToCard, ofCard + "note", change(asOwner((*tx).Heartbeat)), "Renew a claim. A note is kept as a comment."},
		{"workboard_release", changesCard, ofCard + "status", change(asOwner((*tx).Release)),
			"Give up a claim without finishing. The card keeps its status unless you give one."},
		{"workboard_complete", changesCard, ofCard + "summary proofId proof artifacts createdCardIds", change(claimed((*tx).Complete)),
			"Finish a claimed card: it becomes done, with your summary and proof, and the claim ends."},
		{"workboard_block", changesCard, ofCard + "reason", change(claimed((*tx).Block)),
			"Stop work on a claimed card that you cannot finish. It becomes blocked, counts as a failure, and the claim ends."},
		{"workboard_protocol_violation", changesCard, ofCard + "detail sessionKey runId", change(claimed((*tx).ProtocolViolation)),
			"Record that the worker of a claimed card ended with neither complete nor block. The card is blocked unless it is done."},
		{"workboard_comment", addsToCard, ofCard + "body!", change((*tx).Comment), "Add a comment to a card."},
		{"workboard_proof", addsToCard, ofCard + "status=proofStatus label command url note artifactPath", prove,
			"Record a check of the work, and get its proofId. A url or an artifactPath is also kept as an artifact."},
		{"workboard_worker_log", addsToCard, ofCard + "message! level sessionKey runId", change((*tx).AddWorkerLog),
			"Add a line to a card's worker log."},
		{"workboard_attachment_add", addsToCard, ofCard + "fileName! contentBase64! mimeType note", change((*tx).AddAttachment),
			"Store a file of up to 256 KiB with a card."},
		{"workboard_attachment_delete", changesCard, ofCard + "attachmentId!", change((*tx).DeleteAttachment),
			"Delete one of a card's attachments for good."},
	}
}

func planningTools() []tool {
	return []tool{
		{"workboard_create", addsToCard, "title! status parents token createdByCardId idempotencyKey scheduledAt" + details, create,
			"Create a card. Its worker gets no more authority over folders than you have."},
		{"workboard_link", changesCard, "parentId! childId! token", link, "Make one card wait until another is done. The result is the child."},
		{"workboard_move", changesCard, ofCard + "status!", change((*tx).Move),
			"Give a card another status, unless its parents or its schedule forbid that."},
		{"workboard_specify", changesCard, ofCard + "title summary" + details, change((*tx).Specify),
			"Fill in a rough card that is in triage, backlog or todo, and put it in todo. New instructions narrow its authority to yours."},
		{"workboard_decompose", changesCard, ofCard + "children! summary completeParent", decompose,
			"Split a card into child cards that wait for it. The card becomes done unless completeParent is false."},
		{"workboard_unblock", changesCard, ofCard, change((*tx).Unblock), "Put a card back in todo. Its count of failures stays."},
		{"workboard_promote", changesCard, ofCard + "force reason", change((*tx).Promote), "Make a card ready for dispatch."},
		{"workboard_reassign", changesCard, ofCard + "agentId status resetFailures reason", change((*tx).Reassign),
			"Hand a card to another agent. That narrows its authority to yours."},
		{"workboard_reclaim", changesCard, ofCard + "status reason", change((*tx).Reclaim),
			"Take a card back from its worker: the claim ends, and a running card becomes ready."},
	}
}

func boardTools() []tool {
	return []tool{
		{"workboard_dispatch", changesBoard, "boardId", dataPass,
			"Bring cards up to date: promote those that no longer wait, drop lapsed claims and block overdue runs. It starts no worker."},
		{"workboard_board_create", changesBoard, "id=boardId! name description icon color automationJobId defaultWorkspace orchestration",
			operation("boards.upsert"), "Create a board, or change the settings of an existing one."},
		{"workboard_board_archive", changesBoard, "id=boardId! archived", operation("boards.archive"), "Archive a board, or bring it back."},
		{"workboard_board_delete", changesBoard, "id=boardId!", operation("boards.delete"),
			"Delete a board that has no cards, with its subscriptions. The default board stays."},
		{"workboard_notify_subscribe", changesBoard, "boardId cardId sessionKey runId target eventKinds", operation("notifications.subscribe"),
			"Keep a cursor over events; nothing is pushed. Give at least one of cardId, sessionKey, runId and target."},
		{"workboard_notify_advance", changesBoard, "subscriptionId! limit", operation("notifications.advance"),
			"Read a subscription's next events and move its cursor past them."},
		{"workboard_notify_unsubscribe", changesBoard, "id=subscriptionId!", operation("notifications.delete"), "Delete a subscription."},
	}
}
