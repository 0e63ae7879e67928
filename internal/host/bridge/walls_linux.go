package bridge

import (
	"slices"
	"strings"

	"golang.org/x/sys/unix"
	"golang.org/x/text/unicode/norm"

	"github.com/remit/remit/internal/input"
)

// leadsOn is true for a folder on the way to something that the walls show, or let the session make.
func (b *Bridge) leadsOn(folder string) bool {
	toMount := func(mount input.Mount) bool {
		return nameTowards(folder, mount.Path) != "" && (mount.Access == input.MountWrite || showsSomething(mount))
	}
	toLink := func(link input.Alias) bool { return nameTowards(folder, link.Path) != "" }
	return slices.ContainsFunc(b.walls.Mounts, toMount) || slices.ContainsFunc(b.walls.Links, toLink)
}

func showsSomething(mount input.Mount) bool {
	return mount.Shows() && identify(unix.AT_FDCWD, mount.Source) != fileID{}
}

// isGraft is true for a mount that shows something else than the one around it has in that place.
func isGraft(mount, around input.Mount) bool {
	return !around.Shows() || around.OnHost(mount.Path) != mount.Source
}

// holdsGraft is true if the sandbox has something below a node, whatever the node is on the host.
func (b *Bridge) holdsGraft(n *node) bool {
	return len(b.shownBelow(n.path, func(mount input.Mount) bool { return isGraft(mount, n.mount) })) > 0
}

// shownBelow gives the paths of the links below a folder, and of the chosen mounts there that have something to show.
func (b *Bridge) shownBelow(folder string, chosen func(input.Mount) bool) (paths []string) {
	for _, mount := range b.walls.Mounts {
		if nameTowards(folder, mount.Path) != "" && chosen(mount) && showsSomething(mount) {
			paths = append(paths, mount.Path)
		}
	}
	for _, link := range b.walls.Links {
		if nameTowards(folder, link.Path) != "" {
			paths = append(paths, link.Path)
		}
	}
	return paths
}

// asInWalls gives the spelling by which a name is judged. A file system may ignore case, accents' encoding and final
// dots, or have short names such as SECRET~1, and none of those may get round a hidden or read-only path.
func (b *Bridge) asInWalls(folder *node, name string) string {
	if !folder.mount.Shows() {
		return name
	}
	judged, plain := name, plainly(name)
	for _, mount := range b.walls.Mounts {
		guarded := nameTowards(folder.path, mount.Path)
		if guarded == name {
			return name
		}
		if guarded == "" || mount.Access == input.MountWrite {
			continue
		}
		alike := strings.EqualFold(plainly(guarded), plain)
		if !alike && !strings.Contains(name, "~") {
			continue
		}
		// While neither exists, nothing tells whether making one would make the other.
		found := identify(folder.fd, name)
		if found == identify(folder.fd, guarded) && (alike || found != fileID{}) {
			judged = guarded
		}
	}
	return judged
}

func plainly(name string) string { return norm.NFC.String(strings.TrimRight(name, ". ")) }

type fileID struct{ device, inode uint64 }

// identify gives the zero value for a name that cannot be found.
func identify(folder int, name string) fileID {
	var info unix.Stat_t
	if unix.Fstatat(folder, name, &info, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return fileID{}
	}
	return fileID{uint64(info.Dev), info.Ino} //nolint:unconvert // it is narrower on some processors
}
