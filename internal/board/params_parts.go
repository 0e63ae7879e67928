package board

import (
	"cmp"

	"github.com/google/uuid"

	"github.com/remit/remit/internal/param"
)

// Each function reads one part of a card from a request. The caller gives a new part its id and time.

func newID() string { return uuid.NewString() }

type linkFields struct {
	Type         param.Verbatim `json:"type" enum:"blocks blocked_by relates_to" help:"how the two are related"`
	Title        string         `json:"title" help:"the link's title"`
	TargetCardID string         `json:"targetCardId" names:"card" help:"the card to link to"`
	URL          string         `json:"url" help:"a URL"`
}

func (c *checker) link(in linkFields, id string, at int64) Link {
	return Link{
		ID: id, Type: in.Type.Or("relates_to", "parent", "child", "blocks", "blocked_by"), CreatedAt: at,
		TargetCardID: c.text("targetCardId", in.TargetCardID, 120), Title: c.text("title", in.Title, 180),
		URL: c.text("url", in.URL, 2000),
	}
}

type proofFields struct {
	Status  param.Verbatim `json:"status" enum:"passed failed skipped unknown" help:"how the check ended"`
	Label   string         `json:"label" help:"a short name"`
	Command string         `json:"command" help:"the command that was run"`
	URL     string         `json:"url" help:"a URL"`
	Note    string         `json:"note" help:"a short remark"`
}

func (c *checker) proof(in proofFields, id string, at int64) Proof {
	return Proof{
		ID: id, Status: in.Status.Or("unknown", "passed", "failed", "skipped"), CreatedAt: at,
		Label:   c.text("label", in.Label, 160),
		Command: c.text("command", in.Command, 1000), URL: c.text("url", in.URL, 2000), Note: c.text("note", in.Note, 2000),
	}
}

type artifactFields struct {
	Label    string `json:"label" help:"a short name"`
	URL      string `json:"url" help:"a URL"`
	Path     string `json:"path" help:"the path of a file or folder"`
	MimeType string `json:"mimeType" help:"the media type, such as text/plain"`
}

func (c *checker) artifact(in artifactFields, id string, at int64) Artifact {
	return Artifact{
		ID: id, CreatedAt: at, Label: c.text("label", in.Label, 160), URL: c.text("url", in.URL, 2000),
		Path: c.text("path", in.Path, 2000), MimeType: c.text("mimeType", in.MimeType, 160),
	}
}

type workerLogFields struct {
	Message string         `json:"message" required:"yes" help:"the line to log, in up to 800 characters"`
	Level   param.Verbatim `json:"level" enum:"info warning error" help:"how serious the line is"`
	WithRun
}

func (c *checker) workerLog(in workerLogFields, id string, at int64) WorkerLog {
	return WorkerLog{
		ID: id, CreatedAt: at, Level: in.Level.Or("info", "warning", "error"), Message: c.text("message", in.Message, 800),
		SessionKey: c.text("sessionKey", in.SessionKey, 240), RunID: c.text("runId", in.RunID, 160),
	}
}

// ExecutionFields give an [Execution], or an [Attempt].
type ExecutionFields struct {
	ID         string         `json:"id"`
	Mode       param.Verbatim `json:"mode"`
	Status     param.Verbatim `json:"status"`
	Engine     string         `json:"engine"`
	Model      string         `json:"model"`
	SessionKey string         `json:"sessionKey"`
	RunID      string         `json:"runId"`
	StartedAt  param.Number   `json:"startedAt"`
	UpdatedAt  param.Number   `json:"updatedAt"`
	EndedAt    param.Number   `json:"endedAt"`
	Error      string         `json:"error"`
}

// execution is nil for fields that name no session, run, engine or model.
func (c *checker) execution(in ExecutionFields, now int64) *Execution {
	e := Execution{
		ID: in.ID, Kind: "agent-session", Mode: in.Mode.Or("autonomous", "manual"),
		Status: in.Status.Or("idle", "running", "review", "blocked", "done"),
		Engine: c.text("engine", in.Engine, 160), Model: c.text("model", in.Model, 160), SessionKey: in.SessionKey,
		RunID:     in.RunID,
		StartedAt: cmp.Or(in.StartedAt.Or(0), now),
	}
	if e.ID+e.Engine+e.Model+e.SessionKey+e.RunID == "" {
		return nil
	}
	e.ID, e.UpdatedAt = cmp.Or(e.ID, newID()), cmp.Or(in.UpdatedAt.Or(0), e.StartedAt)
	return &e
}

func (c *checker) attempt(in ExecutionFields) (Attempt, bool) {
	a := Attempt{
		ID: in.ID, Status: in.Status.Or("running", "succeeded", "failed", "blocked", "stopped"),
		StartedAt: in.StartedAt.Or(0), EndedAt: in.EndedAt.Or(0), Engine: c.text("engine", in.Engine, 160),
		Mode: in.Mode.Or("", "autonomous", "manual"), Model: c.text("model", in.Model, 160),
		SessionKey: in.SessionKey, RunID: in.RunID, Error: c.text("error", in.Error, 800),
	}
	return a, a.ID != "" && a.StartedAt != 0
}
