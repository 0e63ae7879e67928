package hostpath

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// storedCase spells an existing path that has no symlinks as its folders list it. That differs
// only on a file system that ignores letter case, which any folder on any system may be on.
func storedCase(path string) string {
	parent, name := filepath.Dir(path), filepath.Base(path)
	if parent == path {
		return path
	}
	parent = storedCase(parent)
	if ignoresCase(parent, name) {
		name = listedName(parent, name)
	}
	return filepath.Join(parent, name)
}

func ignoresCase(folder, name string) bool {
	other := strings.ToUpper(name)
	if other == name {
		other = strings.ToLower(name)
	}
	if other == name {
		return false
	}
	_, err := os.Lstat(filepath.Join(folder, other))
	return err == nil
}

func listedName(folder, name string) string {
	dir, err := os.Open(folder)
	if err != nil {
		return name
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(-1) // a part of the list can only leave the name as it was given
	at := slices.IndexFunc(names, func(listed string) bool { return strings.EqualFold(listed, name) })
	if at < 0 || slices.Contains(names, name) {
		return name
	}
	return names[at]
}
