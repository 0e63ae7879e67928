package cell

import (
	"io/fs"
	"os"
	"path"

	securejoin "github.com/cyphar/filepath-securejoin"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
)

// reach shows the files as a command has them. It looks at nothing that the command could not, so what it finds may
// be told to the agent.
type reach struct{ input.Walls }

// over gives the mount that decides on a clean path, or the zero value.
func (r reach) over(name string) input.Mount {
	mount, _ := r.Covering(name)
	return mount
}

func reachOf(mounts []input.Mount) reach { return reach{input.Walls{Mounts: mounts}} }

// showsHost is false for the session's own folders, which cover the host's of the same name.
func showsHost(mount input.Mount) bool { return mount.Shows() && mount.Kind != input.MountPrivate }

// resolve follows the links that the command would follow. A loop is left as it is.
func (r reach) resolve(name string) string {
	resolved, err := securejoin.SecureJoinVFS("/", name, r)
	if err != nil {
		return path.Clean(name)
	}
	return resolved
}

// hasOfHost reports whether an absolute path leads the command to a file or a folder of the host's.
func (r reach) hasOfHost(name string) bool {
	resolved := r.resolve(name)
	return path.IsAbs(name) && showsHost(r.over(resolved)) && r.exists(resolved)
}

func (r reach) exists(resolved string) bool {
	_, err := r.Lstat(resolved)
	return err == nil
}

// below gives the mounts inside a folder.
func (r reach) below(folder string) (mounts []input.Mount) {
	for _, mount := range r.Mounts {
		if mount.Path != folder && hostpath.ContainsSlashed(folder, mount.Path) {
			mounts = append(mounts, mount)
		}
	}
	return mounts
}

// onHost gives the host's name for a path, or "" if the command does not have it.
func (r reach) onHost(name string) string {
	name = path.Clean(name)
	mount := r.over(name)
	if !mount.Shows() {
		return ""
	}
	return mount.OnHost(name)
}

// Lstat is for [securejoin.VFS].
func (r reach) Lstat(name string) (fs.FileInfo, error) {
	if r.LinkAt(path.Clean(name)) != "" {
		return linkInfo{}, nil
	}
	return os.Lstat(r.onHost(name))
}

// Readlink is for [securejoin.VFS].
func (r reach) Readlink(name string) (string, error) {
	if target := r.LinkAt(path.Clean(name)); target != "" {
		return target, nil
	}
	return os.Readlink(r.onHost(name))
}

// linkInfo describes a link that only the sandbox has. Ask it for nothing but its mode.
type linkInfo struct{ fs.FileInfo }

func (linkInfo) Mode() fs.FileMode { return fs.ModeSymlink }
