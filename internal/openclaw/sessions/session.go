package sessions

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// Session returns the overrides stored for one of an agent's sessions.
func (s *Store) Session(ctx context.Context, agentID, sessionKey string) (config.Session, error) {
	agentID, key := ident.NormalizeAgentID(agentID), ident.Fold(sessionKey)
	unassigned := !strings.HasPrefix(key, "agent:")
	if s.Release.QualifiesSessions {
		key = ident.StoredSessionKey(agentID, key)
	}
	entry, path, err := s.storedSession(ctx, agentID, key)
	if entry == nil {
		return config.Session{}, err
	}
	session, ok := s.decodeSession(agentID, entry)
	if !ok {
		return config.Session{}, damagedSession(path, key)
	}
	if unassigned {
		// OpenClaw finds the inherited lists only through the agent that a key names.
		session.InheritedAllow, session.InheritedDeny = nil, nil
	}
	return session, nil
}

// overrideKeys are those by which a stored session can leave its agent's settings behind.
var overrideKeys = []string{
	"execHost", "execNode", "sandboxMode", "permissionMode", "sessionRoot", "modelOverride", "agentRuntimeOverride",
	"agentHarnessId", "acp",
}

// Overrides gives, by key, those of an agent's stored sessions that override something. One that is
// damaged is the error, and hides no other.
func (s *Store) Overrides(ctx context.Context, agentID string) (map[string]config.Session, error) {
	files, err := s.sessionFiles(ctx, agentID)
	sessions := map[string]config.Session{}
	for _, file := range files {
		entries, failed := file.holding(ctx, s.Release.SessionTable, overrideKeys)
		err = cmp.Or(err, statedir.ReadError(file.path, failed))
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if session, ok := s.decodeSession(agentID, entries[key]); !ok {
				err = cmp.Or(err, damagedSession(file.path, key))
			} else if cmp.Or(ident.SessionAgent(key), agentID) == agentID {
				sessions[key] = session
			}
		}
	}
	return sessions, err
}

func (s *Store) decodeSession(agentID string, entry []byte) (config.Session, bool) {
	var stored *struct {
		ExecHost, ExecNode, SandboxMode, Sandbox   string
		PermissionMode, SessionRoot                string
		SpawnedBy, SpawnedCwd, SpawnedWorkspaceDir string
		ProviderOverride, ModelOverride            string
		InheritedToolAllow, InheritedToolDeny      []string

		ModelOverrideSource, AuthProfileOverride, AgentRuntimeOverride, AgentHarnessID string
		ModelSelectionLocked                                                           bool
		ACP                                                                            *struct{}
		Worktree                                                                       struct{ RepoRoot string }
	}
	if json.Unmarshal(entry, &stored, lenient.JSON) != nil || stored == nil {
		return config.Session{}, false
	}
	session := config.Session{
		ExecHost: ident.Fold(stored.ExecHost), ExecNode: strings.TrimSpace(stored.ExecNode),
		SandboxMode: stored.SandboxMode, Sandbox: stored.Sandbox, Permission: stored.PermissionMode, Root: stored.SessionRoot,
		InheritedAllow: stored.InheritedToolAllow, InheritedDeny: stored.InheritedToolDeny,
		Runtime: stored.AgentRuntimeOverride, AuthProfile: strings.TrimSpace(stored.AuthProfileOverride),
		ModelPinned: stored.ModelSelectionLocked ||
			stored.ModelOverrideSource == "user" && !ident.Blank(stored.ModelOverride),
	}
	session.Parent, session.Cwd = ident.Fold(stored.SpawnedBy), s.folder(stored.SpawnedCwd)
	session.Workspace, session.Repository = session.Cwd, s.folder(stored.Worktree.RepoRoot)
	if session.Parent != "" {
		session.Workspace = s.folder(stored.SpawnedWorkspaceDir)
	}
	if stored.ACP != nil {
		session.Runtime = ident.ACPRuntime
	} else if stored.ModelSelectionLocked && ident.RuntimeID(stored.AgentHarnessID) != "" {
		session.Runtime = stored.AgentHarnessID
	}
	provider, model := ident.Fold(stored.ProviderOverride), strings.TrimSpace(stored.ModelOverride)
	switch {
	case model == "":
	case provider != "" && ident.ProviderOf(model) != provider:
		session.Model = provider + "/" + model
	case provider == "" && s.Config != nil:
		session.Model = ident.QualifyModel(model, ident.ProviderOf(s.Config.Agent(agentID).Model))
	default:
		session.Model = ident.QualifyModel(model, cmp.Or(provider, ident.ProviderOf(s.Release.DefaultModel)))
	}
	return session, true
}

func (s *Store) folder(stored string) string {
	if ident.Blank(stored) {
		return ""
	}
	return s.State.Resolve(stored)
}
