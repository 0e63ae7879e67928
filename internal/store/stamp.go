package store

import "os"

// Stamp differs once a file has been written, unless its size stays and the file system's clock has not ticked.
// It is zero for a file that is not there.
type Stamp struct {
	size, modified int64
	mode           os.FileMode
}

// StampOf follows a symlink.
func StampOf(path string) Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}
	}
	return Stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
}
