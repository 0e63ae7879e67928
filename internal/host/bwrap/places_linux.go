package bwrap

import (
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
)

// What a sandbox has of its own, as further values of [input.Mount.Access].
const (
	ownProc   = "proc"
	ownDev    = "dev"
	ownShm    = "shm"
	ownRun    = "run"
	ownVarTmp = "vartmp"
)

var ownMounts = []input.Mount{
	{Path: "/proc", Access: ownProc},
	{Path: "/dev", Access: ownDev},
	{Path: "/dev/shm", Access: ownShm},
	{Path: "/run", Access: ownRun},
	{Path: "/var/tmp", Access: ownVarTmp},
}

// rule is the mount that decides on a place. The zero value has nothing there.
type rule input.Mount

func (r rule) shows() bool { return input.Mount(r).Shows() }

func (r rule) writes() bool { return r.Access == input.MountWrite }

func (r rule) hides() bool { return r.Access == input.MountHidden }

// showsHost reports whether the sandbox has what the host has at the same path.
func (r rule) showsHost() bool { return r.shows() && r.Source == r.Path }

// foreign reports whether the sandbox has something else than the host has at the same path.
func (r rule) foreign() bool { return r.Access != "" && !r.hides() && !r.showsHost() }

// forbidsMaking reports whether a session that can write around the path must still not make it.
func (r rule) forbidsMaking() bool { return r.reserves() || r.freezes() }

func (r rule) reserves() bool { return !r.foreign() && r.IfAbsent == input.AbsentReserve }

func (r rule) freezes() bool { return !r.foreign() && r.IfAbsent == input.AbsentFreeze }

// holdsLink reports whether a symbolic link at the path, or on the way to it, must not be replaced. That takes a
// frozen folder, in which Git could not work, so its links are only watched.
func (r rule) holdsLink() bool { return r.freezes() || r.reserves() && r.Kind != input.MountGit }

// place is a path that the walls name, or a folder on the way to one.
type place struct {
	path string
	// The mount at this very path, if there is one.
	mount rule
	// Where it leads, if it is to be a symbolic link.
	link string
	// What the host has at the path, if the folder above is the host's.
	host file
	// What the sandbox is to have at the path.
	source file
	below  map[string]*place
}

func (p *place) hasMount() bool { return p.mount.Access != "" }

// under gives the rule at a place from the one above it.
func (p *place) under(above rule) rule {
	if p.hasMount() {
		return p.mount
	}
	return above
}

// A command that swaps a link under bubblewrap can misdirect a mount, and the step must live to detect that. So its
// secret name in /dev comes before any such mount, and the places from which it may load the C library come after.
var mountTurns = map[string]int{
	"/dev": -1, "/etc": 1, "/gnu": 1, "/lib": 1, "/lib64": 1, "/nix": 1, "/usr": 1,
}

// children yields the places directly below, in the order in which they are mounted.
func (p *place) children() iter.Seq[*place] {
	return func(yield func(*place) bool) {
		names := slices.Sorted(maps.Keys(p.below))
		slices.SortStableFunc(names, func(a, b string) int {
			return mountTurns[p.below[a].path] - mountTurns[p.below[b].path]
		})
		for _, name := range names {
			if !yield(p.below[name]) {
				return
			}
		}
	}
}

// topMounts lists the place if it has a mount, and otherwise the nearest below it that have one.
func (p *place) topMounts() []*place {
	if p.hasMount() {
		return []*place{p}
	}
	var found []*place
	for child := range p.children() {
		found = append(found, child.topMounts()...)
	}
	return found
}

// leadsTo reports whether one of the top mounts passes a test.
func (p *place) leadsTo(test func(rule) bool) bool {
	return slices.ContainsFunc(p.topMounts(), func(top *place) bool { return test(top.mount) })
}

// needsFolder reports whether the place's mount point must be a folder.
func (p *place) needsFolder() bool { return !p.mount.shows() || p.source.kind == folder }

// fits reports whether the place's mount can go on what the host has at its path.
func (p *place) fits() bool { return p.host.mountable() && p.needsFolder() == (p.host.kind == folder) }

