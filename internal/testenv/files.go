package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// moduleRoot is found before any test can change the working directory. It is empty in a
// test binary that was started outside the module.
var moduleRoot = func() string {
	dir, _ := os.Getwd()
	return enclosing(dir, "go.mod")
}()

// Testdata returns the absolute path of a file in the module's top-level testdata folder.
func Testdata(elem ...string) string {
	return filepath.Join(moduleRoot, "testdata", filepath.Join(elem...))
}

// Root returns a new folder that is removed after the test. Unlike t.TempDir, its path is short,
// has no symlink and lies in no Git checkout, and other users can enter it.
func Root(t testing.TB) string {
	t.Helper()
	made, err := os.MkdirTemp("", "remit-")
	must(t, err)
	t.Cleanup(func() {
		if err := os.RemoveAll(made); err != nil {
			t.Error(err)
		}
	})
	must(t, os.Chmod(made, 0o755))
	dir, err := filepath.EvalSymlinks(made)
	must(t, err)
	Need(t, enclosing(dir, ".git") == "", "a temporary folder (TMPDIR) outside any Git checkout")
	return dir
}

// CopyDir copies the tree at from into to, which it creates if need be. It overwrites nothing.
func CopyDir(t testing.TB, from, to string) {
	t.Helper()
	must(t, os.CopyFS(to, os.DirFS(from)))
}

// enclosing returns the nearest folder, from dir upwards, that holds name, or "" if none does.
func enclosing(dir, name string) string {
	for {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}
