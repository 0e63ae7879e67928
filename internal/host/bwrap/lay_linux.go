package bwrap

import (
	"errors"
	"fmt"
	"path"
	"strconv"

	"github.com/remit/remit/internal/input"
)

// The time that bubblewrap takes grows with the square of its mounts.
const (
	// A read-only folder is rebuilt only while it, and all such folders together, have no more entries than these.
	maxRebuiltEntries = 400
	maxRebuiltInAll   = 600
	maxMounts         = 1200
)

const (
	scaffoldMode = 0o755
	maskMode     = 0
)

// Lay turns walls into mounts. It looks at the disk, and changes nothing.
//
// The sandbox is a scaffold of read-only tmpfs with the host's files bound into it. A folder with something hidden
// in it is either rebuilt as scaffold, without that entry, or bound whole with a mask on the entry.
func Lay(walls input.Walls) (*Layout, error) {
	if walls.Problem != "" {
		return nil, errors.New(walls.Problem)
	}
	root, err := survey(walls)
	if err != nil {
		return nil, err
	}
	b := builder{Layout: &Layout{network: walls.Network}}
	b.null, err = look("/dev/null")
	if err != nil {
		return nil, err
	}
	b.put(root, root.mount, true)
	rootIsBound := len(b.checks) > 0 && b.checks[0].Path == "/"
	if !rootIsBound {
		b.seal("/", scaffoldMode)
	}
	if b.err != nil {
		return nil, b.err
	}
	if b.mounts > maxMounts {
		return nil, fmt.Errorf("the sandbox would need %d mounts, and %d is the limit: grant fewer paths, "+
			"or writing to fewer checkouts", b.mounts, maxMounts)
	}
	return b.Layout, nil
}

type builder struct {
	*Layout
	null            file
	mounts, rebuilt int
	err             error
}

// put makes a place what its rule says. Either it lies in scaffold, or its mount point is known to exist.
func (b *builder) put(p *place, here rule, inScaffold bool) {
	if p.mount.writes() && p.source.mountable() {
		b.writable = append(b.writable, p.path)
	}
	switch {
	case p.link != "" && inScaffold:
		b.add("--symlink", p.link, p.path)
	case here.hides() && !inScaffold:
		b.mask(p)
	case here.foreign() && !here.shows():
		b.putOwn(p, inScaffold)
	case !here.shows() || !p.source.exists():
		b.putChildren(p, here)
	case p.source.kind != folder:
		b.putFile(p, here)
	case p.sealed():
		// Its owner could open it again, so it cannot be left as it is.
		b.mask(p)
	default:
		b.putFolder(p, here, inScaffold, true)
	}
}

// putChildren puts what lies below a folder of the scaffold.
func (b *builder) putChildren(p *place, here rule) {
	for child := range p.children() {
		b.put(child, child.under(here), true)
	}
}

func (b *builder) putFile(p *place, here rule) {
	switch {
	case p.source.kind == symlink:
		b.add("--symlink", p.source.target, p.path)
	case p.source.kind != special || p.hasMount():
		b.bind(p, here)
	}
}

func (b *builder) putOwn(p *place, inScaffold bool) {
	switch p.mount.Access {
	case ownProc:
		b.add("--proc", p.path)
	case ownDev:
		b.add("--dev", p.path)
		b.devOpen = len(b.args)
		b.putChildren(p, rule{})
		b.add("--remount-ro", p.path)
	case ownShm:
		b.add("--perms", "1777", "--tmpfs", p.path)
		for child := range p.children() {
			b.putInOwnFolder(child)
		}
	default:
		b.scaffold(p.path, scaffoldMode, inScaffold, func() { b.putChildren(p, rule{}) })
	}
}

// putInOwnFolder gives the folders on the way a scaffold of their own, so that they cannot be written.
func (b *builder) putInOwnFolder(p *place) {
	if p.hasMount() || p.link != "" {
		b.put(p, p.mount, p.link != "")
		return
	}
	b.scaffold(p.path, scaffoldMode, false, func() { b.putChildren(p, rule{}) })
}

// putFolder rebuilds or binds a folder. Unless mustMount is set, the sandbox has it already, with the right access.
func (b *builder) putFolder(p *place, here rule, inScaffold, mustMount bool) {
	if here.foreign() {
		b.putForeignFolder(p)
		return
	}
	if p.source.standIn {
		b.reserve(p, folder)
	}
	entries, ok := b.entriesToRebuild(p, here)
	if ok {
		b.rebuild(p, here, entries, inScaffold)
		return
	}
	if mustMount {
		b.bind(p, here)
	}
	for child := range p.children() {
		b.putInBound(child, p, here)
	}
}