// open reports whether this user can add to the host's folder as it is.
func (p *place) open() bool { return p.source.pending() || writable(p.path) }

// sealed reports whether a folder cannot be searched for the places in it.
func (p *place) sealed() bool {
	for _, child := range p.below {
		if child.host.kind == barred {
			return true
		}
	}
	return false
}

func (p *place) descend(to string) *place {
	for name := range strings.FieldsFuncSeq(to, func(r rune) bool { return r == '/' }) {
		if p.below == nil {
			p.below = map[string]*place{}
		}
		if p.below[name] == nil {
			p.below[name] = &place{path: path.Join(p.path, name)}
		}
		p = p.below[name]
	}
	return p
}

// survey gives the root of the places that matter, each with what the disk has there.
func survey(walls input.Walls, d disk) (*place, error) {
	root := &place{path: "/"}
	for _, mount := range ownMounts {
		root.descend(mount.Path).mount = rule(mount)
	}
	for _, mount := range walls.Mounts {
		given := rule(mount)
		known := given.hides() || given.shows() && cleanPath(mount.Source)
		if !known || !cleanPath(mount.Path) {
			return nil, fmt.Errorf("the sandbox cannot have %q with the access %q", mount.Path, mount.Access)
		}
		if kernels(mount.Path) {
			continue
		}
		at := root.descend(mount.Path)
		// The sandbox's own folder hides the host's already.
		if !given.hides() || at.mount.Access != ownRun && at.mount.Access != ownShm {
			at.mount = given
		}
	}
	for _, link := range walls.Links {
		if !cleanPath(link.Path) || link.Path == "/" || link.Target == "" || strings.ContainsRune(link.Target, 0) {
			return nil, fmt.Errorf("the sandbox cannot have a link from %q to %q", link.Path, link.Target)
		}
		if !kernels(link.Path) {
			root.descend(link.Path).link = link.Target
		}
	}
	return root, root.prune(rule{}, d)
}

func cleanPath(name string) bool {
	return path.IsAbs(name) && path.Clean(name) == name && !strings.ContainsRune(name, 0)
}

// kernels reports whether a path lies where the sandbox's own /proc and /dev always win.
func kernels(name string) bool {
	return hostpath.ContainsSlashed("/proc", name) ||
		hostpath.ContainsSlashed("/dev", name) && !hostpath.ContainsSlashed("/dev/shm", name)
}

// prune looks at the disk, and drops the mounts, links and places that would change nothing.
func (p *place) prune(above rule, d disk) (err error) {
	if above.showsHost() {
		p.host, err = d.look(p.path)
		if err != nil {
			return err
		}
	}
	p.source = p.host
	if p.mount.shows() {
		p.source, err = d.look(p.mount.Source)
		if err != nil {
			return err
		}
	}
	if !p.mountMatters(above) {
		p.mount, p.source = rule{}, p.host
	}
	here := p.under(above)
	for name, child := range p.below {
		err = child.prune(here, d)
		if err != nil {
			return err
		}
		if !child.hasMount() && child.link == "" && len(child.below) == 0 {
			delete(p.below, name)
		}
	}
	if p.link != "" && !p.freeForLink(here) {
		p.link = ""
	}
	return nil
}

// freeForLink is false where the host's own file, or a mount at or below the place, has its name.
func (p *place) freeForLink(here rule) bool {
	if here.showsHost() || p.mount.foreign() {
		return false
	}
	for _, child := range p.below {
		if len(child.topMounts()) > 0 {
			return false
		}
	}
	return true
}

func (p *place) mountMatters(above rule) bool {
	switch {
	case p.mount.Access == ownVarTmp:
		return !above.showsHost()
	case !p.mount.shows() && !p.mount.hides():
		return true
	case p.mount.shows() && p.source.mountable():
		return true
	case p.mount.foreign() || !above.showsHost():
		return false
	case above.writes():
		return p.host.kind != notThere || p.mount.forbidsMaking()
	case above.Kind == input.MountSystem:
		return p.mount.hides() && p.host.mountable()
	}
	return p.mount.hides()
}
