package cli

import "github.com/remit/remit/internal/param"

var (
	oneCard = []string{"id"}

	cardOperations = []operationSpec{
		{use: "move CARD --status STATUS", method: "cards.move", args: oneCard},
		{
			use:    "archive CARD",
			method: "cards.archive",
			args:   oneCard,
			fixed:  param.Object{"archived": true},
			short:  "Archive a card",
		},
		{
			use:    "unarchive CARD",
			method: "cards.archive",
			args:   oneCard,
			fixed:  param.Object{"archived": false},
			short:  "Bring an archived card back",
		},
		{use: "delete CARD", method: "cards.delete", args: oneCard},
		{use: "comment CARD TEXT...", method: "cards.comment", args: []string{"id", "body..."}},
		{use: "link CARD", method: "cards.link", args: oneCard},
		{use: "link-dependency PARENT CHILD", method: "cards.linkDependency", args: []string{"parentId", "childId"}},
		{use: "proof CARD", method: "cards.proof", args: oneCard},
		{use: "artifact CARD", method: "cards.artifact", args: oneCard},
		{use: "worker-log CARD TEXT...", method: "cards.workerLog", args: []string{"id", "message..."}},
		{use: "protocol-violation CARD", method: "cards.protocolViolation", args: oneCard},
		{use: "claim CARD --owner OWNER", method: "cards.claim", args: oneCard},
		{use: "heartbeat CARD", method: "cards.heartbeat", args: oneCard},
		{use: "release CARD", method: "cards.release", args: oneCard},
		{use: "complete CARD", method: "cards.complete", args: oneCard},
		{use: "block CARD", method: "cards.block", args: oneCard},
		{use: "unblock CARD", method: "cards.unblock", args: oneCard},
		{use: "promote CARD", method: "cards.promote", args: oneCard},
		{use: "reassign CARD", method: "cards.reassign", args: oneCard},
		{use: "reclaim CARD", method: "cards.reclaim", args: oneCard},
		{use: "specify CARD", method: "cards.specify", args: oneCard},
		{use: "decompose CARD --child TITLE...", method: "cards.decompose", args: oneCard},
		{use: "runs CARD", method: "cards.runs", args: oneCard},
		{use: "stats", method: "cards.stats"},
	}
	boardOperations = []operationSpec{
		{use: "list", method: "boards.list"},
		{use: "set BOARD", method: "boards.upsert", args: []string{"id"}},
		{
			use:    "archive BOARD",
			method: "boards.archive",
			args:   []string{"id"},
			fixed:  param.Object{"archived": true},
			short:  "Archive a board",
		},
		{
			use:    "unarchive BOARD",
			method: "boards.archive",
			args:   []string{"id"},
			fixed:  param.Object{"archived": false},
			short:  "Bring an archived board back",
		},
		{use: "delete BOARD", method: "boards.delete", args: []string{"id"}},
	}
	notificationOperations = []operationSpec{
		{use: "subscribe", method: "notifications.subscribe"},
		{use: "list", method: "notifications.list"},
		{use: "events", method: "notifications.events"},
		{use: "advance SUBSCRIPTION", method: "notifications.advance", args: []string{"subscriptionId"}},
		{use: "delete SUBSCRIPTION", method: "notifications.delete", args: []string{"id"}},
	}
)
