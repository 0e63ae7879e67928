//go:build e2e

package e2e

import (
	"maps"
	"slices"
)

var crowdingMethods = []string{
	"cards.comment", "cards.link", "cards.proof", "cards.artifact", "cards.workerLog", "cards.attachments.add",
}

// recipes has every method but the three that start workers. Weights go up to 5. Nil parameters ask for another throw.
var recipes = []struct {
	method string
	weight int
	params func(*dice) fields
}{
	{"cards.create", 4, func(d *dice) fields {
		return d.some(d.newCard(), 3, "parents", d.mostly([]any{d.id()}, []any{d.id(), d.otherID()}))
	}},
	{"cards.captureSession", 2, func(d *dice) fields {
		return merged(d.newCard(), fields{"sessionKey": d.mostly(d.key(), dig(d.card, "sessionKey"))})
	}},
	{"cards.update", 5, func(d *dice) fields { return d.guarded(fields{"id": d.id(), "patch": d.patch()}) }},
	{"cards.update", 5, func(d *dice) fields { return d.guarded(merged(d.patch(), d.about())) }},
	{"cards.bulk", 3, func(d *dice) fields {
		params := fields{
			"ids": d.mostly([]any{dig(d.card, "id"), dig(d.one(d.cards...), "id"), d.one(dig(d.card, "id"), "no-such-card")}),
		}
		return d.one(fields{"ids": params["ids"], "archived": d.flag()},
			fields{"ids": params["ids"], "patch": d.settings()}, merged(d.settings(), params)).(fields)
	}},
	{"cards.move", 5, func(d *dice) fields {
		return d.guarded(d.some(fields{"id": d.id(), "status": d.status()}, 3, "position", d.position()))
	}},
	{"cards.archive", 1, func(d *dice) fields { return d.guarded(d.about("archived", d.flag())) }},
	{"cards.delete", 3, func(d *dice) fields { return d.guarded(d.about()) }},
	{"cards.comment", 2, func(d *dice) fields { return fields{"id": d.id(), "body": d.text(2000)} }},
	{"cards.link", 2, func(d *dice) fields {
		return d.about("type", d.mostly("blocks", "blocked_by", "relates_to", "parent"), "title", d.text(180), "url",
			d.text(2000), "targetCardId", d.otherID())
	}},
	{"cards.linkDependency", 5, func(d *dice) fields { return fields{"parentId": d.id(), "childId": d.otherID()} }},
	{"cards.proof", 3, func(d *dice) fields { return merged(d.proof(), d.about()) }},
	{"cards.artifact", 2, func(d *dice) fields {
		if slices.ContainsFunc(items(d.card, "metadata", "artifacts"), func(a any) bool {
			return dig(a, "id") == dig(d.card, "id")
		}) {
			return nil // the Gateway would use the card's id again, and fail
		}
		return merged(d.artifact(), d.about())
	}},
	{"cards.workerLog", 2, func(d *dice) fields {
		return merged(fields{"message": d.text(800)},
			d.about("level", d.mostly("info", "warning", "error"), "sessionKey", d.text(240), "runId", d.text(160)))
	}},
	{"cards.protocolViolation", 1, func(d *dice) fields {
		return d.about("detail", d.text(800), "sessionKey", d.text(240), "runId", d.text(120))
	}},
	{"cards.claim", 5, func(d *dice) fields {
		return merged(fields{"ownerId": d.agent()}, d.about("ttlSeconds", d.mostly(7200, 36000.5), "token", d.text(160)))
	}},
	{"cards.heartbeat", 3, func(d *dice) fields { return d.some(d.asHolder(), 2, "note", d.text(400)) }},
	{"cards.release", 2, func(d *dice) fields { return d.some(d.asHolder(), 2, "status", d.status()) }},
	{"cards.complete", 3, func(d *dice) fields {
		return d.some(d.about(
			"summary", d.text(2000), "proof", d.mostly(d.proof()), "artifacts", d.mostly([]any{d.artifact(), d.artifact()}),
		),
			4, "createdCardIds", d.mostly([]any{dig(d.one(items(d.card, "metadata", "links")...), "targetCardId")}))
	}},
	{"cards.complete", 2, func(d *dice) fields {
		return merged(
			fields{"proofId": d.with("proof").entry("proof")}, d.about("proof", d.one(d.proof(), fields{"status": "passed"})),
		)
	}},
	{"cards.block", 3, func(d *dice) fields { return d.about("reason", d.reason(2000)) }},
	{"cards.unblock", 2, func(d *dice) fields { return d.about() }},
	{"cards.promote", 2, func(d *dice) fields { return d.about("force", d.flag(), "reason", d.text(1000)) }},
	{"cards.reassign", 2, func(d *dice) fields {
		return d.about("agentId", d.agent(), "status", d.status(), "resetFailures", d.flag(), "reason", d.text(1000))
	}},
	{"cards.reclaim", 3, func(d *dice) fields { return d.about("status", d.status(), "reason", d.reason(1000)) }},
	{"cards.specify", 3, func(d *dice) fields { return merged(d.patch(), d.about("summary", d.text(2000))) }},
	{"cards.decompose", 2, func(d *dice) fields {
		// The children may be created within one millisecond, so they must not share a position.
		children := []any{d.newCard(), merged(d.newCard(), fields{"position": d.unique()})}
		return merged(
			fields{"children": d.mostly(children[:1], children)}, d.about("summary", d.text(2000), "completeParent", d.flag()),
		)
	}},
	{"cards.attachments.add", 3, func(d *dice) fields {
		if len(compact(dig(d.card, "metadata"))) > 23000 {
			return nil // the Gateway may trim the card to make room, and refuse after all
		}
		return merged(fields{"fileName": d.text(240), "contentBase64": d.mostly("aGk=", "AAEC/w==", "aGV5", "aGl=")},
			d.about("mimeType", d.text(160), "note", d.text(400)))
	}},
	{"cards.attachments.list", 1, func(d *dice) fields { return d.with("attachments").about() }},
	{"cards.attachments.get", 2, func(d *dice) fields { return fields{"id": d.with("attachments").entry("attachments")} }},
	{"cards.attachments.delete", 2, func(d *dice) fields {
		return fields{"attachmentId": d.with("attachments").entry("attachments"), "id": d.id()}
	}},
	{"cards.list", 1, (*dice).filter},
	{"cards.stats", 1, (*dice).filter},
	{"cards.runs", 1, func(d *dice) fields { return d.with("attempts").about() }},
	{"cards.export", 1, (*dice).filter},
	{"cards.diagnostics", 1, (*dice).filter},
	{"cards.diagnostics.refresh", 2, (*dice).filter},
	{"boards.list", 1, (*dice).filter},
	{"boards.upsert", 3, func(d *dice) fields {
		orchestration := d.some(fields{}, 2, "autoDecompose", d.flag(), "autoDecomposePerDispatch", d.mostly(0, 2.5, 99),
			"defaultAssignee", d.agent(), "orchestratorProfile", d.text(120))
		return d.some(fields{"id": d.ownBoard()}, 3, "name", d.text(120), "description", d.text(1000), "icon", d.text(40),
			"color", d.text(40), "archived", d.flag(),
			"clearAppearance", d.mostly([]any{"icon"}, []any{"icon", "color"}), "automationJobId", d.text(128),
			"defaultWorkspace", d.workspace(), "orchestration", d.mostly(orchestration))
	}},
	{"boards.archive", 1, func(d *dice) fields { return d.some(fields{"id": d.ownBoard()}, 2, "archived", d.flag()) }},
	{"boards.delete", 1, func(d *dice) fields { return fields{"id": d.board()} }},
	{"notifications.subscribe", 3, func(d *dice) fields {
		return d.some(d.some(d.filter(), 2, "target", d.text(240)), 4, "sessionKey", dig(d.card, "sessionKey"), "runId",
			dig(d.card, "runId"),
			"eventKinds", d.mostly([]any{"failed", "stale"}, "completed, failed"))
	}},
	{"notifications.list", 1, (*dice).filter},
	{"notifications.events", 3, func(d *dice) fields {
		return d.some(d.some(d.filter(), 2, "subscriptionId", d.mostly(d.subscriptions...), "limit", d.mostly(0, 2, 500)),
			8, "advance", d.flag())
	}},
	{"notifications.advance", 3, func(d *dice) fields {
		return d.some(fields{"subscriptionId": d.mostly(d.subscriptions...)}, 2, "limit", d.mostly(0, 2, 500))
	}},
	{"notifications.delete", 1, func(d *dice) fields { return fields{"id": d.mostly(d.subscriptions...)} }},
}

func merged(params, more fields) fields {
	maps.Copy(params, more)
	return params
}

// ownBoard is never the default one, whose settings could not be removed for the next sequence.
func (d *dice) ownBoard() any { return d.one("ops", " OPS ", "lab.2", "-bad") }

func (d *dice) filter() fields { return d.some(fields{}, 3, "boardId", d.board(), "cardId", d.id()) }

func (d *dice) asHolder() fields {
	return d.some(d.with("claim").about(), 3, "ownerId", d.agent(), "token", d.mostly(d.tokens...))
}

// reason fits into an attempt's error, if there is an attempt: remit cuts a longer one, and the Gateway refuses it.
func (d *dice) reason(limit int) any {
	if dig(d.card, "metadata", "attempts") != nil {
		limit = 799
	}
	return d.text(limit)
}
