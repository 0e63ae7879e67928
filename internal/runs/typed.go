package runs

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// Places gives all that a typed path may mean in the record, with slashes: what is at that name, where that leads if
// it is a link, and the name as it is spelt, which may have had no link in it then. A relative one starts from dir.
func Places(state statedir.State, dir, name string) []string {
	if name == "~" || strings.HasPrefix(filepath.ToSlash(name), "~/") {
		name = filepath.Join(state.UserHome, name[1:])
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(hostpath.Canon(dir), name) // the shell's .. leaves the real folder
	}
	name = filepath.Clean(name)
	var links hostpath.Resolver
	itself := filepath.Join(links.Resolve(filepath.Dir(name)).Path, filepath.Base(name))
	var places []string
	for _, place := range []string{itself, hostpath.Canon(name), links.Resolve(name).Path, name} {
		place = filepath.ToSlash(place)
		if !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}

// Within reports whether a path is one of the places, or lies in one.
func Within(places []string, path string) bool {
	path = filepath.ToSlash(path)
	return slices.ContainsFunc(places, func(place string) bool { return hostpath.ContainsSlashed(place, path) })
}

// holds reports whether a path is one of the places, or a folder above one.
func holds(path string, places []string) bool {
	path = filepath.ToSlash(path)
	return slices.ContainsFunc(places, func(place string) bool { return hostpath.ContainsSlashed(path, place) })
}

// AsRecorded spells a path as a saved record does, which has only valid UTF-8. The store has the very bytes.
func AsRecorded(path string) string {
	if utf8.ValidString(path) {
		return path
	}
	return string([]rune(path))
}
