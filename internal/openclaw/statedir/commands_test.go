//go:build unix

package statedir

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyCommandsNameTheInstallation(t *testing.T) {
	home := t.TempDir()
	dir := filepath.Join(home, "my $1 state")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	state, err := Locate(Location{StateDir: dir, Environ: []string{"HOME=" + home, "DOCKER_HOST=unix:///none.sock"}})
	if err != nil {
		t.Fatal(err)
	}
	named := "OPENCLAW_STATE_DIR='" + state.Dir + "' "
	for text, want := range map[string]string{
		"remit doctor --fix":                        named + "remit doctor --fix",
		"Run `remit check`, then\nopenclaw gateway": "Run `" + named + "remit check`, then\n" + named + "openclaw gateway",
		"or docker rm -f x":                         "or DOCKER_HOST=unix:///none.sock docker rm -f x",
		"/opt/remit doctor and my-docker rm":        "/opt/remit doctor and my-docker rm",
		"remit checks each card":                    "remit checks each card",
	} {
		if got := state.Pasteable(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
