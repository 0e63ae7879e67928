//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

// A starting Gateway rolls back a config that OpenClaw does not find good. Its other commands only record that.
func TestOpenClawFindsTheConfigGoodAfterAnUninstall(t *testing.T) {
	t.Parallel()
	in := newInstallation(t, `{gateway: {mode: "local"}}`)
	in.remit(0, "plugin", "install", "--path-map", "/"+strings.Repeat("long/", 100)+"a=/mnt/a")
	in.openclaw("config", "set", "logging.level", "warn") // its backup now has the plugin
	in.remit(0, "plugin", "uninstall")
	in.openclaw("agents", "list")

	config, err := os.ReadFile(filepath.Join(in.state, "openclaw.json"))
	check(t, err)
	db, err := sqlite.OpenToRead(t.Context(), filepath.Join(in.state, statedir.SharedDB))
	check(t, err)
	defer db.Close()
	var goodBytes int
	row := db.QueryRowContext(t.Context(), "SELECT last_known_good_json ->> 'bytes' FROM config_health_entries")
	check(t, row.Scan(&goodBytes))
	if goodBytes != len(config) || strings.Contains(string(config), "allowConversationAccess") {
		t.Errorf("the last good config has %d bytes, and the present one is %q", goodBytes, config)
	}
}
