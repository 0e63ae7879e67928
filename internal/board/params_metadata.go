package board

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/remit/remit/internal/param"
)

// metadataFields are the parts of a card's metadata that a request may replace.
type metadataFields struct {
	listFields
	Automation struct {
		AutomationFields
		outcomeFields
	} `json:"automation"`
	TemplateID     param.Verbatim `json:"templateId"`
	FailureCount   param.Number   `json:"failureCount"`
	ArchivedAt     param.Number   `json:"archivedAt"`
	LifecycleAt    param.Number   `json:"lifecycleStatusSourceUpdatedAt"`
	WorkerProtocol *struct {
		State     param.Verbatim `json:"state"`
		UpdatedAt param.Number   `json:"updatedAt"`
		Detail    string         `json:"detail"`
	} `json:"workerProtocol"`
	Stale   param.Optional[*staleFields] `json:"stale"`
	Claim   param.Optional[*claimFields] `json:"claim"`
	Members param.Members
}

// metadata applies a request's metadata. What it does not name stays.
func (c *checker) metadata(m *Metadata, in metadataFields, now int64) {
	c.lists(m, in.listFields, now)
	c.automation(&m.Automation, in.Automation.AutomationFields)
	c.outcome(&m.Automation, in.Automation.outcomeFields)
	m.TemplateID, m.FailureCount = in.TemplateID.Or(m.TemplateID, Templates...), in.FailureCount.Or(m.FailureCount)
	in.ArchivedAt.Replace(&m.ArchivedAt)
	in.LifecycleAt.Replace(&m.LifecycleAt)
	if given := in.WorkerProtocol; given != nil {
		old := valueOf(m.WorkerProtocol)
		m.WorkerProtocol = &WorkerProtocol{
			State:     given.State.Or(old.State, "idle", "running", "completed", "blocked", "violated"),
			UpdatedAt: given.UpdatedAt.Or(cmp.Or(old.UpdatedAt, now)),
			Detail:    cmp.Or(c.text("detail", given.Detail, 800), old.Detail),
		}
		if m.WorkerProtocol.State == "" {
			m.WorkerProtocol = nil
		}
	}
	if in.Stale.Given {
		m.Stale = c.stale(in.Stale.Value, valueOf(m.Stale), now)
	}
	if in.Claim.Value != nil {
		m.Claim = c.claim(in.Claim.Value, valueOf(m.Claim), now)
	} else if in.Claim.Falsy {
		m.Claim = nil
	}
}

type staleFields struct {
	DetectedAt           param.Number `json:"detectedAt"`
	LastSessionUpdatedAt param.Number `json:"lastSessionUpdatedAt"`
	Reason               string       `json:"reason"`
}

func (c *checker) stale(in *staleFields, stale Stale, now int64) *Stale {
	if in == nil {
		return nil
	}
	stale.DetectedAt, stale.LastSessionUpdatedAt = in.DetectedAt.Or(now), in.LastSessionUpdatedAt.Or(0)
	stale.Reason = cmp.Or(c.text("reason", in.Reason, 240), stale.Reason, "The session has been silent for a while.")
	return &stale
}

type claimFields struct {
	Token           string       `json:"token"`
	OwnerID         string       `json:"ownerId"`
	ClaimedAt       param.Number `json:"claimedAt"`
	LastHeartbeatAt param.Number `json:"lastHeartbeatAt"`
	ExpiresAt       param.Number `json:"expiresAt"`
}

func (c *checker) claim(in *claimFields, claim Claim, now int64) *Claim {
	// A card that was read and is sent back holds the placeholder, which must not become its token.
	if token := c.text("token", in.Token, 160); token != "" && token != Redacted {
		claim.Token = Token(token)
	}
	claim.OwnerID = cmp.Or(c.text("ownerId", in.OwnerID, 120), claim.OwnerID)
	claim.ClaimedAt = in.ClaimedAt.Or(cmp.Or(claim.ClaimedAt, now))
	claim.LastHeartbeatAt = in.LastHeartbeatAt.Or(cmp.Or(claim.LastHeartbeatAt, claim.ClaimedAt))
	claim.ExpiresAt = in.ExpiresAt.Or(claim.ExpiresAt)
	if claim.OwnerID == "" || claim.Token == "" || claim.ClaimedAt == 0 || claim.LastHeartbeatAt == 0 {
		return nil
	}
	return &claim
}

