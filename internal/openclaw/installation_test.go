package openclaw

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

func writeDB(t *testing.T, path, script string) {
	t.Helper()
	succeed(t, os.MkdirAll(filepath.Dir(path), 0o700))
	db, err := sqlite.Open(t.Context(), path, nil)
	succeed(t, err)
	_, err = db.ExecContext(t.Context(), "PRAGMA journal_mode = WAL;"+script)
	succeed(t, err)
	succeed(t, db.Close())
}

func TestLocate(t *testing.T) {
	files := tree{"home/.clawdbot/clawdbot.json": "{}", "home/.openclaw-p/x": ""}
	for _, c := range []struct{ dir, profile, env, want string }{
		{want: configFile},
		{env: "OPENCLAW_STATE_DIR=", want: "home/.clawdbot/clawdbot.json"},
		{env: "OPENCLAW_CONFIG_PATH=~/c", want: "home/c"},
		{dir: "home", env: "OPENCLAW_CONFIG_PATH=~/c", want: "home/openclaw.json"},
		{profile: "p", want: "home/.openclaw-p/openclaw.json"},
		{profile: "../p"},
		{dir: "gone"},
	} {
		root, loc := files.locate(t, c.env)
		loc.StateDir, loc.Profile = c.dir, c.profile
		s, err := statedir.Locate(loc)
		if (err != nil) != (c.want == "") || err == nil && s.ConfigPath != filepath.Join(root, c.want) {
			t.Errorf("%+v: got %s, %v", c, s.ConfigPath, err)
		}
	}
}

func TestRegistry(t *testing.T) {
	_, in := tree{}.open(t, older)
	writeDB(t, in.State.Path(statedir.SharedDB), `CREATE TABLE sandbox_registry_entries (registry_kind, container_name,
		session_key, config_hash, image, backend_id, created_at_ms, last_used_at_ms, entry_json);
		INSERT INTO sandbox_registry_entries VALUES
		('container', 'a', 'k', NULL, 'i', NULL, NULL, 7, '{"sessionKey":"x","configHash":"h"}'),
		('container', 'b', 'k', 'h', 'i', NULL, 1, 1, '{'), ('browser', 'c', 'k', 'h', 'i', NULL, 1, 1, '{}')`)
	got, err := in.Registry(t.Context())
	succeed(t, err)
	if a := got["a"]; len(got) != 1 || a.SessionKey != "k" || a.ConfigHash != "h" || a.LastUsedAt.UnixMilli() != 7 {
		t.Errorf("got %+v", got)
	}
}

func TestSession(t *testing.T) {
	for _, release := range []release.Release{release.Known(older), release.Newest()} {
		_, in := tree{configFile: `{session:{store:"$ROOT/state/s?#/{agentId}.json"}}`}.open(t, release.Version)
		writeDB(t, in.State.Path("s?#", "a.sqlite"), strings.ReplaceAll(`CREATE TABLE @ (session_key, entry_json);
			INSERT INTO @ VALUES ('agent:a:bad', '{'), ('agent:a:subagent:workboard-default-c-1',
			'{"execHost":"Node","providerOverride":"p","modelOverride":"m","inheritedToolDeny":["x"]}')`, "@",
			release.SessionTable))
		s, err := in.Session(t.Context(), "A", ident.WorkerSessionKey("A", "", "C -1"))
		if err != nil || s.ExecHost != "node" || s.Model != "p/m" || len(s.InheritedDeny) != 1 {
			t.Errorf("got %+v, %v", s, err)
		}
		s, err = in.Session(t.Context(), "a", ident.WorkerSessionKey("", "", "c-1"))
		if err != nil || (s.ExecHost == "") != (release.Version == older) {
			t.Errorf("unassigned in %s: got %+v, %v", release.Version, s, err)
		}
		if _, err := in.Session(t.Context(), "a", "agent:a:bad"); err == nil {
			t.Error("a damaged entry was accepted")
		}
	}
}

func TestSessionsInAJSONFile(t *testing.T) {
	const store = "state/agents/a/sessions/sessions.json"
	root, in := tree{store: `{"agent:a:one": {"execHost": "node"}}`}.open(t, "2026.7.1")
	for key, want := range map[string]string{"agent:a:one": "node", "agent:a:two": ""} {
		if s, err := in.Session(t.Context(), "a", key); err != nil || s.ExecHost != want {
			t.Errorf("%s: got %+v, %v", key, s, err)
		}
	}
	if _, err := in.Session(t.Context(), "b", "agent:b:one"); err != nil {
		t.Errorf("with no file: %v", err)
	}
	succeed(t, os.WriteFile(filepath.Join(root, store), []byte("{"), 0o600))
	succeed(t, in.Close())
	if _, err := in.Session(t.Context(), "a", "agent:a:one"); err == nil {
		t.Error("a damaged file was accepted")
	}
}
