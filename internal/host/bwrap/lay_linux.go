package bwrap

import (
	"errors"
	"fmt"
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
	b := builder{Layout: &Layout{walls: walls, network: walls.Network}, disk: disk{}}
	root, err := survey(walls, b.disk)
	if err != nil {
		return nil, err
	}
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
	disk            disk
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
		b.reserve(p)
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
		} else if !child.needsFolder() {
			want.kind = regular
		}
		found, err := b.disk.look(want.path)
		b.fail(err)
		if !want.metBy(found) {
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
		b.reserve(p)
	}
	mode := uint32(scaffoldMode)
	if len(p.below) == 0 || p.sealed() {
		mode = maskMode
	}
	b.scaffold(p.path, mode, false, func() { b.putChildren(p, rule{Access: input.MountHidden}) })
}

func (b *builder) bind(p *place, here rule) {
	b.add(bindFlag(here), input.Mount(here).OnHost(p.path), p.path)
	b.check(p.path, p.source, Check{ReadOnly: !here.writes(), Private: here.Kind == input.MountPrivate})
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

func (b *builder) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}
