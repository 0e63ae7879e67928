package hook

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	securejoin "github.com/cyphar/filepath-securejoin"
)

// hookCall is a tool call, with only the parameters that name something.
type hookCall struct {
	Tool   string            `json:"tool"`
	Params map[string]string `json:"params"`
	Paths  []string          `json:"paths"`
	Texts  []string          `json:"texts"` // the digests of a Workboard tool's texts
}

func (c hookCall) text(name string) string { return strings.TrimSpace(c.Params[name]) }

// hostPaths reads a file tool's paths as OpenClaw does, and takes them out of the sandbox's view.
func (r *run) hostPaths(call hookCall) (paths []string) {
	mounts := map[string]string{}
	if sandbox := r.view.input.Sandbox; sandbox.Mode != "off" && r.view.config != nil {
		mounts[r.view.config.Agent(r.Run.Agent).Sandbox.Docker.Workdir], mounts["/agent"] = r.Run.Workspace, r.Run.Workspace
		for _, bind := range sandbox.Binds {
			mounts[bind.Target] = bind.Resolved
		}
	}
	onHost := func(name string) string {
		for target := name; path.IsAbs(target) && target != "/"; target = path.Dir(target) {
			if source := mounts[target]; source != "" {
				return source + name[len(target):]
			}
		}
		return name
	}
	for _, name := range call.Paths {
		name = strings.TrimPrefix(strings.TrimSpace(name), "@")
		if address, err := url.Parse(name); err == nil && address.Scheme == "file" {
			name = address.Path
		}
		inFolder := r.state
		inFolder.WorkDir = filepath.FromSlash(r.Run.Workspace)
		name = onHost(filepath.ToSlash(inFolder.Resolve(name)))
		// A symlink that was made in the sandbox names its target as the sandbox sees it.
		linked := onHost(filepath.ToSlash(followLinks(name)))
		paths = append(paths, name, linked)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// followLinks follows one that dangles too, since writing it would make its target.
func followLinks(name string) string {
	volume := filepath.VolumeName(name)
	resolved, err := securejoin.SecureJoin(volume+string(filepath.Separator), name[len(volume):])
	if err != nil {
		return name
	}
	return resolved
}
