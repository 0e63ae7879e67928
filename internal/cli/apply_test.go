//go:build unix

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv"
)

// apply wants check --apply to be refused for a reason or, given none, to change the config.
func (f installFixture) apply(t *testing.T, refusal string) {
	t.Helper()
	cmd := exec.Command(f.binary, "--state-dir", f.state, "check", "--all-agents", "--apply", "--yes")
	cmd.Env = []string{"HOME=" + f.root, "PATH=" + os.Getenv("PATH"), "DOCKER_HOST=" + testenv.Engine(t)}
	got := testenv.Run(t, cmd)
	changed := strings.Contains(got.Stdout, "The config is changed")
	if changed != (refusal == "") || !strings.Contains(got.Stderr, refusal) {
		t.Errorf("want the refusal %q: %+v", refusal, got)
	}
}

func TestApplyWaitsForAContainerWhoseMountsWouldChange(t *testing.T) {
	id := testenv.Docker(t, "run", "--detach", "--network=none", "openclaw-sandbox:bookworm-slim", "sleep", "600")
	t.Cleanup(func() { testenv.Docker(t, "rm", "--force", id) })
	name := strings.TrimPrefix(testenv.Docker(t, "inspect", "--format", "{{.Name}}", id), "/")
	f := newInstallFixture(t,
		`{agents: {entries: {a: {workspace: "/srv/a", sandbox: {mode: "all", scope: "session"}}}}}`)
	path := filepath.Join(f.state, statedir.SharedDB)
	f.must(t, sqlite.CreateEmpty(path))
	db, err := sqlite.Open(t.Context(), path, nil)
	f.must(t, err)
	defer db.Close()
	_, err = db.Exec(fmt.Sprintf(`CREATE TABLE sandbox_registry_entries (registry_kind, container_name, session_key,
			config_hash, image, backend_id, created_at_ms, last_used_at_ms, entry_json);
		INSERT INTO sandbox_registry_entries
		VALUES ('container', '%s', 'agent:a:main', 'h', 'i', 'docker', 1, %d, '{}')`,
		name, time.Now().UnixMilli()))
	f.must(t, err)
	f.apply(t, name+" is in use")
	_, err = db.Exec("UPDATE sandbox_registry_entries SET last_used_at_ms = 1000")
	f.must(t, err)
	f.apply(t, "")
}

func TestRootAppliesNoSandboxThatTheStatesOwnerCannotStart(t *testing.T) {
	testenv.Need(t, os.Geteuid() == 0, "root")
	f := newInstallFixture(t, `{agents: {entries: {a: {workspace: "/srv/a"}}}}`)
	f.must(t, os.Chown(f.state, 1234, 5678))
	f.apply(t, "fails for the owner of the state directory")
	f.must(t, os.Chown(f.state, 0, 0))
	f.apply(t, "")
}
