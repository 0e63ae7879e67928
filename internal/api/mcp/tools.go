package mcp

import (
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/param"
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

type tool struct {
	name        string
	effect      effect
	operation   api.Operation
	description string
}

func (t tool) describe(tied bool) *sdk.Tool {
	return &sdk.Tool{
		Name: t.name, Description: t.description, InputSchema: param.Schema(t.operation.Parameters(param.Tools)),
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint:    t.effect == reads || t.effect == refreshes && tied,
			DestructiveHint: new(t.effect >= changesCard), OpenWorldHint: new(false),
		},
	}
}

func tools(confined *confinement) []tool {
	return slices.Concat(readingTools(confined), workTools(), planningTools(confined), boardTools())
}

type tx = board.Tx

// method is the table's operation workboard.NAME.
func method(name string) api.Operation {
	op, _ := api.Find("workboard." + name)
	return op
}

func readingTools(confined *confinement) []tool {
	return []tool{
		{"workboard_list", refreshes, api.Define(api.Read, "", confined.list, ""),
			"List cards in brief, by status and position. Every filter that you give must match."},
		{"workboard_read", reads, api.OnBoard(api.Read, "", read, ""),
			"Read a whole card, with a briefing in Markdown: its notes, recent entries, " +
				"its parents' results and its board's settings."},
		{"workboard_runs", reads, method("cards.runs"), "Show a card with the attempts that workers have made at it."},
		{"workboard_attachment_read", reads, method("cards.attachments.get"),
			"Fetch an attachment's content as base64."},
		{"workboard_boards", reads, method("boards.list"), "List the boards, with their settings and counts of cards."},
		{"workboard_stats", reads, method("cards.stats"), "Count cards by status and by agent, on one board or on all."},
		{"workboard_notify_list", reads, method("notifications.list"), "List subscriptions."},
		{"workboard_notify_events", reads, method("notifications.events"),
			"Read completed, failed and stale events, oldest first. A subscription's cursor stays where it is."},
		{"remit_check", reads, api.Define(api.Read, "", check, "").Without("token"),
			"Explain whether a card could start a worker if you dispatched it: " +
				"the verdict, every reason with its fix, and the authorities behind it."},
	}
}

func workTools() []tool {
	return []tool{
		{"workboard_claim", changesCard, method("cards.claim").Without("token"),
			"Reserve a card for yourself; a waiting one becomes running. Only this result shows the claim's token. " +
				"You can work on one card at a time."},
		{"workboard_heartbeat", addsToCard, method("cards.heartbeat"), "Renew a claim. A note is kept as a comment."},
		{"workboard_release", changesCard, method("cards.release"),
			"Give up a claim without finishing. The card keeps its status unless you give one."},
		{"workboard_complete", changesCard, onClaimed((*tx).Complete),
			"Finish a claimed card: it becomes done, with your summary and proof, and the claim ends."},
		{"workboard_block", changesCard, onClaimed((*tx).Block),
			"Stop work on a claimed card that you cannot finish. It becomes blocked, counts as a failure, and the claim ends."},
		{"workboard_protocol_violation", changesCard, onClaimed((*tx).ProtocolViolation),
			"Record that the worker of a claimed card ended with neither complete nor block. " +
				"The card is blocked unless it is done."},
		{"workboard_comment", addsToCard, method("cards.comment"), "Add a comment to a card."},
		{"workboard_proof", addsToCard, api.OnBoard(api.Write, "", prove, ""),
			"Record a check of the work, and get its proofId. A url or an artifactPath is also kept as an artifact."},
		{"workboard_worker_log", addsToCard, method("cards.workerLog"),
			"Add a line to a card's worker log."},
		{"workboard_attachment_add", addsToCard, method("cards.attachments.add"),
			"Store a file of up to 256 KiB with a card."},
		{"workboard_attachment_delete", changesCard, method("cards.attachments.delete"),
			"Delete one of a card's attachments for good."},
	}
}

func planningTools(confined *confinement) []tool {
	return []tool{
		{"workboard_create", addsToCard, api.OnCard("", confined.create, ""),
			"Create a card. Its worker gets no more authority over folders than you have."},
		{
			"workboard_link", changesCard, method("cards.linkDependency"),
			"Make one card wait until another is done. The result is the child.",
		},
		{"workboard_move", changesCard, method("cards.move"),
			"Give a card another status, unless its parents or its schedule forbid that."},
		{"workboard_specify", changesCard,
			api.OnCard("", confined.specify, "").Without("status", "createdByCardId", "idempotencyKey", "scheduledAt"),
			"Fill in a rough card that is in triage, backlog or todo, and put it in todo. " +
				"New instructions narrow its authority to yours."},
		{"workboard_decompose", changesCard, api.OnBoard(api.Write, "", confined.decompose, ""),
			"Split a card into child cards that wait for it. The card becomes done unless completeParent is false."},
		{"workboard_unblock", changesCard, method("cards.unblock"), "Put a card back in todo. Its count of failures stays."},
		{"workboard_promote", changesCard, method("cards.promote"), "Make a card ready for dispatch."},
		{"workboard_reassign", changesCard, method("cards.reassign"),
			"Hand a card to another agent. That narrows its authority to yours."},
		{"workboard_reclaim", changesCard, method("cards.reclaim"),
			"Take a card back from its worker: the claim ends, and a running card becomes ready."},
	}
}

func boardTools() []tool {
	return []tool{
		{"workboard_dispatch", changesBoard, api.Define(api.Write, "", dataPass, ""),
			"Bring cards up to date: promote those that no longer wait, drop lapsed claims and block overdue runs. " +
				"It starts no worker."},
		{
			"workboard_board_create", changesBoard, method("boards.upsert"),
			"Create a board, or change the settings of an existing one.",
		},
		{"workboard_board_archive", changesBoard, method("boards.archive"), "Archive a board, or bring it back."},
		{"workboard_board_delete", changesBoard, method("boards.delete"),
			"Delete a board that has no cards, with its subscriptions. The default board stays."},
		{"workboard_notify_subscribe", changesBoard, method("notifications.subscribe"),
			"Keep a cursor over events; nothing is pushed. Give at least one of cardId, sessionKey, runId and target."},
		{"workboard_notify_advance", changesBoard, method("notifications.advance"),
			"Read a subscription's next events and move its cursor past them."},
		{"workboard_notify_unsubscribe", changesBoard, method("notifications.delete"), "Delete a subscription."},
	}
}
