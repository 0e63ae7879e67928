// Package toolpath finds the files of the host that a tool could open for a name that a model gives it.
package toolpath

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	securejoin "github.com/cyphar/filepath-securejoin"

	"github.com/remit/remit/internal/hostpath"
)

// Mount is a folder of the host, and its place in a sandbox.
type Mount struct {
	Host, Inside string
	// Apart is true when the sandbox has a folder of its own there, which only stands for the host's.
	Apart bool
	// Veils is true when such a folder covers the host's at the same place, so that a name may be meant for either.
	Veils bool
}

// Place is a path for which a name may stand.
type Place struct {
	Path string
	// Opened is true when the name ends at this very path of the host, with every link followed.
	Opened bool
}

// View is the file system as a session's tools see it. All of its paths have slashes.
type View struct {
	Folder, Home string  // on the host
	Mounts       []Mount // the first is the working folder; none without a sandbox
	Writing      bool    // the tool would write the name, which need not be there yet
	// Fallback is for a tool that may also look on the host. It then reads only what is there.
	Fallback bool
}

// Places gives every path that a tool could open for a name: as spelt, and where links lead.
func (v View) Places(name string) ([]Place, error) { return v.places(name, v.resolve) }

// Entries gives every path that a tool could delete for a name. Where that is a link, only the link goes.
func (v View) Entries(name string) ([]Place, error) {
	return v.places(name, func(reading string) []Place {
		folder, last := path.Split(reading)
		if last == "" || last == "." || last == ".." {
			return v.resolve(reading)
		}
		places := v.resolve(folder + ".")
		for i := range places {
			places[i].Path = path.Join(places[i].Path, last)
		}
		return places
	})
}

func (v View) places(name string, resolve func(reading string) []Place) ([]Place, error) {
	all, err := readings(name)
	if err != nil {
		return nil, err
	}
	opened := map[string]bool{}
	for _, reading := range all {
		meant := !v.beginsWithMark(reading)
		for _, place := range resolve(reading) {
			opened[place.Path] = opened[place.Path] || place.Opened && meant
		}
	}
	for _, twin := range twinsOf(all) {
		for _, place := range resolve(twin) {
			if _, err := os.Stat(place.Path); place.Opened && err == nil {
				opened[place.Path] = true
			}
		}
	}
	var places []Place
	for _, path := range slices.Sorted(maps.Keys(opened)) {
		if !v.Fallback || v.Writing || hostpath.Exists(path) {
			places = append(places, Place{path, opened[path]})
		}
	}
	return places, nil
}

var leadingMark = regexp.MustCompile(`(?i)^(@~?|@?file:)/`)

// beginsWithMark reports whether a name begins with a mark that OpenClaw drops, and not with a folder of that name.
func (v View) beginsWithMark(name string) bool {
	mark := leadingMark.FindStringSubmatch(name)
	if mark == nil {
		return false
	}
	_, err := os.Lstat(v.Folder + "/" + mark[1])
	return err != nil
}

func (v View) resolve(name string) []Place {
	name = hostpath.FromHome(name, v.Home)
	inside, mounted := v.inSandbox(name)
	if !mounted {
		name = from(v.Folder, name)
		return []Place{{Path: path.Clean(name)}, endingAt(followLinks(name, nil), len(v.Mounts) == 0)}
	}
	// OpenClaw follows a sandbox's links in the container, and also looks at them from the host.
	spelt, linked := v.onHost(path.Clean(inside)), followLinks(inside, v)
	mount, mounted := v.mountAt(linked)
	places := []Place{{Path: spelt}, endingAt(v.onHost(linked), mounted && !mount.Apart)}
	if seenFromHost := followLinks(spelt, nil); v.isMounted(seenFromHost) {
		places = append(places, Place{Path: seenFromHost})
	}
	if mount.Veils && v.isMeantForHost(linked, mount) {
		places = append(places, endingAt(followLinks(linked, nil), true))
	}
	return places
}

