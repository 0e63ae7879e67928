//go:build unix

package checkpoint

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"
)

const toList = unix.O_RDONLY

// IsAbsent reports whether a path could not be opened because it is not there, or not without following a link.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP) ||
		errors.Is(err, unix.ENAMETOOLONG)
}

func uninterrupted[T any](call func() (T, error)) (T, error) {
	for {
		result, err := call()
		if !errors.Is(err, unix.EINTR) {
			return result, err
		}
	}
}

func openNoFollow(dir int, name string, flags int) (int, error) {
	return uninterrupted(func() (int, error) { return unix.Openat(dir, name, flags|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0) })
}

// walk opens each directory on the way from the one before, and the last for the purpose given.
func walk(path string, purpose int) (*os.File, error) {
	path = filepath.Clean(path)
	if !filepath.IsAbs(path) {
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrInvalid}
	}
	names := append([]string{"/"}, strings.FieldsFunc(path, func(r rune) bool { return r == '/' })...)
	dir := unix.AT_FDCWD
	for i, name := range names {
		flags := toPass
		if i == len(names)-1 {
			flags = purpose
		}
		next, err := openNoFollow(dir, name, flags|unix.O_DIRECTORY)
		if i > 0 {
			_ = unix.Close(dir)
		}
		if err != nil {
			return nil, &fs.PathError{Op: "open", Path: path, Err: err}
		}
		dir = next
	}
	return os.NewFile(uintptr(dir), path), nil
}

// OpenDirAt opens a directory in another, and follows no link.
func OpenDirAt(dir *os.File, name string) (*os.File, error) {
	defer runtime.KeepAlive(dir)
	path := filepath.Join(dir.Name(), name)
	opened, err := openNoFollow(int(dir.Fd()), name, toList|unix.O_DIRECTORY)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(opened), path), nil
}

func lstatAt(dir *os.File, name string) (Found, error) {
	defer runtime.KeepAlive(dir)
	return uninterrupted(func() (Found, error) {
		var stat unix.Stat_t
		err := unix.Fstatat(int(dir.Fd()), name, &stat, unix.AT_SYMLINK_NOFOLLOW)
		//nolint:unconvert // their sizes differ by system
		return Found{State: stateOf(&stat), Device: uint64(stat.Dev), Links: uint64(stat.Nlink)}, err
	})
}

func readlinkAt(dir *os.File, name string) (string, error) {
	defer runtime.KeepAlive(dir)
	target := make([]byte, unix.PathMax)
	n, err := uninterrupted(func() (int, error) { return unix.Readlinkat(int(dir.Fd()), name, target) })
	return string(target[:max(n, 0)]), err
}

// openFile spares the system calls with which an [os.File] is offered to the poller.
type openFile int

// openAt does not wait for a pipe that has taken the file's place.
func openAt(dir *os.File, name string) (openFile, error) {
	defer runtime.KeepAlive(dir)
	file, err := openNoFollow(int(dir.Fd()), name, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY)
	return openFile(file), err
}

func (f openFile) Close() error { return unix.Close(int(f)) }

func (f openFile) Read(into []byte) (int, error) {
	n, err := uninterrupted(func() (int, error) { return unix.Read(int(f), into) })
	if n == 0 && err == nil {
		err = io.EOF
	}
	return max(n, 0), err
}

func (f openFile) state() (State, error) {
	return uninterrupted(func() (State, error) {
		var stat unix.Stat_t
		err := unix.Fstat(int(f), &stat)
		return stateOf(&stat), err
	})
}

func stateOf(stat *unix.Stat_t) State {
	state := State{
		Kind: Special, Mode: modeOf(uint64(stat.Mode)), UID: stat.Uid, GID: stat.Gid,
		Stamp: Stamp{Inode: stat.Ino, Size: stat.Size, Modified: stat.Mtim.Nano(), Touched: stat.Ctim.Nano()},
	}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		state.Kind = File
	case unix.S_IFLNK:
		state.Kind = Link
	case unix.S_IFDIR:
		state.Kind = Folder
	}
	return state
}

func modeOf(bits uint64) fs.FileMode {
	mode := fs.FileMode(bits) & fs.ModePerm
	if bits&unix.S_ISUID != 0 {
		mode |= fs.ModeSetuid
	}
	if bits&unix.S_ISGID != 0 {
		mode |= fs.ModeSetgid
	}
	if bits&unix.S_ISVTX != 0 {
		mode |= fs.ModeSticky
	}
	return mode
}

func diskSpace(dir string) (size, free int64, err error) {
	var disk unix.Statfs_t
	err = unix.Statfs(dir, &disk)
	return int64(disk.Blocks) * blockBytes(&disk), int64(disk.Bavail) * blockBytes(&disk), err
}
