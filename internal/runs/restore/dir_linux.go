package restore

import (
	"errors"
	"io/fs"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/exact"
)

func openAtOnce(path string) (*os.File, error) {
	fd, err := exact.Open(path, unix.O_PATH|unix.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

func renameExclusive(from int, name string, to int, newName string) error {
	return unix.Renameat2(from, name, to, newName, unix.RENAME_NOREPLACE)
}

func (d dir) born(name string) int64 {
	stat, _ := exact.Stat(d.fd(), name) // what cannot be looked at has no time
	return exact.Born(stat)
}

// chmod needs no access to the file, and works on the very inode that it has checked.
func (d dir) chmod(name string, expected checkpoint.State, mode fs.FileMode) error {
	fd, err := unix.Openat(d.fd(), name, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	var info unix.Stat_t
	if err := unix.Fstat(fd, &info); err != nil {
		return err
	}
	if err := mayChmodInPlace(&info, expected); err != nil {
		return err
	}
	if unix.Fchmodat(fd, "", checkpoint.ChmodBits(mode), unix.AT_EMPTY_PATH) == nil { // since Linux 6.6
		return nil
	}
	return unix.Chmod("/proc/self/fd/"+strconv.Itoa(fd), checkpoint.ChmodBits(mode))
}

func (dir) setLinkMode(string, fs.FileMode) {} // a link has none here

// flush puts on disk each file system that has one of the folders.
func flush(folders []string) error {
	flushed := map[uint64]bool{}
	for _, path := range folders {
		err := flushOnce(path, flushed)
		if errors.Is(err, fs.ErrPermission) {
			unix.Sync()
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func flushOnce(path string, flushed map[uint64]bool) error {
	folder, err := openDir(path)
	if err != nil {
		return nil // it has been removed, so the one above it is among the others
	}
	defer folder.close()
	var info unix.Stat_t
	if err := unix.Fstat(folder.fd(), &info); err != nil || flushed[info.Dev] {
		return err
	}
	flushed[info.Dev] = true
	file, err := folder.open(".", unix.O_RDONLY)
	if err != nil {
		return err
	}
	defer file.Close()
	return unix.Syncfs(int(file.Fd()))
}
