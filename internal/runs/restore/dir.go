package restore

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/remit/remit/internal/checkpoint"
)

// dir is an open folder. Its methods take one name, and follow no link.
type dir struct{ file *os.File }

// openDir follows no link anywhere in the path.
func openDir(path string) (dir, error) {
	file, err := openAtOnce(path)
	if err != nil {
		file, err = checkpoint.OpenDir(path)
	}
	return dir{file}, err
}

func openDirOf(path string) (dir, error) { return openDir(filepath.Dir(path)) }

// hasOtherNames is true for a file with hard links.
func hasOtherNames(path string) bool {
	folder, err := openDirOf(path)
	if err != nil {
		return false
	}
	defer folder.close()
	found, _ := checkpoint.FindAt(folder.file, filepath.Base(path)) // what is not found has none
	return found.Links > 1
}

func (d dir) close() { _ = d.file.Close() }

// read hashes what is there. Whether a folder's files are on record is not for it to say.
func (d dir) read(name string) (checkpoint.State, error) {
	state := checkpoint.HashAt(d.file, name)
	if state.IsFolder() {
		state.Kind = checkpoint.Folder
	}
	if state.Gap == checkpoint.Unreadable && state.Stamp == (checkpoint.Stamp{}) {
		return checkpoint.State{}, fs.ErrPermission
	}
	return state, nil
}

func (d dir) stat(name string) checkpoint.State { return checkpoint.StatAt(d.file, name) }

func (d dir) names() ([]string, error) {
	listed, err := checkpoint.OpenDirAt(d.file, ".")
	if err != nil {
		return nil, err
	}
	defer listed.Close()
	return listed.Readdirnames(0)
}

// discard removes a draft of any kind, if there is one.
func (d dir) discard(name string) {
	if d.remove(name, false) != nil {
		_ = d.remove(name, true)
	}
}
