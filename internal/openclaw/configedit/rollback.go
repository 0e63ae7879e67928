package configedit

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/openclaw/json5edit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

// OpenClaw compares the config with the last one that it found good. If that had at least watchedBytes and this has
// under half as many, or this has lost its meta block or gateway.mode, it puts FILE.bak back.
const watchedBytes = 512

// fingerprint is what OpenClaw compares.
type fingerprint struct {
	Bytes       int    `json:"bytes"`
	HasMeta     bool   `json:"hasMeta"`
	GatewayMode string `json:"gatewayMode"`
}

func fingerprintOf(text string) fingerprint {
	found := fingerprint{Bytes: len(text)}
	root, err := json5edit.Parse(text)
	if err != nil {
		return found
	}
	if meta := root.Get("meta"); meta != nil {
		found.HasMeta = meta.IsObject()
	}
	if gateway := root.Get("gateway"); gateway != nil && gateway.Get("mode") != nil {
		found.GatewayMode = strings.TrimSpace(gateway.Get("mode").Text())
	}
	return found
}

// lastGood reads OpenClaw's record. A Gateway in a container knows the file under another path.
func lastGood(ctx context.Context, state statedir.State) (good fingerprint) {
	db, err := sqlite.OpenToRead(ctx, state.Path(statedir.SharedDB))
	if err != nil {
		return good
	}
	defer db.Close()
	var text []byte
	err = db.QueryRowContext(ctx, `SELECT last_known_good_json FROM config_health_entries
		WHERE substr(config_path, -length(?2)) = ?2 ORDER BY config_path = ?1 DESC, updated_at_ms DESC`,
		state.ConfigPath, filepath.Base(state.ConfigPath)).Scan(&text)
	if err != nil || json.Unmarshal(text, &good) != nil {
		return fingerprint{} // OpenClaw then has no record either
	}
	return good
}

// leastSize is the size below which OpenClaw would roll the main file back. The error says why it would at any size.
func (d *Draft) leastSize(ctx context.Context) (int, error) {
	if len(d.files) == 0 {
		return 0, nil
	}
	main := d.files[0]
	if main.text == main.old || hasInclude(main.root) { // OpenClaw leaves a config with includes alone
		return 0, nil
	}
	backupPath := main.path + ".bak"
	text, _ := os.ReadFile(backupPath) // one that cannot be read is not put back
	backup, now := fingerprintOf(string(text)), fingerprintOf(main.text)
	good := cmp.Or(lastGood(ctx, d.state), backup)
	if backup.GatewayMode != "" && (good.HasMeta && !now.HasMeta || good.GatewayMode != "" && now.GatewayMode == "") {
		return 0, fmt.Errorf("OpenClaw would put %s back after any edit, because the config has lost its meta block "+
			"or its gateway.mode; restore that, or move that backup away", backupPath)
	}
	// A running Gateway may be about to record the present file.
	if size := max(good.Bytes, len(main.old)); good.Bytes > 0 && size >= watchedBytes {
		return size / 2, nil
	}
	return 0, nil
}

func hasInclude(v *json5edit.Value) bool {
	return v.Get(includeKey) != nil || slices.ContainsFunc(v.Items, hasInclude)
}

// forestallRollback pads a main file that would be too small. That needs no change to OpenClaw's record or backup.
func (d *Draft) forestallRollback(ctx context.Context) (notes []string, err error) {
	least, err := d.leastSize(ctx)
	main := d.files[0]
	missing := least - len(main.text)
	if err != nil || missing <= 0 || d.RemoveIfEmpty && main.text == emptyConfig {
		return nil, err
	}
	note := fmt.Sprintf("%s now ends in a line of spaces, because OpenClaw rolls back a config that shrinks by half",
		main.path)
	return []string{note}, main.update(main.text + strings.Repeat(" ", missing) + "\n")
}
