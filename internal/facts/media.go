package facts

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/remit/remit/internal/openclaw"
)

// MediaRoots lists the folders, besides its workspace, from which a session outside a sandbox can load media.
func MediaRoots(inst *openclaw.Installation) []string {
	state := inst.State
	temporary := "/tmp/openclaw"
	if runtime.GOOS == "windows" {
		temporary = filepath.Join(os.TempDir(), "openclaw")
	}
	roots := []string{temporary}
	for _, folder := range inst.Release.Tools.MediaFolders {
		roots = append(roots, state.Path(folder))
	}
	if state.Env["OPENCLAW_STATE_DIR"] == "" && state.Env["OPENCLAW_CONFIG_PATH"] != "" {
		roots = append(roots, filepath.Join(filepath.Dir(state.ConfigPath), "media"))
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}
