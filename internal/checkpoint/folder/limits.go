package folder

import "github.com/remit/remit/internal/checkpoint"

const (
	maxDepth = 128
	// A file past this size is large. It is not read if it is ignored, and has a share of the store of its own.
	maxSmallBytes = 1 << 20
)

// usage is what some directories take of the memory and of the store.
type usage struct {
	entries      int
	small, large int64 // the bytes of the contents that are kept
}

type limits struct {
	area    usage // for what is there already; a change may take an eighth more
	ignored usage // for one ignored folder, with all that lies in it
}

var standardLimits = limits{
	area:    usage{entries: 500_000, small: 1280 << 20, large: 256 << 20},
	ignored: usage{entries: 500, small: 8 << 20},
}

// withReserve has room for what a run does in an area that is full.
func (u usage) withReserve() usage {
	return u.plus(usage{u.entries / 8, u.small / 8, u.large / 8})
}

func (u usage) plus(other usage) usage {
	return usage{u.entries + other.entries, u.small + other.small, u.large + other.large}
}

func (u usage) minus(other usage) usage {
	return usage{u.entries - other.entries, u.small - other.small, u.large - other.large}
}

// bytes is the share that a file of this size draws on.
func (u *usage) bytes(size int64) *int64 {
	if size > maxSmallBytes {
		return &u.large
	}
	return &u.small
}

// weight is how many entries each one of a directory counts as. A long path takes memory too.
func weight(dir string) int { return 1 + len(dir)/256 }

func usageOf(dir string, l listing) usage {
	entries := l.entries()
	used := usage{entries: len(entries) * weight(dir)}
	for i := range entries {
		if entry := &entries[i]; entry.Kind == checkpoint.File && entry.Gap == 0 {
			*used.bytes(entry.Stamp.Size) += entry.Stamp.Size
		}
	}
	return used
}
