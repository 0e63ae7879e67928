package hostpath

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const maxSymlinks = 40 // as many as Linux follows

// Place is where a path leads.
type Place struct {
	Path string
	// Info is nil when nothing is there.
	Info fs.FileInfo
	// Symlinks are those on the way. Whoever can replace one of them chooses what the path means.
	Symlinks []string
}

// Resolver follows many paths, and looks at each folder that they share once. Unlike [Canon] it
// also follows a dangling symlink, whose target someone may yet create. The zero value is ready.
type Resolver struct {
	known map[string]Place
}

// Resolve follows a clean absolute path.
func (r *Resolver) Resolve(path string) Place { return r.resolve(path, maxSymlinks) }

func (r *Resolver) resolve(path string, budget int) Place {
	place, ok := r.known[path]
	if ok {
		return place
	}
	if parent := filepath.Dir(path); parent != path {
		place = r.enter(r.resolve(parent, budget), filepath.Base(path), budget)
	} else {
		place.Path = path
		place.Info, _ = os.Lstat(path)
	}
	if r.known == nil {
		r.known = map[string]Place{}
	}
	r.known[path] = place
	return place
}

func (r *Resolver) enter(folder Place, name string, budget int) Place {
	place := Place{Path: filepath.Join(folder.Path, name), Symlinks: folder.Symlinks}
	if folder.Info == nil {
		return place
	}
	place.Info, _ = os.Lstat(place.Path)
	if place.Info == nil {
		return place
	}
	if ignoresCase(folder.Path, name) {
		place.Path = filepath.Join(folder.Path, listedName(folder.Path, name))
	}
	if place.Info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 || budget == 0 {
		return place
	}
	target, err := os.Readlink(place.Path)
	if err != nil {
		return place
	}
	links, at := append(slices.Clip(place.Symlinks), place.Path), folder
	if filepath.IsAbs(target) {
		volume := filepath.VolumeName(target)
		at, target = r.resolve(volume+separator, budget), target[len(volume):]
	}
	// One name at a time, because a ".." counts from where the names before it have led.
	for name := range strings.SplitSeq(filepath.FromSlash(target), separator) {
		at = r.resolve(filepath.Join(at.Path, name), budget-1)
		links = append(links, at.Symlinks...)
	}
	slices.Sort(links)
	at.Symlinks = slices.Compact(links)
	return at
}
