//go:build e2e

package e2e

func (d *dice) newCard() fields {
	return d.some(merged(d.patch(), fields{"title": d.text(180)}), 3, "status", d.status())
}

// settings are the fields that several cards may share.
func (d *dice) settings() fields {
	return d.some(fields{}, 7, "title", d.text(180), "notes", d.text(4000), "status", d.status(), "priority",
		d.mostly("low", "high", "urgent"),
		"labels", d.mostly("a, b,a", []any{d.text(40), 7, "b"},
			"a,b,c,d,e,f,g,h,i,j,k,l,m"), "agentId", d.agent(), "boardId", d.board(),
		"tenant", d.mostly("acme", d.text(80)), "skills", d.mostly("go, sql", []any{d.text(80)}), "workspace", d.workspace(),
		"maxRuntimeSeconds", d.mostly(7200.5), "maxRetries", d.mostly(0, 1, 2), "scheduledAt",
		d.mostly(0, longAgo, farFuture),
		"templateId", d.mostly("bugfix", "docs"), "createdByCardId", d.otherID())
}

func (d *dice) patch() fields {
	params := d.some(d.settings(), 4, "execution", d.execution(), "metadata", d.mostly(d.metadata()))
	return d.some(params, 8, "position", d.position(), "sessionKey", d.one(d.key(), d.key(), nil, " "), "runId",
		d.one(d.key(), nil), "taskId", d.text(100),
		"sourceUrl", d.text(100), "startedAt", d.mostly(0, longAgo), "completedAt", d.mostly(0, longAgo), "idempotencyKey",
		d.mostly("once", d.key()),
		"workspaceAccess", fields{"unrestricted": false, "roots": []any{"/srv"}, "writable": true})
}

func (d *dice) position() any { return d.mostly(d.unique(), float64(d.unique())+0.5) }

func (d *dice) workspace() any {
	return d.mostly(d.some(fields{"kind": d.mostly("scratch", "dir", "worktree")}, 2,
		"path", d.mostly("/srv/a", "/srv/b", "relative"), "branch", d.text(160), "sourcePath", d.mostly("/srv/source"),
		"sourceBranch", d.text(160)))
}

// execution is a new one, or the card's own in another status.
func (d *dice) execution() any {
	execution := d.some(
		fields{}, 2, "id", d.key(), "engine", d.text(160), "model", d.text(160), "sessionKey", d.key(), "runId", d.key(),
	)
	if run := dig(d.card, "execution", "runId"); run != nil && d.IntN(2) == 0 {
		execution["runId"] = run
	}
	execution["status"] = d.mostly("idle", "running", "running", "review", "blocked", "done")
	return d.mostly(d.some(execution, 4, "mode", d.mostly("manual"), "startedAt", longAgo, "updatedAt", longAgo))
}

func (d *dice) proof() fields {
	return d.some(fields{}, 2, "status", d.mostly("passed", "failed", "unknown"), "label", d.text(160), "command",
		d.text(1000), "url", d.text(2000), "note", d.text(2000))
}

func (d *dice) artifact() fields {
	return d.some(fields{}, 2, "label", d.text(160), "url", d.text(2000), "path", d.text(2000), "mimeType", d.text(160))
}

func (d *dice) metadata() fields {
	list := func(entry fields) any {
		return d.mostly([]any{merged(entry, fields{"id": d.key(), "createdAt": longAgo + d.unique()}), "not an entry"})
	}
	claim := fields{
		"ownerId":         d.agent(),
		"token":           d.key(),
		"claimedAt":       longAgo,
		"lastHeartbeatAt": longAgo,
		"expiresAt":       d.one(0, 9_000_000),
	}
	return d.some(fields{}, 6,
		"comments", list(fields{"body": d.text(2000)}), "proof", list(d.proof()), "artifacts", list(d.artifact()),
		"links", list(fields{"type": d.mostly("parent", "blocks"), "targetCardId": d.otherID()}),
		"workerLogs", list(fields{"message": d.text(800), "level": d.mostly("error")}),
		"attempts", list(fields{"status": d.mostly("running", "failed"), "startedAt": longAgo, "error": d.text(800)}),
		"notifications", list(fields{"kind": d.mostly("failed", "completed"), "message": d.text(240)}),
		"diagnostics", list(fields{
			"kind":     d.mostly("stranded_ready", "blocked_too_long", "missing_proof"),
			"severity": "error",
			"title":    d.text(160),
			"detail":   d.text(800),
		}),
		"workerProtocol", d.mostly(fields{"state": d.mostly("idle", "violated"), "detail": d.text(800)}),
		"automation", d.mostly(d.some(d.settings(), 3, "summary", d.text(2000), "dispatchCount", d.mostly(0, 2))),
		"stale", d.mostly(fields{"detectedAt": longAgo + d.unique(), "reason": d.text(240)}), "claim", d.mostly(claim),
		"failureCount", d.mostly(0, 3), "archivedAt", d.mostly(0, longAgo), "templateId", d.mostly("release"),
		"lifecycleStatusSourceUpdatedAt", d.one(longAgo, farFuture))
}
