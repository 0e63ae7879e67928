package checkpoint

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A file that changes while it is read is read this often. The last reading counts, under the stamp from before it, so
// that the next look reads it again.
const readings = 3

// unknown is for an entry that cannot be looked at. It is not absent, or an undo would delete it.
var unknown = State{Kind: File, Gap: Unreadable}

// Capture keeps what is at a canonical path. It follows no link, and with one on the way the path is absent. A folder
// is not looked into. What cannot be read or stored has a [Gap].
func (s *Store) Capture(ctx context.Context, path string) State {
	parent, name := filepath.Split(filepath.Clean(path))
	dir, err := walk(parent, toPass)
	if err != nil {
		return failed(err)
	}
	defer dir.Close()
	if name == "" {
		name = "."
	}
	return s.CaptureAt(ctx, dir, name)
}

// CaptureAt is [Store.Capture] for an entry of an open directory.
func (s *Store) CaptureAt(ctx context.Context, dir *os.File, name string) State {
	return s.captureOther(s.keeperNow(ctx), dir, name)
}

// captureOther does not open the database's own files, since closing one would drop this process's locks on it.
func (s *Store) captureOther(keep keeper, dir *os.File, name string) State {
	if !strings.HasPrefix(name, databaseName) || !isSame(dir, filepath.Dir(s.path)) {
		return keep.capture(dir, name)
	}
	state := StatAt(dir, name)
	if state.Kind == File {
		state.Gap = Unreadable
	}
	return state
}

func isSame(dir *os.File, path string) bool {
	opened, _ := dir.Stat()
	named, _ := os.Stat(path)
	return os.SameFile(opened, named)
}

// HashAt is [Store.CaptureAt] that keeps nothing.
func HashAt(dir *os.File, name string) State { return keeper(nil).capture(dir, name) }

// OpenDir opens a directory by its canonical path, and follows no link.
func OpenDir(path string) (*os.File, error) { return walk(path, toList) }

// PassDir is [OpenDir] for a directory that need not be listed.
func PassDir(path string) (*os.File, error) { return walk(path, toPass) }

// OpenFileAt opens a regular file in a directory, and follows no link.
func OpenFileAt(dir *os.File, name string) (io.ReadCloser, error) {
	file, err := openAt(dir, name)
	if err != nil {
		return nil, err
	}
	if opened, err := file.state(); err != nil || opened.Kind != File {
		_ = file.Close()
		return nil, cmp.Or(err, fs.ErrNotExist)
	}
	return file, nil
}

// Found is a state with what is not stored of it.
type Found struct {
	State
	Device, Links uint64
}

// StatAt says what an entry of an open directory is, and reads no content.
func StatAt(dir *os.File, name string) State {
	found, err := FindAt(dir, name)
	if err != nil {
		return failed(err)
	}
	return found.State
}

// FindAt is [StatAt] that says more, and also why it failed.
func FindAt(dir *os.File, name string) (Found, error) {
	found, err := lstatAt(dir, name)
	if err != nil {
		return Found{}, err
	}
	if found.Kind == Folder && name == ".git" {
		found.Kind = Repository
	}
	found.State = bounded(found.State)
	return found, nil
}

func failed(err error) State {
	if IsAbsent(err) {
		return State{}
	}
	return unknown
}

func bounded(state State) State {
	if state.Kind == File && state.Stamp.Size > MaxFileBytes {
		state.Gap = TooLarge
	}
	return state
}

func (keep keeper) capture(dir *os.File, name string) (state State) {
	for range readings {
		state = StatAt(dir, name)
		steady := true
		switch {
		case state.Gap != 0:
		case state.Kind == File:
			steady = keep.file(dir, name, &state)
		case state.Kind == Link:
			steady = keep.link(dir, name, &state)
		}
		if steady {
			break
		}
	}
	return state
}

// file fills in the content, and reports whether the file stayed as it was.
func (keep keeper) file(dir *os.File, name string, state *State) (steady bool) {
	state.Gap = Unreadable
	file, err := openAt(dir, name)
	if err != nil {
		return !IsAbsent(err)
	}
	defer file.Close()
	opened, err := file.state()
	if err != nil || opened.Kind != File {
		return false
	}
	*state = bounded(opened)
	if state.Gap != 0 {
		return true
	}
	state.setContent(keep.take(file, opened.Stamp.Size))
	after, err := file.state()
	return err == nil && after == opened
}

func (keep keeper) link(dir *os.File, name string, state *State) (steady bool) {
	target, err := readlinkAt(dir, name)
	if err != nil {
		state.Gap = Unreadable
		return false
	}
	steady = StatAt(dir, name) == *state
	state.setContent(keep.take(strings.NewReader(target), int64(len(target))))
	return steady
}

func (s *State) setContent(id ID, kept bool, err error) {
	s.Content = id
	switch {
	case err != nil:
		s.Gap = Unreadable
	case !kept:
		s.Gap = NoRoom
	}
}
