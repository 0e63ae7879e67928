package hostpath

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/mountinfo"
)

// Mounts is the host's mount table. Only Linux says which folder of its file system a mount shows.
type Mounts []*mountinfo.Info

// ReadMounts reads the table that this process sees.
func ReadMounts() (Mounts, error) { return mountinfo.GetMounts(nil) }

// holder finds the mount in which a canonical path lies, and the path within its file system.
func (table Mounts) holder(path string) (holder *mountinfo.Info, inner string) {
	for _, mount := range table {
		if Contains(mount.Mountpoint, path) && (holder == nil || len(mount.Mountpoint) >= len(holder.Mountpoint)) {
			holder = mount
		}
	}
	if holder == nil || holder.Root == "" {
		return nil, ""
	}
	return holder, rebase(path, holder.Mountpoint, holder.Root)
}

// Aliases lists the paths outside a folder at which bind mounts show it, or a part of it.
func (table Mounts) Aliases(folder string) []string {
	holder, inner := table.holder(folder)
	if holder == nil {
		return nil
	}
	var aliases []string
	for _, mount := range table {
		alias, original := mount.Mountpoint, folder
		switch {
		case mount == holder || !sameDevice(mount, holder):
			continue
		case Contains(mount.Root, inner):
			alias = rebase(inner, mount.Root, mount.Mountpoint)
		case Contains(inner, mount.Root):
			original = rebase(mount.Root, inner, folder)
		default:
			continue
		}
		if !Contains(folder, alias) && SameFile(alias, original) { // a later mount may hide it
			aliases = append(aliases, alias)
		}
	}
	return aliases
}

// Foreign lists the mounts below a folder that show something from outside it. A bind of the folder's
// own contents does not, and nor does a tmpfs that is mounted nowhere else.
func (table Mounts) Foreign(folder string) Mounts {
	holder, inner := table.holder(folder)
	var foreign Mounts
	for _, mount := range table {
		if mount.Mountpoint == folder || !Contains(folder, mount.Mountpoint) {
			continue
		}
		own := holder != nil && sameDevice(mount, holder) && Contains(inner, mount.Root)
		private := mount.FSType == "tmpfs" && mount.Root == "/" &&
			!slices.ContainsFunc(table, func(other *mountinfo.Info) bool {
				return sameDevice(mount, other) && !Contains(folder, other.Mountpoint)
			})
		if !own && !private {
			foreign = append(foreign, mount)
		}
	}
	return foreign
}

func rebase(path, from, to string) string { return filepath.Join(to, strings.TrimPrefix(path, from)) }

func sameDevice(a, b *mountinfo.Info) bool { return a.Major == b.Major && a.Minor == b.Minor }
