package testenv

import (
	"crypto/sha256"
	"errors"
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
// build that all the test processes of a checkout share.
func Binary(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("REMIT_TEST_BINARY"); path != "" {
		return path
	}
	path, err := buildOnce()
	must(t, err)
	return path
}

// It is read before any test changes HOME.
var userCache, errNoUserCache = os.UserCacheDir()

var buildOnce = sync.OnceValues(func() (string, error) {
	if err := errors.Join(errNoUserCache, readSourceFolders()); err != nil {
		return "", err
	}
	// go build touches a binary that is up to date. Inside the module, that would void other packages' cached results.
	checkout := fmt.Sprintf("%.8x", sha256.Sum256([]byte(moduleRoot)))
	path := filepath.Join(userCache, "remit", "test", checkout, "remit")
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

	// Only the first process links.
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