// isMeantForHost reports whether the host has more of a path than the folder that covers it. A tool that wrote it in
// the sandbox would seem to have changed the host's.
func (v View) isMeantForHost(inside string, veil Mount) bool {
	if v.Writing && inside != veil.Inside && !hostpath.Exists(v.onHost(inside)) {
		inside = path.Dir(inside)
	}
	for ; inside != veil.Inside; inside = path.Dir(inside) {
		if v.leadsToMount(inside) {
			return true
		}
		if hostpath.Exists(v.onHost(inside)) {
			return false
		}
		if hostpath.Exists(inside) {
			return true
		}
	}
	return false
}

// leadsToMount reports whether a folder of the host is in the sandbox only as the way to something that is mounted.
func (v View) leadsToMount(inside string) bool {
	return slices.ContainsFunc(v.Mounts, func(m Mount) bool { return hostpath.ContainsSlashed(inside, m.Inside) })
}

// endingAt spells a path of the host in the letter case that its file system has.
func endingAt(name string, onHost bool) Place {
	if !onHost {
		return Place{Path: name}
	}
	return Place{Path: filepath.ToSlash(hostpath.Canon(name)), Opened: true}
}

// from leaves ".." where it is, since it means another folder behind a link.
func from(folder, name string) string {
	if path.IsAbs(name) || filepath.IsAbs(name) {
		return name
	}
	return folder + "/" + name
}

// inSandbox spells a name as the container does. A tool also takes a mounted file by its name on the host.
func (v View) inSandbox(name string) (inside string, mounted bool) {
	if len(v.Mounts) == 0 {
		return "", false
	}
	inside = from(v.Mounts[0].Inside, name)
	if _, found := v.mountAt(path.Clean(inside)); found {
		return inside, true
	}
	name = path.Clean(from(v.Folder, name))
	for _, m := range v.Mounts {
		if !m.Apart && hostpath.ContainsSlashed(m.Host, name) {
			return path.Join(m.Inside, name[len(m.Host):]), true
		}
	}
	return "", false
}

// mountAt finds the deepest mount at or above a path of the sandbox.
func (v View) mountAt(inside string) (deepest Mount, found bool) {
	for _, m := range v.Mounts {
		if hostpath.ContainsSlashed(m.Inside, inside) && len(m.Inside) >= len(deepest.Inside) {
			deepest, found = m, true
		}
	}
	return deepest, found
}

func (v View) isMounted(onHost string) bool {
	return slices.ContainsFunc(v.Mounts, func(m Mount) bool { return hostpath.ContainsSlashed(m.Host, onHost) })
}

// onHost leaves a path that lies in no mount as it is.
func (v View) onHost(inside string) string {
	if m, found := v.mountAt(inside); found {
		return path.Join(m.Host, inside[len(m.Inside):])
	}
	return inside
}

// Lstat and Readlink show the sandbox's mounts to [followLinks]. The rest of a container cannot be seen from here.
func (v View) Lstat(inside string) (fs.FileInfo, error) {
	inside = path.Clean(filepath.ToSlash(inside))
	if _, found := v.mountAt(inside); !found {
		return nil, fs.ErrNotExist
	}
	return os.Lstat(v.onHost(inside))
}

func (v View) Readlink(inside string) (string, error) {
	return os.Readlink(v.onHost(path.Clean(filepath.ToSlash(inside))))
}

// followLinks follows one that dangles too, since writing it would make its target. With no files
// given, they are the host's.
func followLinks(name string, files securejoin.VFS) string {
	volume := filepath.VolumeName(name)
	resolved, err := securejoin.SecureJoinVFS(volume+string(filepath.Separator), name[len(volume):], files)
	if err != nil {
		return path.Clean(name) // a loop, or a folder that the tool cannot enter either
	}
	return filepath.ToSlash(resolved)
}
