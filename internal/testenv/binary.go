package testenv

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Binary returns the path of the built remit: REMIT_TEST_BINARY if that is set, or else one
// build in bin/test that all test processes share.
func Binary(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("REMIT_TEST_BINARY"); path != "" {
		return path
	}
	path, err := buildOnce()
	must(t, err)
	return path
}

var buildOnce = sync.OnceValues(func() (string, error) {
	if err := readSourceFolders(); err != nil {
		return "", err
	}
	path := filepath.Join(moduleRoot, "bin", "test", "remit")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	unlock, err := lockedfile.MutexAt(path + ".lock").Lock()
	if err != nil {
		return "", err
	}
	defer unlock()

	// go build leaves a binary that is up to date alone, so only the first process links.
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", path, "./cmd/remit")
	cmd.Dir = moduleRoot
	cmd.Env = append(slices.Clone(startEnv), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build remit: %w\n%s", err, out)
	}
	return path, nil
})

// readSourceFolders makes go test's cached result depend on the binary's sources: the cache
// sees the folders that a test reads, but not what a child process reads.
func readSourceFolders() error {
	return fs.WalkDir(os.DirFS(moduleRoot), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." &&
			(strings.HasPrefix(path, ".") || path == "bin" || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		return err
	})
}
