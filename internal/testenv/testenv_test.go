package testenv_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

// ending records how a helper would have ended its test.
type ending struct {
	testing.TB
	how string
}

func (e *ending) Skipf(string, ...any)  { e.how = "skip" }
func (e *ending) Fatalf(string, ...any) { e.how = "fail" }

func TestEngineIgnoresDockerHostAndCannotSkipInCI(t *testing.T) {
	t.Setenv("REMIT_TEST_DOCKER_HOST", "")
	t.Setenv("DOCKER_HOST", "unix://"+filepath.Join(t.TempDir(), "no-engine.sock"))
	for ci, want := range map[string]string{"": "skip", "true": "fail"} {
		t.Setenv("CI", ci)
		got := &ending{TB: t}
		if host := testenv.Engine(got); host != "" || got.how != want {
			t.Errorf("CI=%q: host %q and ending %q, want no host and %q", ci, host, got.how, want)
		}
	}
}

func TestGitIgnoresTheUsersSettings(t *testing.T) {
	home, dir := testenv.Root(t), testenv.Root(t)
	if err := os.WriteFile(filepath.Join(home, ".gitconfig"), []byte("not a config"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	t.Setenv("GIT_DIR", filepath.Join(home, "elsewhere"))
	testenv.Git(t, dir, "init")
	testenv.Git(t, dir, "commit", "--allow-empty", "-m", "First")
	if got := testenv.Git(t, dir, "rev-parse", "--git-dir"); got != ".git" {
		t.Errorf("git dir = %s, want .git", got)
	}
}

func TestAsUserIsBoundByPermissions(t *testing.T) {
	dir := testenv.Root(t)
	for mode, readable := range map[os.FileMode]bool{0o600: true, 0o200: false} {
		file := filepath.Join(dir, "file"+mode.String())
		if err := os.WriteFile(file, []byte("text"), mode); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command(testenv.Program(t, "cat"), file)
		if got := testenv.Run(t, testenv.AsUser(t, cmd, dir)); (got.Stdout == "text") != readable {
			t.Errorf("mode %s: %+v, want readable = %t", mode, got, readable)
		}
	}
}

func TestEngineHasTheSandboxImage(t *testing.T) {
	got := testenv.Docker(t, "run", "--rm", "--pull=never", "--network=none", "openclaw-sandbox:bookworm-slim",
		"echo", "up")
	if got != "up" {
		t.Errorf("the container printed %q, want up", got)
	}
}
