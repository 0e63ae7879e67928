package api

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
)

// RPC, MCP, the page and the board's commands all run their operations through the session.
func TestOnlyWritesRefuseAFolderThatIsNoStateDirectory(t *testing.T) {
	for _, foreign := range []bool{true, false} {
		dir, home := t.TempDir(), t.TempDir()
		if foreign {
			if err := os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		session, err := Open(statedir.Location{StateDir: dir, Environ: []string{
			"HOME=" + home, "TMPDIR=" + home, "DOCKER_HOST=unix://" + filepath.Join(home, "no-engine.sock"),
			"OPENCLAW_GATEWAY_PORT=" + strconv.Itoa(testenv.FreePort(t)),
		}}, asAdmin, func(string) {})
		if err != nil {
			t.Fatal(err)
		}
		session.Offline = true
		for _, op := range All() {
			if op.Scope == Read && !foreign {
				continue
			}
			_, err := session.Run(t.Context(), op, nil)
			refused := errors.Is(err, statedir.ErrForeign)
			if op.Scope != Read && refused != foreign {
				t.Errorf("%s, in a folder that is foreign (%t): %v", op.Name, foreign, err)
			}
		}
		if entries, _ := os.ReadDir(dir); foreign && len(entries) != 1 {
			t.Errorf("the folder now holds %v", entries)
		}
	}
}
