package hook

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	securejoin "github.com/cyphar/filepath-securejoin"

	"github.com/remit/remit/internal/host/hostpath"
)

const (
	// maxReadings bounds the ways in which one name can be understood. An honest name has up to three.
	maxReadings = 64
	// No system opens a longer path.
	maxPathBytes = 32 << 10
)

var errObscurePath = errors.New("a path of the call is too long, or can be read in too many ways")

var (
	argumentEnd = regexp.MustCompile(`</arg_value>>+$`)
	officeSlip  = regexp.MustCompile(`(?i)\.(doc|ppt|xls)x?c?odex$`)
	otherSpace  = regexp.MustCompile(`[\x{A0}\x{2000}-\x{200A}\x{202F}\x{205F}\x{3000}]`)
)

// withoutArgumentEnd drops what some models leave at the end of a path or a command, as OpenClaw does.
func withoutArgumentEnd(text string) string { return argumentEnd.ReplaceAllString(text, "") }

// repairs are what OpenClaw does to a path after the hook has seen it. Which of them it makes, in what
// order and how often depends on the tool, the sandbox and the release, so every result is judged.
var repairs = []func(name string) string{
	withoutArgumentEnd,
	func(name string) string {
		return officeSlip.ReplaceAllStringFunc(name, func(slip string) string { return strings.ToLower(slip[:4]) + "x" })
	},
	func(name string) string { return otherSpace.ReplaceAllString(name, " ") },
	func(name string) string { return strings.TrimPrefix(name, "@") },
	strings.TrimSpace,
	fromFileURL,
	filepath.ToSlash,
	path.Clean,
}

// fromFileURL reads an address as JavaScript does, which forgives more than Go.
func fromFileURL(name string) string {
	const scheme = "file://"
	if len(name) < len(scheme) || !strings.EqualFold(name[:len(scheme)], scheme) {
		return name
	}
	address := strings.NewReplacer("\t", "", "\n", "", "\r", "", `\`, "/").Replace(name[len(scheme):])
	address = strings.TrimRightFunc(address, func(r rune) bool { return r <= ' ' })
	address, _, _ = strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	_, address, _ = strings.Cut(address, "/") // after the host
	unescaped, err := url.PathUnescape(address)
	if err != nil {
		return name
	}
	if filepath.IsAbs(unescaped) {
		return unescaped // it begins with a drive
	}
	return "/" + unescaped
}

// readings gives a name, and all that any series of repairs can make of it.
func readings(name string) ([]string, error) {
	all := []string{name}
	for i := 0; i < len(all); i++ {
		if len(all) > maxReadings || len(name) > maxPathBytes {
			return nil, errObscurePath
		}
		for _, repair := range repairs {
			if repaired := repair(all[i]); !slices.Contains(all, repaired) {
				all = append(all, repaired)
			}
		}
	}
	return all, nil
}

// mount is a folder of the host, and its place in a sandbox.
type mount struct{ host, inside string }

// fileView is the file system as a worker's tools see it. All of its paths have slashes.
type fileView struct {
	folder, home string  // on the host
	mounts       []mount // the first is the working folder; none without a sandbox
}

func (r *run) fileView() fileView {
	view := fileView{folder: r.Run.Workspace, home: filepath.ToSlash(r.state.UserHome)}
	if sandbox := r.view.input.Sandbox; sandbox.Mode != "off" && r.view.config != nil {
		workdir := path.Clean(r.view.config.Agent(r.Run.Agent).Sandbox.Docker.Workdir)
		view.mounts = []mount{{view.folder, workdir}, {view.folder, "/agent"}}
		for _, bind := range sandbox.Binds {
			if bind.Resolved != "" {
				view.mounts = append(view.mounts, mount{bind.Resolved, path.Clean(bind.Target)})
			}
		}
	}
	return view
}

// hostPaths gives every file of the host that a tool could open for these names: as spelt, and where links lead.
func (v fileView) hostPaths(names []string) (paths []string, err error) {
	for _, name := range names {
		all, err := readings(name)
		if err != nil {
			return nil, err
		}
		for _, reading := range all {
			paths = append(paths, v.resolve(reading)...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

func (v fileView) resolve(name string) []string {
	if name == "~" || strings.HasPrefix(name, "~/") {
		name = v.home + name[1:]
	}
	inside, mounted := v.inSandbox(name)
	if !mounted {
		name = from(v.folder, name)
		return []string{path.Clean(name), followLinks(name, nil)}
	}
	// OpenClaw follows a sandbox's links in the container, and also looks at them from the host.
	spelt := v.onHost(path.Clean(inside))
	linked := v.onHost(followLinks(inside, v))
	if seenFromHost := followLinks(spelt, nil); v.isMounted(seenFromHost) {
		return []string{spelt, linked, seenFromHost}
	}
	return []string{spelt, linked}
}

// from leaves ".." where it is, since it means another folder behind a link.
func from(folder, name string) string {
	if path.IsAbs(name) || filepath.IsAbs(name) {
		return name
	}
	return folder + "/" + name
}

// inSandbox spells a name as the container does. A tool also takes a mounted file by its name on the host.
func (v fileView) inSandbox(name string) (inside string, mounted bool) {
	if len(v.mounts) == 0 {
		return "", false
	}
	inside = from(v.mounts[0].inside, name)
	if _, found := v.mountAt(path.Clean(inside)); found {
		return inside, true
	}
	name = path.Clean(from(v.folder, name))
	for _, m := range v.mounts {
		if hostpath.ContainsSlashed(m.host, name) {
			return path.Join(m.inside, name[len(m.host):]), true
		}
	}
	return "", false
}

// mountAt finds the deepest mount at or above a path of the sandbox.
func (v fileView) mountAt(inside string) (deepest mount, found bool) {
	for _, m := range v.mounts {
		if hostpath.ContainsSlashed(m.inside, inside) && len(m.inside) >= len(deepest.inside) {
			deepest, found = m, true
		}
	}
	return deepest, found
}

func (v fileView) isMounted(onHost string) bool {
	return slices.ContainsFunc(v.mounts, func(m mount) bool { return hostpath.ContainsSlashed(m.host, onHost) })
}

// onHost leaves a path that lies in no mount as it is.
func (v fileView) onHost(inside string) string {
	if m, found := v.mountAt(inside); found {
		return path.Join(m.host, inside[len(m.inside):])
	}
	return inside
}

// Lstat and Readlink show the sandbox's mounts to [followLinks]. The rest of a container cannot be seen from here.
func (v fileView) Lstat(inside string) (fs.FileInfo, error) {
	inside = path.Clean(filepath.ToSlash(inside))
	if _, found := v.mountAt(inside); !found {
		return nil, fs.ErrNotExist
	}
	return os.Lstat(v.onHost(inside))
}

func (v fileView) Readlink(inside string) (string, error) {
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

// otherNames gives the files at or below the places that are hard links to one of the paths.
func otherNames(paths, places []string) (names []string, err error) {
	linked := map[hostpath.FileID]bool{}
	for _, name := range paths {
		info, _ := os.Stat(name) // a new file has no other name
		if id, ok := hostpath.HardLinked(name, info); ok {
			linked[id] = true
		}
	}
	for i := 0; i < len(places) && len(linked) > 0 && err == nil; i++ {
		err = hostpath.WalkHardLinks(places[i], hostpath.MaxWalked, func(name string, id hostpath.FileID) {
			if linked[id] {
				names = append(names, filepath.ToSlash(name))
			}
		})
	}
	return names, err
}
