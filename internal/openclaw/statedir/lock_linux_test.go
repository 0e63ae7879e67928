package statedir_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
)

func TestGuardRefusesOnlyALiveLockOwner(t *testing.T) {
	stat, err := os.ReadFile("/proc/self/stat")
	if err != nil {
		t.Fatal(err)
	}
	started := strings.Fields(string(stat))[21]
	hash := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:8] }
	places := map[string]func(s statedir.State) string{
		"2026.5.28":       func(s statedir.State) string { return "../openclaw-7/gateway." + hash(s.ConfigPath) + ".lock" },
		"2026.7.2-beta.2": func(s statedir.State) string { return "../openclaw-7/gateway.state." + hash(s.Dir) + ".lock" },
		"2026.9.6":        func(statedir.State) string { return "tmp/openclaw-7/gateway.state.lock" },
	}
	for release, place := range places {
		for content, live := range map[string]bool{
			fmt.Sprintf(`{"pid":%d,"startTime":%s}`, os.Getpid(), started):  true,
			fmt.Sprintf(`{"pid":%d,"startTime":1%s}`, os.Getpid(), started): false,
			`{"pid":2147483647}`: false,
			`{"pid":`:            false,
		} {
			temp, err := filepath.EvalSymlinks(t.TempDir())
			state := statedir.State{
				Dir: temp + "/state", ConfigPath: temp + "/state/openclaw.json", Env: map[string]string{"TMPDIR": temp},
			}
			path := state.Path(place(state))
			if err := errors.Join(err, os.Mkdir(state.Dir, 0o700), os.MkdirAll(filepath.Dir(path), 0o700),
				os.WriteFile(path, []byte(content), 0o600)); err != nil {
				t.Fatal(err)
			}
			guard, err := state.HoldGuard(t.Context())
			if err == nil {
				guard.Release()
			}
			if errors.Is(err, statedir.ErrInUse) != live || (err != nil) != live {
				t.Errorf("%s, %s: %v", release, content, err)
			}
		}
	}
}
