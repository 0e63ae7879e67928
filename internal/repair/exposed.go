package repair

import (
	"fmt"
	"io/fs"
	"os"
	"runtime"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/backup"
)

// exposedCode is the code for files that hold secrets and are not private.
const exposedCode = "state.exposed"

var exposedKind = Kind{
	Code:    exposedCode,
	Problem: "a mode that lets others read or write, though such files hold claim tokens or other secrets",
	Remedy:  "takes away the rights of group and others",
}

// The stars take in SQLite's side files and the archives.
var secretFiles = []string{
	boardDB + "*", shared + "*", statedir.EntriesSidecar + "*", statedir.FlowsSidecar + "*", statedir.TasksSidecar + "*",
	"openclaw.json", ".env", backup.Dir + "/*/*.sqlite",
}

// Exposed finds the files with secrets that are open to others. Windows has no such modes.
func Exposed(state statedir.State) Damage {
	damage, _ := eachExposed(state, func(string, fs.FileMode) error { return nil })
	return damage
}

func closeExposed(state statedir.State) (Damage, error) {
	return eachExposed(state, func(path string, mode fs.FileMode) error { return os.Chmod(path, mode&^0o077) })
}

func eachExposed(state statedir.State, visit func(path string, mode fs.FileMode) error) (Damage, error) {
	damage := Damage{Kind: exposedKind}
	if runtime.GOOS == "windows" {
		return damage, nil
	}
	for _, pattern := range secretFiles {
		names, _ := fs.Glob(os.DirFS(state.Dir), pattern) // it fails only on a malformed pattern
		for _, name := range names {
			info, err := os.Stat(state.Path(name))
			if err != nil || !info.Mode().IsRegular() || info.Mode()&0o066 == 0 || state.CheckInside(name) != nil {
				continue
			}
			if err := visit(state.Path(name), info.Mode()); err != nil {
				return damage, err
			}
			damage.Rows.add(fmt.Sprintf("%s (%04o)", name, info.Mode().Perm()))
		}
	}
	return damage, nil
}
