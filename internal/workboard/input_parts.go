package workboard

import (
	"cmp"
	"slices"

	"github.com/google/uuid"
)

// Each function reads one part of a card from a request. The caller gives a new part its id and time.

var (
	linkTypes         = []string{"parent", "child", "blocks", "blocked_by", "relates_to"}
	executionModes    = []string{"autonomous", "manual"}
	notificationKinds = []string{"completed", "failed", "stale"}
	diagnosticKinds   = []string{
		"stranded_ready", "running_without_heartbeat", "blocked_too_long", "repeated_failures",
		"missing_proof", "orphaned_session", "archived_but_active",
	}
)

func newID() string { return uuid.NewString() }

func (c *checker) link(in Input, id string, at int64) Link {
	return Link{
		ID: id, Type: in.oneOf("type", linkTypes, "relates_to"), CreatedAt: at,
		TargetCardID: c.text(in, "targetCardId", 120), Title: c.text(in, "title", 180), URL: c.text(in, "url", 2000),
	}
}

func (c *checker) proof(in Input, id string, at int64) Proof {
	return Proof{
		ID: id, Status: in.oneOf("status", []string{"passed", "failed", "skipped"}, "unknown"), CreatedAt: at,
		Label: c.text(in, "label", 160), Command: c.text(in, "command", 1000), URL: c.text(in, "url", 2000), Note: c.text(in, "note", 2000),
	}
}

func (c *checker) artifact(in Input, id string, at int64) Artifact {
	return Artifact{
		ID: id, CreatedAt: at,
		Label: c.text(in, "label", 160), URL: c.text(in, "url", 2000), Path: c.text(in, "path", 2000), MimeType: c.text(in, "mimeType", 160),
	}
}

func (c *checker) workerLog(in Input, id string, at int64) WorkerLog {
	return WorkerLog{
		ID: id, CreatedAt: at, Level: in.oneOf("level", []string{"warning", "error"}, "info"),
		Message: c.text(in, "message", 800), SessionKey: c.text(in, "sessionKey", 240), RunID: c.text(in, "runId", 160),
	}
}

func (c *checker) attempt(in Input) Attempt {
	return Attempt{
		ID: in.Text("id"), Status: in.oneOf("status", []string{"succeeded", "failed", "blocked", "stopped"}, "running"),
		StartedAt: in.Whole("startedAt", 0), EndedAt: in.Whole("endedAt", 0), Engine: c.text(in, "engine", 160),
		Mode: in.oneOf("mode", executionModes, ""), Model: c.text(in, "model", 160),
		SessionKey: in.Text("sessionKey"), RunID: in.Text("runId"), Error: c.text(in, "error", 800),
	}
}

func (c *checker) diagnostic(in Input, now int64) Diagnostic {
	d := Diagnostic{
		Kind: in.oneOf("kind", diagnosticKinds, ""), Severity: in.oneOf("severity", []string{"warning", "error", "critical"}, ""),
		Title: c.text(in, "title", 160), Detail: c.text(in, "detail", 800),
		FirstSeenAt: in.Whole("firstSeenAt", now), Count: max(in.Whole("count", 1), 1),
	}
	if !in.Has("severity") {
		d.Severity = "warning"
	}
	d.LastSeenAt = in.Whole("lastSeenAt", d.FirstSeenAt)
	actions, _ := in.objects("actions")
	for _, action := range actions {
		kind := action.oneOf("kind", []string{"claim", "unblock", "reassign", "add_proof", "open_session"}, "")
		label := c.text(action, "label", 120)
		if kind != "" && label != "" && len(d.Actions) < 4 {
			d.Actions = append(d.Actions, DiagnosticAction{kind, label})
		}
	}
	return d
}