// putForeignFolder binds a folder of the session's own, in which the agent may have left anything under any name.
func (b *builder) putForeignFolder(p *place) {
	b.bind(p, p.mount)
	for child := range p.children() {
		want := point{path: input.Mount(p.mount).OnHost(child.path), kind: folder, life: private}
		if child.link != "" {
			want.kind, want.target = symlink, child.link
		} else if child.hasMount() && child.source.kind != folder {
			want.kind = regular
		}
		found, err := look(want.path)
		b.fail(err)
		if !want.metBy(found) || p.source.closed {
			if p.mount.Kind != input.MountPrivate {
				continue
			}
			b.points = append(b.points, want)
		}
		if child.link == "" {
			b.putInOwnFolder(child)
		}
	}
}

// putInBound guards a place in a folder of the host that the sandbox has whole.
func (b *builder) putInBound(p, parent *place, above rule) {
	here := p.under(above)
	if p.host.kind == notThere && mayReserve(p, parent, above) {
		kind := folder
		if here.foreign() && here.shows() && p.source.kind != folder {
			kind = regular
		}
		b.reserve(p, kind)
	}
	switch {
	case !p.host.mountable():
		b.watchUnguarded(p, above)
	case here.foreign():
		if fits(p) {
			b.put(p, here, false)
		}
	case above.writes():
		// Even a folder on the way is mounted, because a mount point cannot be renamed or removed.
		if p.host.kind == folder || p.hasMount() {
			b.put(p, here, false)
		} else {
			b.bind(p, here)
		}
		b.watchGuard(p, above)
	case here.Access != input.MountRead || p.sealed():
		b.put(p, here, false)
		b.watchGuard(p, above)
	case p.host.kind != folder:
		b.watchUnguarded(p, above)
	default:
		b.putFolder(p, here, false, false)
		if hidesInside(p, here) {
			b.watchGuard(p, above)
		}
	}
}

// fits reports whether a foreign mount can go on what the host has at its path.
func fits(p *place) bool {
	isFolder := !p.mount.shows() || p.source.kind == folder
	return p.host.mountable() && isFolder == (p.host.kind == folder)
}

func mayReserve(p, parent *place, above rule) bool {
	wanted := p.leadsTo(func(r rule) bool { return r.foreign() && r.shows() || r.IfAbsent == input.AbsentReserve })
	return wanted && above.Kind != input.MountSystem && (parent.source.inode == 0 || writable(parent.path))
}

// reserve has a place made on the host, or kept there, before the sandbox starts.
func (b *builder) reserve(p *place, kind fileKind) {
	if p.source.standIn && p.source.inode == 0 {
		return
	}
	life := placeholder
	if !p.source.standIn && p.leadsTo(rule.foreign) {
		life = lasting
	}
	b.points = append(b.points, point{path: p.path, kind: kind, life: life})
	p.host = file{kind: kind, standIn: true, own: true}
	if !p.mount.foreign() {
		p.source = p.host
	}
}

// entriesToRebuild lists a folder if it is to be rebuilt.
func (b *builder) entriesToRebuild(p *place, here rule) ([]folderEntry, bool) {
	if here.writes() {
		if !mustFreeze(p) {
			return nil, false
		}
		entries, err := listFolder(p.path, maxMounts)
		if err != nil {
			b.fail(fmt.Errorf("%s cannot be given for writing, because commands must not add certain names to it and %w: "+
				"grant the folders in it instead", p.path, err))
		}
		return entries, true
	}
	if !hidesInside(p, here) {
		return nil, false
	}
	entries, err := listFolder(p.path, min(maxRebuiltEntries, maxRebuiltInAll-b.rebuilt))
	b.rebuilt += len(entries)
	return entries, err == nil
}

// hidesInside reports whether a read-only folder has something in it that is not to be as on the host.
func hidesInside(p *place, here rule) bool {
	if here.Kind == input.MountSystem {
		return false
	}
	for _, child := range p.below {
		r := child.under(here)
		if r.hides() || r.foreign() && !fits(child) || r.showsHost() && !r.writes() && hidesInside(child, r) {
			return true
		}
	}
	return false
}

