//go:build unix

package sqlite

import (
	"strings"

	"github.com/moby/sys/mountinfo"
)

// fileSystem reads the mount table, because statfs cannot tell virtiofs from any other FUSE.
func fileSystem(path string) string {
	mounts, _ := mountinfo.GetMounts(nil) // without the table, the type is unknown
	var nearest mountinfo.Info
	for _, mount := range mounts {
		above := strings.HasPrefix(path+"/", strings.TrimSuffix(mount.Mountpoint, "/")+"/")
		if above && len(mount.Mountpoint) >= len(nearest.Mountpoint) {
			nearest = *mount
		}
	}
	return nearest.FSType
}
