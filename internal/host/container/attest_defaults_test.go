package container

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
)

func TestDefaultsComeOnlyFromWhatDockersOwnFilesSay(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"config.json": `{"proxies": {"default": {"noProxy": "x", "httpProxy": "http://proxy.invalid"}}}`,
		"daemon.json": `{"default-shm-size": "1g", "default-ulimits": {"memlock": {"Name": "memlock", ` +
			`"Soft": -1, "Hard": -1}}}`,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	state := statedir.State{UserHome: folder, Env: map[string]string{"DOCKER_CONFIG": folder}}
	a := attestation{expected: Expected{plan: &Plan{spec: Spec{State: state}}}}
	if !a.isClientProxy("NO_PROXY", "x") || !a.isClientProxy("http_proxy", "http://proxy.invalid") {
		t.Error("a proxy of the CLI's config is drift")
	}
	if a.isClientProxy("HTTPS_PROXY", "http://proxy.invalid") || a.isClientProxy("HTTP_PROXY", "http://other.invalid") {
		t.Error("another proxy passes")
	}
	if defaults := a.daemonDefaults(); defaults.shmBytes() != 1<<30 || defaults.Ulimits["memlock"] == nil {
		t.Errorf("got %+v", defaults)
	}
}