// mustFreeze reports whether a writable folder has a guarded name that no mount point can hold.
func mustFreeze(p *place) bool {
	for _, child := range p.below {
		if child.host.kind == notThere && child.leadsTo(rule.forbidsMaking) {
			if p.source.inode == 0 || writable(p.path) {
				if child.leadsTo(func(r rule) bool { return r.IfAbsent == input.AbsentFreeze }) {
					return true
				}
			} else if p.source.own {
				return true
			}
		}
		// Git could not work in a frozen .git, so its links are only watched.
		guardsLink := func(r rule) bool {
			return r.IfAbsent == input.AbsentFreeze || r.forbidsMaking() && r.Kind != input.MountGit
		}
		if child.host.kind == symlink && child.leadsTo(guardsLink) && (p.source.own || writable(p.path)) {
			return true
		}
	}
	return false
}

// rebuild makes a folder part of the scaffold, with each of its entries bound into it. No other entry can appear there.
func (b *builder) rebuild(p *place, here rule, entries []folderEntry, inScaffold bool) {
	b.scaffold(p.path, scaffoldMode, inScaffold, func() {
		for _, entry := range entries {
			at := path.Join(p.path, entry.name)
			switch {
			case p.below[entry.name] != nil || entry.kind == special:
			case entry.kind == symlink:
				b.add("--symlink", entry.target, at)
			default:
				b.add(bindFlag(here)+"-try", at, at)
				b.check(at, entry.file, Check{ReadOnly: !here.writes(), Optional: true})
			}
		}
		b.putChildren(p, here)
	})
}

// scaffold makes an empty folder that is read-only once it is filled.
func (b *builder) scaffold(at string, mode uint32, inScaffold bool, fill func()) {
	if inScaffold {
		b.add("--dir", at)
		fill()
		return
	}
	b.add("--perms", strconv.FormatUint(uint64(mode), 8), "--tmpfs", at)
	fill()
	b.seal(at, mode)
}

func (b *builder) seal(at string, mode uint32) {
	b.args = append(b.args, "--remount-ro", at)
	b.check(at, file{}, Check{Tmpfs: true, Mode: mode, ReadOnly: true})
}

// mask covers a place with something that cannot be read, but for the way to the mounts below it.
func (b *builder) mask(p *place) {
	if p.source.kind != folder {
		// No device can be opened through such a bind.
		b.add("--ro-bind", "/dev/null", p.path)
		b.check(p.path, b.null, Check{ReadOnly: true})
		return
	}
	if p.source.standIn {
		b.reserve(p, folder)
	}
	mode := uint32(scaffoldMode)
	if len(p.below) == 0 || p.sealed() && !p.source.closed {
		mode = maskMode
	}
	b.scaffold(p.path, mode, false, func() { b.putChildren(p, rule{Access: input.MountHidden}) })
}

func (b *builder) bind(p *place, here rule) {
	b.add(bindFlag(here), input.Mount(here).OnHost(p.path), p.path)
	b.check(p.path, p.source, Check{ReadOnly: !here.writes()})
}

func bindFlag(r rule) string {
	if r.writes() {
		return "--bind"
	}
	return "--ro-bind"
}

func (b *builder) add(args ...string) {
	b.args = append(b.args, args...)
	b.mounts++
}

func (b *builder) check(at string, source file, check Check) {
	check.Path, check.Device, check.Inode = at, source.device, source.inode
	b.checks = append(b.checks, check)
}

// watchGuard watches a mount point on the host: when the host replaces one, the kernel takes its mount away.
func (b *builder) watchGuard(p *place, above rule) {
	if p.mount.writes() && len(p.below) == 0 {
		return
	}
	was := p.host
	if !p.hasMount() || p.mount.writes() {
		// An overlay file system gives a folder a new date when something in it is first written.
		was.born = 0
	}
	b.watches = append(b.watches, watch{path: p.path, was: was, mayGo: !above.writes() || !p.mount.forbidsMaking()})
}

// watchUnguarded watches the guarded paths at and below a place that nothing is mounted on.
func (b *builder) watchUnguarded(p *place, above rule) {
	for _, top := range p.topMounts() {
		if top.mount.hides() || above.writes() && top.mount.showsHost() && !top.mount.writes() {
			b.watches = append(b.watches, watch{path: top.path, was: top.host, mayGo: true})
		}
	}
}

func (b *builder) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}
