package facts

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
)

func TestMediaRootsFollowTheReleaseAndTheConfigsFolder(t *testing.T) {
	root := testenv.Root(t)
	state, apart := filepath.Join(root, ".openclaw"), filepath.Join(root, "apart")
	if err := os.Mkdir(state, 0o700); err != nil {
		t.Fatal(err)
	}
	configApart := "OPENCLAW_CONFIG_PATH=" + filepath.Join(apart, "openclaw.json")
	for _, c := range []struct {
		version, folder string
		environ         []string
		want            bool
	}{
		{"2026.9.6", filepath.Join(state, "sandboxes"), nil, true},
		{"2026.9.6", state, nil, false},
		{"2026.9.6", filepath.Join(state, "delivery-queue-media"), nil, true},
		{"2026.7.1", filepath.Join(state, "delivery-queue-media"), nil, false},
		{"2026.9.6", filepath.Join(apart, "media"), []string{configApart}, true},
		{"2026.9.6", filepath.Join(apart, "media"), []string{configApart, "OPENCLAW_STATE_DIR=" + state}, false},
	} {
		environ := append([]string{"HOME=" + root, "USERPROFILE=" + root}, c.environ...)
		inst, err := openclaw.Open(t.Context(), statedir.Location{Environ: environ, WorkDir: root}, c.version)
		if err != nil {
			t.Fatal(err)
		}
		if roots := MediaRoots(inst); slices.Contains(roots, c.folder) != c.want {
			t.Errorf("%+v: the roots are %v", c, roots)
		}
		inst.Close()
	}
}
