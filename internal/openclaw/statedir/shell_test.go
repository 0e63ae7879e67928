//go:build unix

package statedir

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestAPastedCommandGetsItsInstallationAndItsWords(t *testing.T) {
	home := t.TempDir()
	dir := filepath.Join(home, "my $1 'remit doctor' state")
	const stub = "#!/bin/sh\nprintf '%s|' \"$OPENCLAW_STATE_DIR\" \"$DOCKER_HOST\" \"$@\"\n"
	for _, err := range []error{
		os.Mkdir(dir, 0o700), os.Mkdir(filepath.Join(home, ".openclaw"), 0o700),
		os.WriteFile(filepath.Join(home, "stub"), []byte(stub), 0o700),
		os.Symlink("stub", filepath.Join(home, "remit")), os.Symlink("stub", filepath.Join(home, "openclaw")),
		os.Symlink("stub", filepath.Join(home, "docker")), os.Symlink("stub", filepath.Join(home, "podman")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	named := Location{StateDir: dir, Environ: []string{"HOME=" + home, "DOCKER_HOST=unix:///none.sock"}}.Shell()
	usual := Location{Environ: []string{"HOME=" + home}}.Shell()
	for line, want := range map[string]string{
		named.Remit("doctor held", "it's; remit check", "--yes"): dir + "||doctor|held|it's; remit check|--yes|",
		named.OpenClaw("config set", "a.b", `["$x"]`):            dir + `||config|set|a.b|["$x"]|`,
		named.Engine("docker", "rm --force", "box"):              "|unix:///none.sock|rm|--force|box|",
		named.Engine("podman", "rm --force", "box"):              "||rm|--force|box|",
		usual.Remit("doctor --fix"):                              "||doctor|--fix|",
	} {
		pasted := exec.Command("/bin/sh", "-c", line)
		pasted.Env = []string{"PATH=" + home}
		if got, err := pasted.Output(); err != nil || string(got) != want {
			t.Errorf("%s gave %q and %v, want %q", line, got, err, want)
		}
	}
}
