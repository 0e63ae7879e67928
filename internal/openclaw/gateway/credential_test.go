package gateway

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

func TestCredentialFromTheSecretStore(t *testing.T) {
	dir := t.TempDir()
	state := statedir.State{Dir: dir, ConfigPath: filepath.Join(dir, "openclaw.json"), WorkDir: dir, Home: dir}
	if err := os.Mkdir(state.Path("state"), 0o700); err != nil {
		t.Fatal(err)
	}
	db, err := sqlite.Open(t.Context(), state.Path(statedir.SharedDB), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.ExecContext(t.Context(),
		`CREATE TABLE secret_store_entries (scope_kind, scope_id, name, value, deleted_at_ms);
		INSERT INTO secret_store_entries VALUES ('team', '', 'KEPT', 'k', NULL), ('team', '', 'DELETED', 'd', 1),
			('identity', 'u', 'OWN', 'o', NULL)`); err != nil {
		t.Fatal(err)
	}
	for id, want := range map[string]string{"KEPT": "k", "DELETED": "", "OWN": ""} {
		text := `{gateway: {auth: {token: {source: "store", provider: "default", id: "` + id + `"}}}}`
		if err := os.WriteFile(state.ConfigPath, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		loaded, err := config.Load(state, release.Newest())
		if err != nil {
			t.Fatal(err)
		}
		if _, secret, err := (settings{loaded, state}).credential(); secret != want || (err == nil) != (want != "") {
			t.Errorf("%s: %q, error %v", id, secret, err)
		}
	}
}
