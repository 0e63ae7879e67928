package diff

import (
	"io"
	"os"
	"syscall"
)

// onDisk gives a link's target, or the first bytes of a regular file. It gives nothing for anything else.
func onDisk(path string, limit int64) []byte {
	if target, err := os.Readlink(path); err == nil {
		return []byte(target)
	}
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // it may have become a pipe
	if err != nil {
		return nil
	}
	defer file.Close()
	opened, err := file.Stat()
	if err != nil || !os.SameFile(info, opened) {
		return nil
	}
	content, _ := io.ReadAll(io.LimitReader(file, limit))
	return content
}
