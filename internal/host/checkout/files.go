package checkout

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	securejoin "github.com/cyphar/filepath-securejoin"
)

// Limits on one inspection. Passing one is a Problem.
const (
	maxFileBytes  = 4 << 20
	maxTotalBytes = 16 << 20
	maxIndexBytes = 512 << 20
	maxSections   = 20_000
	maxPathBytes  = 4096
	maxEntries    = 1_000_000
	maxDepth      = 64
	maxPointers   = 10_000
)

// maxPrograms is how many host programs are named. Further ones are left out.
const maxPrograms = 20

var (
	errNotRegular = errors.New("not a regular file")
	errOutside    = errors.New("lies outside the folder")
)

// open never waits, even when the path has just been replaced by a FIFO.
func open(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// openRegular opens a regular file and gives its size. It opens no device.
func openRegular(path string) (file *os.File, size int64, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, errNotRegular
	}
	file, err = open(path)
	if err != nil {
		return nil, 0, err
	}
	info, err = file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, 0, errNotRegular
	}
	return file, info.Size(), nil
}

// readFile reads a regular file, and no more of it than its stated size.
func readFile(path string) (string, error) {
	file, size, err := openRegular(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if size > maxFileBytes {
		return "", fmt.Errorf("larger than %d MiB", maxFileBytes>>20)
	}
	return readUpTo(file, size)
}

// readUpTo takes a file that has shrunk as it is.
func readUpTo(file *os.File, size int64) (string, error) {
	data := make([]byte, size)
	n, err := io.ReadFull(file, data)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return string(data[:n]), err
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// from starts a relative path at base. It does not clean, since ".." after a symlink leads
// elsewhere than it seems to.
func from(base, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	if path != "" && os.IsPathSeparator(path[0]) {
		return filepath.VolumeName(base) + path
	}
	return base + string(filepath.Separator) + path
}

// resolve gives the place that the system would reach by a path. Unlike hostpath.Canon it reads
// symlinks before "..", and follows one that dangles.
func resolve(path string) (string, error) {
	if len(path) > maxPathBytes {
		return "", fmt.Errorf("names a path longer than %d bytes", maxPathBytes)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved, nil
	}
	volume := filepath.VolumeName(path)
	return securejoin.SecureJoin(volume+string(filepath.Separator), path[len(volume):])
}
