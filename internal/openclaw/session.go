package openclaw

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// Session holds what a stored session overrides. The zero value overrides nothing.
type Session struct {
	ExecHost       string // trimmed and lower case; it may be a value that OpenClaw does not know
	ExecNode       string
	SandboxMode    string
	Sandbox        string
	Model          string // provider/model
	InheritedAllow []string
	InheritedDeny  []string
}

// sessionFile looks up sessions in one database.
type sessionFile struct {
	path   string
	lookup *sql.Stmt // closed with its database
}

// Session returns the overrides stored for one of an agent's sessions.
func (in *Installation) Session(ctx context.Context, agentID, sessionKey string) (Session, error) {
	agentID, key := NormalizeAgentID(agentID), fold(sessionKey)
	unassigned := !strings.HasPrefix(key, "agent:")
	if in.Release.qualifiesSessions {
		key = StoredSessionKey(agentID, key)
	}
	files, err := in.sessionFiles(ctx, agentID)
	if err != nil {
		return Session{}, err
	}
	for _, file := range files {
		var entry []byte
		err := file.lookup.QueryRowContext(ctx, key).Scan(&entry)
		if errors.Is(err, sql.ErrNoRows) {
			continue
		} else if err != nil {
			return Session{}, readError(file.path, err)
		}
		session, ok := in.decodeSession(agentID, entry)
		if !ok {
			return Session{}, fmt.Errorf("read %s: entry_json of session %q is damaged", file.path, key)
		}
		if unassigned {
			// OpenClaw finds the inherited lists only through the agent that a key names.
			session.InheritedAllow, session.InheritedDeny = nil, nil
		}
		return session, nil
	}
	return Session{}, nil
}

func (in *Installation) decodeSession(agentID string, entry []byte) (Session, bool) {
	var stored *struct {
		ExecHost, ExecNode, SandboxMode, Sandbox string
		ProviderOverride, ModelOverride          string
		InheritedToolAllow, InheritedToolDeny    []string
	}
	if json.Unmarshal(entry, &stored) != nil || stored == nil {
		return Session{}, false
	}
	session := Session{
		ExecHost: fold(stored.ExecHost), ExecNode: strings.TrimSpace(stored.ExecNode),
		SandboxMode: stored.SandboxMode, Sandbox: stored.Sandbox,
		InheritedAllow: stored.InheritedToolAllow, InheritedDeny: stored.InheritedToolDeny,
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

func (in *Installation) sessionFiles(ctx context.Context, agentID string) ([]sessionFile, error) {
	files, opened := in.sessions[agentID]
	if opened {
		return files, nil
	}
	for _, path := range in.sessionPaths(agentID) {
		db, err := in.withTable(ctx, path, in.Release.sessionTable)
		if err != nil {
			return nil, err
		} else if db == nil {
			continue
		}
		lookup, err := db.PrepareContext(ctx, "SELECT entry_json FROM "+in.Release.sessionTable+" WHERE session_key = ?")
		if err != nil {
			return nil, readError(path, err)
		}
		files = append(files, sessionFile{path, lookup})
	}
	if in.sessions == nil {
		in.sessions = map[string][]sessionFile{}
	}
	in.sessions[agentID] = files
	return files, nil
}

// sessionPaths lists where an agent's sessions may be. session.store names the JSON file of older
// releases, from which the database's name follows.
func (in *Installation) sessionPaths(agentID string) []string {
	const standard = "openclaw-agent"
	store := in.State.Path("agents", agentID, "sessions", "sessions.json")
	if in.Config != nil {
		if custom := in.Config.doc.get("session", "store").text(); custom != "" {
			store = in.State.Resolve(strings.ReplaceAll(custom, "{agentId}", agentID))
		}
	}
	dir, name := filepath.Dir(store), filepath.Base(store)
	agentDir := filepath.Dir(dir)
	switch {
	case filepath.Ext(name) == ".sqlite":
		return []string{store}
	case name != "sessions.json":
		name = strings.TrimSuffix(name, filepath.Ext(name))
	case filepath.Base(dir) == "sessions" && filepath.Base(filepath.Dir(agentDir)) == "agents":
		return []string{filepath.Join(agentDir, "agent", standard+".sqlite")}
	default:
		name = standard
	}
	// One agent owns the plain name and the others add their id. Keys name the agent, so both are tried.
	return []string{filepath.Join(dir, name+"."+agentID+".sqlite"), filepath.Join(dir, name+".sqlite")}
}
