package checkout

import (
	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/host/exact"
)

func bornAt(path string) int64 {
	stat, _ := exact.Stat(unix.AT_FDCWD, path) // what cannot be looked at has no time
	return exact.Born(stat)
}
