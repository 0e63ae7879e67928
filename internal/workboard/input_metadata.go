package workboard

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// metadata applies an input's metadata object. What it does not name stays.
func (c *checker) metadata(m *Metadata, in Input, now int64) {
	c.lists(m, in, now)
	c.automation(&m.Automation, in.Object("automation"))
	c.outcome(&m.Automation, in.Object("automation"))
	m.TemplateID = in.oneOf("templateId", Templates, m.TemplateID)
	m.FailureCount = in.Whole("failureCount", m.FailureCount)
	if in.Has("archivedAt") {
		m.ArchivedAt = in.Whole("archivedAt", 0)
	}
	if in.Has("lifecycleStatusSourceUpdatedAt") {
		m.LifecycleAt = in.Whole("lifecycleStatusSourceUpdatedAt", 0)
	}
	if given := in.Object("workerProtocol"); given != nil {
		old := valueOf(m.WorkerProtocol)
		m.WorkerProtocol = &WorkerProtocol{
			State:     given.oneOf("state", []string{"idle", "running", "completed", "blocked", "violated"}, old.State),
			UpdatedAt: given.Whole("updatedAt", cmp.Or(old.UpdatedAt, now)), Detail: cmp.Or(c.text(given, "detail", 800), old.Detail),
		}
		if m.WorkerProtocol.State == "" {
			m.WorkerProtocol = nil
		}
	}
	if in.Has("stale") {
		m.Stale = c.stale(in.Object("stale"), valueOf(m.Stale), now)
	}
	if given := in.Object("claim"); given != nil {
		m.Claim = c.claim(given, valueOf(m.Claim), now)
	} else if in.Has("claim") && slices.Contains([]any{nil, false, "", 0.0}, in["claim"]) {
		m.Claim = nil
	}
}

func (c *checker) stale(in Input, stale Stale, now int64) *Stale {
	if in == nil {
		return nil
	}
	stale.DetectedAt, stale.LastSessionUpdatedAt = in.Whole("detectedAt", now), in.Whole("lastSessionUpdatedAt", 0)
	stale.Reason = cmp.Or(c.text(in, "reason", 240), stale.Reason, "The session has been silent for a while.")
	return &stale
}

func (c *checker) claim(in Input, claim Claim, now int64) *Claim {
	// A card that was read and is sent back holds the placeholder, which must not become its token.
	if token := c.text(in, "token", 160); token != "" && token != Redacted {
		claim.Token = Token(token)
	}
	claim.OwnerID = cmp.Or(c.text(in, "ownerId", 120), claim.OwnerID)
	claim.ClaimedAt = in.Whole("claimedAt", cmp.Or(claim.ClaimedAt, now))
	claim.LastHeartbeatAt = in.Whole("lastHeartbeatAt", cmp.Or(claim.LastHeartbeatAt, claim.ClaimedAt))
	claim.ExpiresAt = in.Whole("expiresAt", claim.ExpiresAt)
	if claim.OwnerID == "" || claim.Token == "" || claim.ClaimedAt == 0 || claim.LastHeartbeatAt == 0 {
		return nil
	}
	return &claim
}

// automation applies the settings that may stand at the top of an input. Authority and launch are never among them.
func (c *checker) automation(a *Automation, in Input) {
	a.Tenant = cmp.Or(c.text(in, "tenant", 80), a.Tenant)
	a.BoardID = cmp.Or(c.board(in, "boardId"), a.BoardID)
	a.CreatedByCardID = cmp.Or(c.text(in, "createdByCardId", 120), a.CreatedByCardID)
	a.IdempotencyKey = cmp.Or(c.text(in, "idempotencyKey", 160), a.IdempotencyKey)
	a.Workspace = c.workspace(in.Object("workspace"), a.Workspace)
	if in.Has("skills") {
		a.Skills = c.names(in, "skills", 80)
	}
	if in.Has("scheduledAt") {
		a.ScheduledAt = in.Whole("scheduledAt", 0)
	}
	if in.Has("maxRuntimeSeconds") {
		a.MaxRuntimeSeconds = c.positive(in, "maxRuntimeSeconds")
	}
	if in.Has("maxRetries") {
		a.MaxRetries = c.positive(in, "maxRetries")
	}
}

// outcome applies what only metadata.automation may give.
func (c *checker) outcome(a *Automation, in Input) {
	a.Summary = cmp.Or(c.text(in, "summary", 2000), a.Summary)
	if in.Has("createdCardIds") {
		a.CreatedCardIDs = c.names(in, "createdCardIds", 120)
	}
	if in.Has("dispatchCount") {
		a.DispatchCount = in.Whole("dispatchCount", 0)
	}
	if in.Has("lastDispatchAt") {
		a.LastDispatchAt = in.Whole("lastDispatchAt", 0)
	}
}

// workspace lays an input over the present workspace, whose branches and source go with its path.
func (c *checker) workspace(in Input, present *Workspace) *Workspace {
	if in == nil {
		return present
	}
	w := valueOf(present)
	if path := c.text(in, "path", 2000); path != "" && path != w.Path {
		w = Workspace{Kind: w.Kind, Path: path}
	}
	w.Kind = in.oneOf("kind", []string{"scratch", "dir", "worktree"}, w.Kind)
	w.Branch = cmp.Or(c.text(in, "branch", 160), w.Branch)
	w.SourcePath, w.SourceBranch = cmp.Or(c.text(in, "sourcePath", 2000), w.SourcePath), cmp.Or(c.text(in, "sourceBranch", 160), w.SourceBranch)
	switch {
	case w.Kind == "":
		c.fail("a workspace's kind must be scratch, dir or worktree")
	case w.Kind == "dir" && !isAbsolute(w.Path):
		c.fail("a dir workspace needs an absolute path")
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
