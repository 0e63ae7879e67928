package checkout

import (
	"os"
	"time"
)

func stampOf(path string) fileStamp {
	info, err := os.Lstat(path)
	if err != nil {
		return fileStamp{}
	}
	return fileStamp{size: info.Size(), modified: info.ModTime().UnixNano(), folder: info.IsDir()}
}

// ClockBase is of no use where no time of change is kept.
func ClockBase() time.Time { return time.Time{} }
