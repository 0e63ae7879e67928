//go:build unix

package testenv

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

const nobody = 65534

// AsUser makes cmd run as a user whom file permissions bind, and returns it. Under root that is
// nobody, who is first given the trees named in own; make them with Root, which nobody can enter.
// Under any other user it changes nothing.
func AsUser(t testing.TB, cmd *exec.Cmd, own ...string) *exec.Cmd {
	t.Helper()
	if os.Geteuid() != 0 {
		return cmd
	}
	for _, tree := range own {
		must(t, filepath.WalkDir(tree, func(path string, _ fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			return os.Lchown(path, nobody, nobody)
		}))
	}
	// The program and the working directory may lie in folders that only root can enter.
	dir := Root(t)
	program := filepath.Join(dir, filepath.Base(cmd.Path))
	output(t, exec.Command("install", "-m", "755", cmd.Path, program))
	cmd.Path = program
	if cmd.Dir == "" {
		cmd.Dir = dir
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return cmd
}
