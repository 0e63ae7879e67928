package hostpath

import "path/filepath"

const maxPathBytes = 4096

// Canon is [Canon] for many paths: one without a symlink on its way costs a look at its last name only.
func (r *Resolver) Canon(path string) string {
	path = filepath.Clean(path)
	if filepath.IsAbs(path) && len(path) <= maxPathBytes {
		if place := r.Resolve(path); len(place.Symlinks) == 0 {
			return place.Path
		}
	}
	return Canon(path)
}
