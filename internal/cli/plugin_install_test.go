package cli

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/testenv"
)

func TestPluginInstall(t *testing.T) { runScripts(t, "plugin_install", nil) }

// installFixture is a state directory with a config, and a copy of remit that every user can run.
type installFixture struct{ root, state, config, binary string }

func newInstallFixture(t *testing.T, config string) installFixture {
	root := testenv.Root(t)
	f := installFixture{
		root, filepath.Join(root, "state"), filepath.Join(root, "state", "openclaw.json"), filepath.Join(root, "remit.exe"),
	}
	binary, err := os.ReadFile(testenv.Binary(t))
	f.must(t, err, os.WriteFile(f.binary, binary, 0o755), os.Mkdir(f.state, 0o700),
		os.WriteFile(f.config, []byte(config), 0o640))
	return f
}

func (installFixture) must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func (f installFixture) plugin(t *testing.T, exit int, args ...string) testenv.Result {
	t.Helper()
	cmd := exec.Command(f.binary, append([]string{"--state-dir", f.state, "plugin"}, args...)...)
	cmd.Env = []string{"HOME=" + f.root, "DOCKER_HOST=unix://" + f.root + "/no-engine.sock"}
	result := testenv.Run(t, cmd)
	if result.Exit != exit {
		t.Fatalf("plugin %v: %+v", args, result)
	}
	return result
}

func TestUninstallGivesEveryByteBack(t *testing.T) {
	f := newInstallFixture(t, "{}")
	for _, config := range []string{
		"{}",
		"\uFEFF{\r\n\tplugins: {\r\n\t\tallow: ['workboard'] // one\r\n\t}\r\n}",
		`{"plugins":{"allow":[],"load":{"paths":[]},"entries":{}}}`,
		"{plugins: {allow: ['remit', 'workboard',], load: {/* none */}},}\n",
		"{plugins: {allow: ['a']}, plugins: {allow: ['b']}} // caf\xe9",
	} {
		f.must(t, os.WriteFile(f.config, []byte(config), 0o600))
		f.plugin(t, 0, "install", "--mode", "observe")
		f.plugin(t, 0, "install", "--mode", "enforce")
		installed, err := os.ReadFile(f.config)
		f.plugin(t, 0, "uninstall")
		back, errBack := os.ReadFile(f.config)
		f.must(t, err, errBack)
		if !strings.Contains(string(installed), `"enforce"`) || string(back) != config {
			t.Errorf("%q became %q and came back as %q", config, installed, back)
		}
	}
}

func TestRootInstallsForTheStatesOwner(t *testing.T) {
	testenv.Need(t, runtime.GOOS != "windows" && os.Geteuid() == 0, "root")
	f := newInstallFixture(t, "{}")
	f.must(t, os.Chown(f.state, 1234, 5678), os.Chown(f.config, 1234, 5678), os.Chmod(f.config, 0o640),
		os.Chmod(f.binary, 0o700))
	if result := f.plugin(t, 2, "install"); !strings.Contains(result.Stderr, "cannot run it") {
		t.Errorf("with a binary for root alone: %+v", result)
	}
	f.must(t, os.Chmod(f.binary, 0o755), os.Mkdir(filepath.Join(f.state, "remit"), 0o700))
	f.plugin(t, 0, "install")
	f.must(t, filepath.WalkDir(f.state, func(path string, entry fs.DirEntry, err error) error {
		f.must(t, err)
		info, err := entry.Info()
		f.must(t, err)
		want := fs.FileMode(0o600)
		if entry.IsDir() {
			want = 0o700
		} else if path == f.config {
			want = 0o640
		}
		if uid, gid, _ := fileowner.IDs(info); uid != 1234 || gid != 5678 || info.Mode().Perm() != want {
			t.Errorf("%s is %d:%d %v", path, uid, gid, info.Mode())
		}
		return nil
	}))
}

func TestInstallRefusesAnotherPlatformsBinary(t *testing.T) {
	f := newInstallFixture(t, "{}")
	binary, err := os.ReadFile(f.binary)
	// Changing the recorded target saves a cross-compile of minutes.
	other := strings.ReplaceAll(string(binary), "GOARCH="+runtime.GOARCH, "GOARCH="+strings.ToUpper(runtime.GOARCH))
	path := filepath.Join(f.root, "other")
	f.must(t, err, os.WriteFile(path, []byte(other), 0o755))
	if result := f.plugin(t, 2, "install", "--binary", path); !strings.Contains(result.Stderr, "it is built for") {
		t.Errorf("%+v", result)
	}
}