func (c *checker) automation(a *Automation, in AutomationFields) {
	a.Tenant = cmp.Or(c.text("tenant", in.Tenant, 80), a.Tenant)
	a.BoardID = cmp.Or(c.board(in.BoardID), a.BoardID)
	a.CreatedByCardID = cmp.Or(c.text("createdByCardId", in.CreatedByCardID, 120), a.CreatedByCardID)
	a.IdempotencyKey = cmp.Or(c.text("idempotencyKey", in.IdempotencyKey, 160), a.IdempotencyKey)
	a.Workspace = c.workspace(in.Workspace.Value, a.Workspace)
	if in.Skills.Given {
		a.Skills = c.names("skills", in.Skills, 80)
	}
	in.ScheduledAt.Replace(&a.ScheduledAt)
	c.positive("maxRuntimeSeconds", in.MaxRuntimeSeconds, &a.MaxRuntimeSeconds)
	c.positive("maxRetries", in.MaxRetries, &a.MaxRetries)
}

// outcomeFields are what only metadata.automation may give.
type outcomeFields struct {
	Summary        string       `json:"summary"`
	CreatedCardIDs param.List   `json:"createdCardIds"`
	DispatchCount  param.Number `json:"dispatchCount"`
	LastDispatchAt param.Number `json:"lastDispatchAt"`
}

func (c *checker) outcome(a *Automation, in outcomeFields) {
	a.Summary = cmp.Or(c.text("summary", in.Summary, 2000), a.Summary)
	if in.CreatedCardIDs.Given {
		a.CreatedCardIDs = c.names("createdCardIds", in.CreatedCardIDs, 120)
	}
	in.DispatchCount.Replace(&a.DispatchCount)
	in.LastDispatchAt.Replace(&a.LastDispatchAt)
}

// workspace lays the fields over the present workspace, whose branches and source go with its path.
func (c *checker) workspace(in *WorkspaceFields, present *Workspace) *Workspace {
	if in == nil {
		return present
	}
	w := valueOf(present)
	if path := c.text("path", in.Path, 2000); path != "" && path != w.Path {
		w = Workspace{Kind: w.Kind, Path: path}
	}
	w.Kind = in.Kind.Or(w.Kind, "scratch", "dir", "worktree")
	w.Branch = cmp.Or(c.text("branch", in.Branch, 160), w.Branch)
	w.SourcePath = cmp.Or(c.text("sourcePath", in.SourcePath, 2000), w.SourcePath)
	w.SourceBranch = cmp.Or(c.text("sourceBranch", in.SourceBranch, 160), w.SourceBranch)
	switch {
	case w.Kind == "":
		c.fail("a workspace's kind must be scratch, dir or worktree")
	case w.Kind == "dir" && !isAbsolute(w.Path):
		const problem = "needs an absolute path"
		c.keep(&Refusal{"a dir workspace " + problem, Cause{Code: CodeInvalid, Parameter: "path", Problem: problem}})
	case w.SourcePath != "" && !isAbsolute(w.SourcePath):
		c.fail("a workspace's sourcePath must be absolute")
	}
	if w.Kind != "worktree" {
		w.SourcePath, w.SourceBranch = "", ""
	}
	return &w
}

var windowsPath = regexp.MustCompile(`^([A-Za-z]:[\\/]|\\\\[^\\]+\\[^\\]+)`)

// isAbsolute accepts every system's paths, since a board may be written on another one.
func isAbsolute(path string) bool {
	return filepath.IsAbs(path) || strings.HasPrefix(path, "/") || windowsPath.MatchString(path)
}
