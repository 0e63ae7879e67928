package container

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"

	"github.com/remit/remit/internal/hostpath"
)

func (a *attestation) mounts() {
	points := slices.Clone(a.live.details.Mounts)
	for _, want := range a.expected.Mounts {
		expected, live := mountText(want.Source, want.Writable, a.configuredShared(want.Target)), ""
		atTarget := func(p container.MountPoint) bool { return path.Clean(p.Destination) == want.Target }
		if i := slices.IndexFunc(points, atTarget); i >= 0 {
			live = a.liveMount(points[i], want)
			points = slices.Delete(points, i, i+1)
		}
		a.add("mount "+want.Target, expected, live)
	}
	slices.SortFunc(points, func(a, b container.MountPoint) int { return strings.Compare(a.Destination, b.Destination) })
	for _, point := range points {
		_, listedAsTmpfs := a.host.Tmpfs[point.Destination]
		if (!listedAsTmpfs || point.Type != mount.TypeTmpfs) && !a.isImageVolume(point) {
			a.add("mount "+point.Destination, "", a.liveMount(point, Mount{}))
		}
	}

	// The last entry for a target wins.
	want := map[string]string{}
	for _, entry := range a.expected.tmpfs() {
		_, options, _ := strings.Cut(entry, ":")
		want[tmpfsTarget(entry)] = options
	}
	a.add("tmpfs", a.tmpfsText(want), a.tmpfsText(a.host.Tmpfs))
}

// tmpfs is the configured list. Podman keeps its init program in /run, so there the default leaves that out.
func (e Expected) tmpfs() []string {
	list := e.plan.spec.Sandbox.Docker.Tmpfs
	if e.plan.onPodman() && e.plan.defaultTmpfs() {
		return slices.DeleteFunc(slices.Clone(list), func(entry string) bool { return entry == "/run" })
	}
	return list
}

func tmpfsTarget(entry string) string {
	target, _, _ := strings.Cut(entry, ":")
	return path.Clean(target)
}

func (a *attestation) tmpfsText(mounts map[string]string) string {
	var entries []string
	for target, options := range mounts {
		if a.podman != nil {
			options = podmanTmpfs(options)
		}
		entries = append(entries, strings.TrimSuffix(path.Clean(target)+":"+options, ":"))
	}
	return setOf(entries)
}

func mountText(source string, writable, shared bool) string {
	access := "read-only"
	if writable {
		access = "writable"
	}
	if shared {
		access += ", shared propagation"
	}
	return source + " (" + access + ")"
}

// isShared tells the propagation by which mounts pass to the host. The engine may choose among the others.
func isShared(option string) bool { return option == "shared" || option == "rshared" }

func (a *attestation) configuredShared(target string) (shared bool) {
	for _, b := range a.expected.plan.binds {
		if _, _, options, _ := splitBind(b.spec); b.Target == target {
			shared = slices.ContainsFunc(strings.Split(options, ","), isShared)
		}
	}
	return shared
}

// isImageVolume reports whether the engine made this volume, empty, because the image asks for one.
func (a *attestation) isImageVolume(point container.MountPoint) bool {
	inBinds := slices.ContainsFunc(a.host.Binds, func(spec string) bool { return strings.HasPrefix(spec, point.Name+":") })
	named := inBinds || slices.ContainsFunc(a.host.Mounts, func(m mount.Mount) bool { return m.Source == point.Name })
	return point.Type == mount.TypeVolume && a.image.volumes[path.Clean(point.Destination)] && !named
}

func (a *attestation) liveMount(point container.MountPoint, want Mount) string {
	shared := isShared(string(point.Propagation))
	if point.Type != mount.TypeBind {
		return mountText(strings.TrimSpace(string(point.Type)+" "+point.Name), point.RW, shared)
	}
	source := hostSource(point.Source)
	paths := a.expected.plan.spec.PathMap
	here, visible := paths.ToGateway(source), !paths.Hides(source)
	sameFolder := visible && !paths.Hides(want.Source) &&
		hostpath.Canon(here) == hostpath.Canon(paths.ToGateway(want.Source))
	if want.Source == "" || source != want.Source && !sameFolder {
		return mountText(source, point.RW, shared)
	}
	text := mountText(want.Source, point.RW, shared)
	switch {
	case !visible:
	case a.redirected(here):
		text += ", which a symlink now leads to " + hostpath.Canon(here)
	case a.swapped(here, want) && a.swapped(source, want):
		text += ", but it holds a folder that is no longer at that path"
	}
	return text
}

// redirected reports whether a source is reached through a symlink that OpenClaw cannot have seen
// when it checked the binds. The engine follows it at the next start.
func (a *attestation) redirected(source string) bool {
	workspace := a.expected.plan.spec.Workspace
	if hostpath.Contains(workspace, source) && !valueOf(a.want.AllowExternalBinds) &&
		!hostpath.Contains(hostpath.Canon(workspace), hostpath.Canon(source)) {
		return true
	}
	created, _ := time.Parse(time.RFC3339Nano, a.live.details.Created)
	for ; source != filepath.Dir(source); source = filepath.Dir(source) {
		if linkedAt(source).After(created) {
			return true
		}
	}
	return false
}

// swapped reports whether a running container holds another folder than the one now at the source.
// That can be seen only on the engine's own Linux host, by root or the container's user.
func (a *attestation) swapped(source string, want Mount) bool {
	// OpenClaw itself replaces its copies of the skills.
	readOnlySkills := !want.Writable && path.Base(want.Target) == "skills"
	inWorkspace := hostpath.Contains(a.expected.plan.spec.Workspace, source)
	if readOnlySkills && !inWorkspace || strings.HasSuffix(want.Target, syncedSkills) {
		return false
	}
	process := "/proc/" + strconv.Itoa(a.live.details.State.Pid)
	groups, err := os.ReadFile(process + "/cgroup")
	if err != nil || !strings.Contains(string(groups), a.live.ID) {
		return false
	}
	// Editors replace a file whenever they save it, so only folders count.
	held, err := os.Stat(process + "/root" + want.Target)
	if err != nil || !held.IsDir() {
		return false
	}
	current, err := os.Stat(source)
	return os.IsNotExist(err) || err == nil && !os.SameFile(held, current)
}
