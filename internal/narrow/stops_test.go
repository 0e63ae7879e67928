//go:build unix

package narrow

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
)

func TestAnEngineNeedsItsProgram(t *testing.T) {
	home := t.TempDir()
	where := statedir.Location{StateDir: t.TempDir(), Environ: []string{"HOME=" + home, "PATH=" + home}}
	inst, err := openclaw.Open(t.Context(), where, "")
	if err != nil {
		t.Fatal(err)
	}
	defer inst.Close()
	const program = "no-system-has-this-engine"
	if why := (side{inst: inst}).programObstacle(t.Context(), program); !strings.Contains(why, "is not on PATH") {
		t.Errorf("without the program: %q", why)
	}
	if err := os.Symlink("/bin/sh", filepath.Join(home, program)); err != nil {
		t.Fatal(err)
	}
	if why := (side{inst: inst}).programObstacle(t.Context(), program); why != "" {
		t.Errorf("with the program: %q", why)
	}
}