// execution is nil for an input that names no session, run, engine or model.
func (c *checker) execution(in Input, now int64) *Execution {
	e := Execution{
		ID: in.Text("id"), Kind: "agent-session", Mode: in.oneOf("mode", executionModes, "autonomous"),
		Status: in.oneOf("status", []string{"running", "review", "blocked", "done"}, "idle"),
		Engine: c.text(in, "engine", 160), Model: c.text(in, "model", 160), SessionKey: in.Text("sessionKey"), RunID: in.Text("runId"),
		StartedAt: cmp.Or(in.Whole("startedAt", 0), now),
	}
	if e.ID+e.Engine+e.Model+e.SessionKey+e.RunID == "" {
		return nil
	}
	e.ID, e.UpdatedAt = cmp.Or(e.ID, newID()), cmp.Or(in.Whole("updatedAt", 0), e.StartedAt)
	return &e
}

// replaceList puts the usable entries of a given list in place of the present ones.
func replaceList[T any](list *[]T, in Input, key string, read func(Input) (item T, usable bool)) {
	entries, given := in.objects(key)
	if !given {
		return
	}
	*list = nil
	for _, entry := range entries {
		if item, usable := read(entry); usable {
			*list = append(*list, item)
		}
	}
}

// lists applies the lists of an input's metadata. Dependencies and attachments have operations of
// their own, so an input can drop an attachment but add none, and cannot touch a dependency.
func (c *checker) lists(m *Metadata, in Input, now int64) {
	identified := func(in Input) (string, int64) { return in.Text("id"), in.Whole("createdAt", 0) }
	replaceList(&m.Attempts, in, "attempts", func(in Input) (Attempt, bool) {
		a := c.attempt(in)
		return a, a.ID != "" && a.StartedAt != 0
	})
	replaceList(&m.Comments, in, "comments", func(in Input) (Comment, bool) {
		id, at := identified(in)
		body := c.text(in, "body", 2000)
		return Comment{id, body, at, in.Whole("updatedAt", 0)}, id != "" && at != 0 && body != ""
	})
	replaceList(&m.Proof, in, "proof", func(in Input) (Proof, bool) {
		id, at := identified(in)
		return c.proof(in, id, at), id != "" && at != 0
	})
	replaceList(&m.Artifacts, in, "artifacts", func(in Input) (Artifact, bool) {
		a := c.artifact(in, cmp.Or(in.Text("id"), newID()), in.Whole("createdAt", now))
		return a, a.URL+a.Path != ""
	})
	replaceList(&m.WorkerLogs, in, "workerLogs", func(in Input) (WorkerLog, bool) {
		id, at := identified(in)
		log := c.workerLog(in, id, at)
		return log, id != "" && at != 0 && log.Message != ""
	})
	replaceList(&m.Diagnostics, in, "diagnostics", func(in Input) (Diagnostic, bool) {
		d := c.diagnostic(in, now)
		return d, d.Kind != "" && d.Severity != "" && d.Title != "" && d.Detail != ""
	})
	replaceList(&m.Notifications, in, "notifications", func(in Input) (Notification, bool) {
		n := Notification{
			ID: cmp.Or(in.Text("id"), newID()), Kind: in.oneOf("kind", notificationKinds, ""), CreatedAt: in.Whole("createdAt", now),
			Sequence: in.Whole("sequence", 0), Message: shorten(in.Text("message"), 240),
			SessionKey: c.text(in, "sessionKey", 240), RunID: c.text(in, "runId", 120),
		}
		return n, n.Kind != "" && n.Message != ""
	})
	attached := m.Attachments
	replaceList(&m.Attachments, in, "attachments", func(in Input) (Attachment, bool) {
		at := slices.IndexFunc(attached, func(a Attachment) bool { return a.ID == in.Text("id") })
		if at < 0 {
			return Attachment{}, false
		}
		return attached[at], true
	})
	if _, given := in.objects("links"); given {
		var others []Link
		replaceList(&others, in, "links", func(in Input) (Link, bool) {
			id, at := identified(in)
			link := c.link(in, id, at)
			return link, id != "" && at != 0 && link.TargetCardID+link.URL != "" && !link.isDependency()
		})
		m.Links = slices.DeleteFunc(m.Links, func(link Link) bool { return !link.isDependency() })
		m.Links = append(m.Links, newest(others, max(maxLinks-len(m.Links), 0))...)
	}
}
