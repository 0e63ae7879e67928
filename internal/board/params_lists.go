package board

import (
	"cmp"
	"slices"

	"github.com/remit/remit/internal/param"
)

var (
	notificationKinds = []string{"completed", "failed", "stale"}
	diagnosticKinds   = []string{
		"stranded_ready", "running_without_heartbeat", "blocked_too_long", "repeated_failures",
		"missing_proof", "orphaned_session", "archived_but_active",
	}
)

// listFields are the lists of a request's metadata. One that is nil was not given.
type listFields struct {
	Attempts      []ExecutionFields           `json:"attempts"`
	Comments      []entry[commentFields]      `json:"comments"`
	Links         []entry[linkFields]         `json:"links"`
	Proof         []entry[proofFields]        `json:"proof"`
	Artifacts     []entry[artifactFields]     `json:"artifacts"`
	Attachments   []entry[struct{}]           `json:"attachments"`
	WorkerLogs    []entry[workerLogFields]    `json:"workerLogs"`
	Notifications []entry[notificationFields] `json:"notifications"`
	Diagnostics   []diagnosticFields          `json:"diagnostics"`
}

// entry is an item of such a list, which brings its own id and time.
type entry[F any] struct {
	ID        string       `json:"id"`
	CreatedAt param.Number `json:"createdAt"`
	Fields    F            `json:",embed"`
}

func (e entry[F]) identified() bool { return e.ID != "" && e.CreatedAt.Or(0) != 0 }

type commentFields struct {
	Body      string       `json:"body"`
	UpdatedAt param.Number `json:"updatedAt"`
}

type notificationFields struct {
	Kind     param.Verbatim `json:"kind"`
	Sequence param.Number   `json:"sequence"`
	Message  string         `json:"message"`
	WithRun
}

type diagnosticFields struct {
	Kind        param.Verbatim  `json:"kind"`
	Severity    *param.Verbatim `json:"severity"`
	Title       string          `json:"title"`
	Detail      string          `json:"detail"`
	FirstSeenAt param.Number    `json:"firstSeenAt"`
	LastSeenAt  param.Number    `json:"lastSeenAt"`
	Count       param.Number    `json:"count"`
	Actions     []struct {
		Kind  param.Verbatim `json:"kind"`
		Label string         `json:"label"`
	} `json:"actions"`
}

// replaceList puts the usable entries of a given list in place of the present ones.
func replaceList[T, F any](list *[]T, given []F, read func(F) (item T, usable bool)) {
	if given != nil {
		*list = nil
	}
	for _, fields := range given {
		if item, usable := read(fields); usable {
			*list = append(*list, item)
		}
	}
}

// lists applies the lists of a request's metadata. Dependencies and attachments have operations of
// their own, so a request can drop an attachment but add none, and cannot touch a dependency.
func (c *checker) lists(m *Metadata, in listFields, now int64) {
	replaceList(&m.Attempts, in.Attempts, c.attempt)
	replaceList(&m.Comments, in.Comments, func(e entry[commentFields]) (Comment, bool) {
		body := c.text("body", e.Fields.Body, 2000)
		return Comment{e.ID, body, e.CreatedAt.Or(0), e.Fields.UpdatedAt.Or(0)}, e.identified() && body != ""
	})
	replaceList(&m.Proof, in.Proof, func(e entry[proofFields]) (Proof, bool) {
		return c.proof(e.Fields, e.ID, e.CreatedAt.Or(0)), e.identified()
	})
	replaceList(&m.Artifacts, in.Artifacts, func(e entry[artifactFields]) (Artifact, bool) {
		return c.artifact(e.Fields, cmp.Or(e.ID, newID()), e.CreatedAt.Or(now)), e.Fields.URL+e.Fields.Path != ""
	})
	replaceList(&m.WorkerLogs, in.WorkerLogs, func(e entry[workerLogFields]) (WorkerLog, bool) {
		return c.workerLog(e.Fields, e.ID, e.CreatedAt.Or(0)), e.identified() && e.Fields.Message != ""
	})
	replaceList(&m.Diagnostics, in.Diagnostics, func(in diagnosticFields) (Diagnostic, bool) {
		d := c.diagnostic(in, now)
		return d, d.Kind != "" && d.Severity != "" && d.Title != "" && d.Detail != ""
	})
	replaceList(&m.Notifications, in.Notifications, func(e entry[notificationFields]) (Notification, bool) {
		n := Notification{
			ID: cmp.Or(e.ID, newID()), Kind: e.Fields.Kind.Or("", notificationKinds...), CreatedAt: e.CreatedAt.Or(now),
			Sequence: e.Fields.Sequence.Or(0), Message: shorten(e.Fields.Message, 240),
			SessionKey: c.text("sessionKey", e.Fields.SessionKey, 240), RunID: c.text("runId", e.Fields.RunID, 120),
		}
		return n, n.Kind != "" && n.Message != ""
	})
	attached := m.Attachments
	replaceList(&m.Attachments, in.Attachments, func(e entry[struct{}]) (Attachment, bool) {
		at := slices.IndexFunc(attached, func(a Attachment) bool { return a.ID == e.ID })
		if at < 0 {
			return Attachment{}, false
		}
		return attached[at], true
	})
	if in.Links != nil {
		var others []Link
		replaceList(&others, in.Links, func(e entry[linkFields]) (Link, bool) {
			link := c.link(e.Fields, e.ID, e.CreatedAt.Or(0))
			return link, e.identified() && link.TargetCardID+link.URL != "" && !link.isDependency()
		})
		m.Links = slices.DeleteFunc(m.Links, func(link Link) bool { return !link.isDependency() })
		m.Links = append(m.Links, others...)
	}
}

func (c *checker) diagnostic(in diagnosticFields, now int64) Diagnostic {
	d := Diagnostic{
		Kind: in.Kind.Or("", diagnosticKinds...), Severity: in.Severity.Or("", "warning", "error", "critical"),
		Title: c.text("title", in.Title, 160), Detail: c.text("detail", in.Detail, 800),
		FirstSeenAt: in.FirstSeenAt.Or(now), Count: max(in.Count.Or(1), 1),
	}
	if in.Severity == nil {
		d.Severity = "warning"
	}
	d.LastSeenAt = in.LastSeenAt.Or(d.FirstSeenAt)
	for _, action := range in.Actions {
		kind := action.Kind.Or("", "claim", "unblock", "reassign", "add_proof", "open_session")
		if label := c.text("label", action.Label, 120); kind != "" && label != "" && len(d.Actions) < 4 {
			d.Actions = append(d.Actions, DiagnosticAction{kind, label})
		}
	}
	return d
}
