package legacygen

import "fmt"

const maxEvents = 50 // OpenClaw keeps a card's newest events only

var (
	statuses = []share{
		{"backlog", 12}, {"todo", 16}, {"ready", 6}, {"running", 4}, {"review", 8}, {"blocked", 6}, {"done", 48},
	}
	priorities = []share{{"low", 2}, {"normal", 6}, {"high", 2}, {"urgent", 1}}
)

// draft is a card whose history is being played out. Each event moves its clock on.
type draft struct {
	card
	dice
}

func newDraft(d dice, index int, boardID string) *draft {
	at := epoch + int64(index)*60_000
	c := &draft{dice: d, card: card{
		ID: d.cardID(index), Title: d.text(3, 9), Status: d.weighted(statuses), Priority: d.weighted(priorities),
		Labels: d.labels(), Position: (index + 1) * 1000, CreatedAt: at, UpdatedAt: at,
		Events:   []event{{ID: d.id(), Kind: "created", At: at, ToStatus: "todo"}},
		Metadata: metadata{Automation: automation{BoardID: boardID}},
	}}
	c.describe(index)
	switch c.Status {
	case "running":
		c.work("running")
		now := c.record(event{Kind: "claimed"})
		c.Metadata.Claim = &claim{
			OwnerID: c.AgentID, Token: d.id(), ClaimedAt: now, LastHeartbeatAt: now, ExpiresAt: now + 1_800_000,
		}
	case "review":
		c.work("succeeded")
		c.leaveRunning()
	case "blocked":
		c.work("blocked")
		c.block()
	case "done":
		c.work("succeeded")
		c.complete(index)
	}
	return c
}

func (c *draft) record(e event) int64 {
	c.UpdatedAt += int64(c.between(1_000, 900_000))
	e.ID, e.At = c.id(), c.UpdatedAt
	c.Events = append(c.Events, e)
	c.Events = c.Events[max(0, len(c.Events)-maxEvents):]
	return e.At
}

func (c *draft) child(eventKind string) child {
	return child{ID: c.id(), CreatedAt: c.record(event{Kind: eventKind})}
}

func (c *draft) describe(index int) {
	meta := &c.Metadata
	if c.chance(.7) {
		c.Notes = c.text(10, 90)
	}
	if c.chance(.3) {
		c.SourceURL = fmt.Sprintf("https://example.com/issues/%d", index)
	}
	if c.chance(.5) {
		meta.Automation.Workspace = c.workspace()
	}
	for range c.few(3, 20) {
		meta.Comments = append(meta.Comments, comment{child: c.child("comment_added"), Body: c.text(4, 40)})
	}
	if index > 0 && c.chance(.25) {
		meta.Links = []link{{
			child: c.child("link_added"), Type: c.oneOf("relates_to", "blocked_by", "blocks"),
			TargetCardID: c.cardID(c.IntN(index)),
		}}
	}
}

// work plays a few failed attempts, and then one with this outcome.
func (c *draft) work(outcome string) {
	c.AgentID = c.oneOf("main", "ops", "research")
	c.SessionKey = "agent:" + c.AgentID + ":subagent:workboard-" + c.ID
	c.StartedAt = c.record(event{Kind: "moved", FromStatus: "todo", ToStatus: "running"})
	for range c.few(.8, 5) {
		c.attempt("failed")
	}
	execution := c.attempt(outcome)
	execution.ID, execution.Kind, execution.Status = c.id(), "agent-session", c.Status
	execution.UpdatedAt, execution.EndedAt = c.UpdatedAt, 0
	c.Execution = &execution
}

func (c *draft) attempt(status string) run {
	meta := &c.Metadata
	c.RunID = c.id()
	a := run{
		ID: c.RunID, Status: status, Engine: "codex", Mode: "autonomous", Model: "openai/gpt-5.5",
		SessionKey: c.SessionKey, RunID: c.RunID,
		StartedAt: c.record(event{Kind: "attempt_started", SessionKey: c.SessionKey, RunID: c.RunID}),
	}
	for range c.few(1.5, 4) {
		meta.WorkerLogs = append(meta.WorkerLogs, workerLog{
			child: c.child("orchestration"), Level: "info", Message: c.text(3, 14), RunID: c.RunID,
		})
	}
	if status != "running" {
		a.EndedAt = c.record(event{Kind: "attempt_updated", SessionKey: c.SessionKey, RunID: c.RunID})
	}
	if status == "failed" {
		a.Error = c.text(3, 10)
	}
	meta.Attempts = append(meta.Attempts, a)
	return a
}

func (c *draft) leaveRunning() int64 {
	return c.record(event{Kind: "moved", FromStatus: "running", ToStatus: c.Status})
}

func (c *draft) notify(kind string, at int64) {
	c.Metadata.Notifications = []notification{
		{child: c.child("notification"), Kind: kind, Message: c.text(3, 10), Sequence: at * 1000},
	}
}

func (c *draft) block() {
	meta, now := &c.Metadata, c.leaveRunning()
	meta.FailureCount = len(meta.Attempts)
	meta.WorkerProtocol = &workerProtocol{State: "blocked", UpdatedAt: now, Detail: c.text(3, 8)}
	meta.Diagnostics = []diagnostic{{
		Kind: "blocked_too_long", Severity: "warning", Title: c.text(2, 4), Detail: c.text(6, 12),
		FirstSeenAt: now, LastSeenAt: now, Count: 1, Actions: []action{{Kind: "unblock", Label: "Unblock"}},
	}}
	c.notify("failed", now)
}

func (c *draft) complete(index int) {
	meta := &c.Metadata
	c.CompletedAt = c.leaveRunning()
	c.notify("completed", c.CompletedAt)
	meta.Proof = []proof{{child: c.child("proof_added"), Status: "passed", Command: "make test", Note: c.text(2, 10)}}
	if c.chance(.4) {
		meta.Artifacts = []artifact{{
			child: c.child("artifact_added"), Path: fmt.Sprintf("/srv/claw/out/%d.html", index), MimeType: "text/html",
		}}
	}
	if c.chance(.3) {
		meta.ArchivedAt = c.record(event{Kind: "archived"})
	}
}
