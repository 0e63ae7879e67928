package runs

import (
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/store/record"
)

// longestAround gives the length of the longest root that holds a path, or 0.
func longestAround(roots []string, path string) (longest int) {
	for _, root := range roots {
		if hostpath.ContainsSlashed(filepath.ToSlash(root), filepath.ToSlash(path)) {
			longest = max(longest, len(root))
		}
	}
	return longest
}

// isReadOnly is false in a folder that the run was given to write, inside one that it could only read.
func isReadOnly(file record.RunFile, path string) bool {
	closed := longestAround(file.ReadOnly, path)
	return closed > 0 && closed >= longestAround(file.Run.Bounds.Write, path)
}

func commandsCouldWrite(file record.RunFile, path string) bool {
	inArea := func(area checkout.Area) bool { return area.Has(path) }
	write := file.Run.Bounds.Write
	switch {
	case isReadOnly(file, path):
		return false
	case len(file.Writable) > 0 && !slices.Contains(write, "/"):
		return slices.ContainsFunc(file.Writable, inArea)
	case len(write) > 0:
		return slices.Contains(write, "/") || longestAround(write, path) > 0
	}
	return file.Run.Authority.Unrestricted || hostpath.Contains(filepath.FromSlash(file.Run.Workspace), path)
}
