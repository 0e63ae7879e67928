package checkpoint

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// Here entries are reached by their paths, so a link that appears after the check is followed.

const toList, toPass = 0, 0

// IsAbsent reports whether a path could not be opened because it is not there, or not without following a link.
func IsAbsent(err error) bool { return errors.Is(err, fs.ErrNotExist) }

func walk(path string, _ int) (*os.File, error) {
	path = filepath.Clean(path)
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		info, err := os.Lstat(dir)
		if err != nil {
			return nil, err
		}
		if info.Mode().Type() != fs.ModeDir {
			return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
		}
	}
	return os.Open(path)
}

// OpenDirAt opens a directory in another, and follows no link.
func OpenDirAt(dir *os.File, name string) (*os.File, error) {
	return walk(filepath.Join(dir.Name(), name), toList)
}

func lstatAt(dir *os.File, name string) (Found, error) {
	state, err := stateOf(os.Lstat(filepath.Join(dir.Name(), name)))
	return Found{State: state}, err
}

func readlinkAt(dir *os.File, name string) (string, error) {
	return os.Readlink(filepath.Join(dir.Name(), name))
}

type openFile struct{ *os.File }

func openAt(dir *os.File, name string) (openFile, error) {
	file, err := os.Open(filepath.Join(dir.Name(), name))
	return openFile{file}, err
}

func (f openFile) state() (State, error) { return stateOf(f.Stat()) }

func stateOf(info fs.FileInfo, err error) (State, error) {
	if err != nil {
		return State{}, err
	}
	at := info.ModTime().UnixNano()
	state := State{Kind: Special, Mode: info.Mode().Perm(), Stamp: Stamp{Size: info.Size(), Modified: at, Touched: at}}
	switch info.Mode().Type() {
	case 0:
		state.Kind = File
	case fs.ModeSymlink:
		state.Kind = Link
	case fs.ModeDir:
		state.Kind = Folder
	}
	return state, nil
}

func diskSpace(dir string) (size, free int64, err error) {
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return 0, 0, err
	}
	var available, total uint64
	err = windows.GetDiskFreeSpaceEx(name, &available, &total, nil)
	return int64(total), int64(available), err
}
