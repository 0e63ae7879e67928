package openclaw

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// Session holds what a stored session overrides. The zero value overrides nothing.
type Session struct {
	ExecHost       string // trimmed and lower case; it may be a value that OpenClaw does not know
	ExecNode       string
	SandboxMode    string
	Sandbox        string
	Permission     string // its permission mode
	Root           string // the folder in which it works, if it has its own
	Model          string // provider/model
	InheritedAllow []string
	InheritedDeny  []string

	runtime     string // the runtime that the session is pinned to
	authProfile string
	modelPinned bool // a person chose the model, so that no fallback is tried
}

// Session returns the overrides stored for one of an agent's sessions.
func (in *Installation) Session(ctx context.Context, agentID, sessionKey string) (Session, error) {
	agentID, key := NormalizeAgentID(agentID), fold(sessionKey)
	unassigned := !strings.HasPrefix(key, "agent:")
	if in.Release.QualifiesSessions {
		key = StoredSessionKey(agentID, key)
	}
	entry, path, err := in.storedSession(ctx, agentID, key)
	if entry == nil {
		return Session{}, err
	}
	session, ok := in.decodeSession(agentID, entry)
	if !ok {
		return Session{}, damagedSession(path, key)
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
func (in *Installation) Overrides(ctx context.Context, agentID string) (map[string]Session, error) {
	files, err := in.sessionFiles(ctx, agentID)
	sessions := map[string]Session{}
	for _, file := range files {
		entries, failed := file.holding(ctx, in.Release.SessionTable, overrideKeys)
		err = cmp.Or(err, readError(file.path, failed))
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if session, ok := in.decodeSession(agentID, entries[key]); !ok {
				err = cmp.Or(err, damagedSession(file.path, key))
			} else if cmp.Or(SessionAgent(key), agentID) == agentID {
				sessions[key] = session
			}
		}
	}
	return sessions, err
}

func (in *Installation) decodeSession(agentID string, entry []byte) (Session, bool) {
	var stored *struct {
		ExecHost, ExecNode, SandboxMode, Sandbox string
		PermissionMode, SessionRoot              string
		ProviderOverride, ModelOverride          string
		InheritedToolAllow, InheritedToolDeny    []string

		ModelOverrideSource, AuthProfileOverride, AgentRuntimeOverride, AgentHarnessID string
		ModelSelectionLocked                                                           bool
		ACP                                                                            *struct{}
	}
	if json.Unmarshal(entry, &stored, LenientJSON) != nil || stored == nil {
		return Session{}, false
	}
	session := Session{
		ExecHost: fold(stored.ExecHost), ExecNode: strings.TrimSpace(stored.ExecNode),
		SandboxMode: stored.SandboxMode, Sandbox: stored.Sandbox, Permission: stored.PermissionMode, Root: stored.SessionRoot,
		InheritedAllow: stored.InheritedToolAllow, InheritedDeny: stored.InheritedToolDeny,
		runtime: stored.AgentRuntimeOverride, authProfile: strings.TrimSpace(stored.AuthProfileOverride),
		modelPinned: stored.ModelSelectionLocked || stored.ModelOverrideSource == "user" && !blank(stored.ModelOverride),
	}
	if stored.ACP != nil {
		session.runtime = acpRuntime
	} else if stored.ModelSelectionLocked && runtimeID(stored.AgentHarnessID) != "" {
		session.runtime = stored.AgentHarnessID
	}
	provider, model := fold(stored.ProviderOverride), strings.TrimSpace(stored.ModelOverride)
	switch {
	case model == "":
	case provider != "" && providerOf(model) != provider:
		session.Model = provider + "/" + model
	case provider == "" && in.Config != nil:
		session.Model = qualify(model, providerOf(in.Config.Agent(agentID).Model))
	default:
		session.Model = qualify(model, cmp.Or(provider, providerOf(in.Release.DefaultModel)))
	}
	return session, true
}
