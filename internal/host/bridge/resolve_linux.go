package bridge

import (
	"errors"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/input"
)

const (
	none     = -1 // in place of a descriptor
	maxLinks = 40 // as in the kernel
)

// node is one name on the way along a path.
type node struct {
	parent *node
	path   string      // in the sandbox, with no link in it
	mount  input.Mount // the one that decides on it

	// Its place on the host: a name in its parent, or else, for a graft, in the folder that holds the mount's source.
	name   string
	graft  bool
	holder int

	fd   int    // none unless the host has it
	kind uint32 // such as S_IFDIR, or 0 if it is absent. A folder or a link may be one that only the sandbox has
	info unix.Stat_t
}

// folder gives the descriptor in which the node has its name.
func (n *node) folder() int {
	if n.graft {
		return n.holder
	}
	return n.parent.fd
}

func (n *node) absent() bool { return n.kind == 0 }

func (n *node) isMount() bool { return n.mount.Path == n.path }

// pinned is a path to the very file that the node found, whatever has its name by now.
func (n *node) pinned() string { return "/proc/self/fd/" + strconv.Itoa(n.fd) }

func (n *node) reopen(flags int) (*os.File, error) {
	return os.OpenFile(n.pinned(), flags|unix.O_NONBLOCK, 0) // a command's lease on it must not make remit wait
}

// resolve walks along a path as the kernel would in the sandbox. It goes on past absent names, which a write may make.
func (o *operation) resolve(whole string, followLast bool) (*node, error) {
	if !path.IsAbs(whole) {
		return nil, unix.EINVAL
	}
	if len(whole) >= unix.PathMax {
		return nil, unix.ENAMETOOLONG
	}
	root := &node{path: "/", fd: none, kind: unix.S_IFDIR}
	root.parent = root
	root.mount, _ = o.walls.Covering("/")
	if root.mount.Shows() {
		if err := o.lookUp(root); err != nil {
			return nil, err
		}
	}
	at, rest, links := root, namesIn(whole), 0
	for len(rest) > 0 {
		name := rest[0]
		rest = rest[1:]
		switch {
		case !at.absent() && at.kind != unix.S_IFDIR:
			return nil, unix.ENOTDIR
		case name == ".." && at.absent():
			return nil, unix.ENOENT
		case name == "..":
			at = at.parent
			continue
		}
		next, err := o.step(at, name)
		if errors.Is(err, errUnseen) {
			return nil, o.unseen(next.mount, path.Join(next.path, path.Join(rest...)))
		}
		if err != nil {
			return nil, err
		}
		if next.kind != unix.S_IFLNK || (len(rest) == 0 && !followLast) {
			at = next
			continue
		}
		links++
		if links > maxLinks {
			return nil, unix.ELOOP
		}
		target, err := o.targetOf(next)
		if err != nil {
			return nil, err
		}
		if path.IsAbs(target) {
			at = root
		}
		rest = append(namesIn(target), rest...)
		if len(o.opened) > unix.PathMax { // long links could otherwise use up remit's descriptors
			return nil, unix.ELOOP
		}
	}
	return at, nil
}

func namesIn(whole string) []string {
	return slices.DeleteFunc(strings.Split(whole, "/"), func(name string) bool { return name == "" || name == "." })
}

// errUnseen is what step gives, with the node, for a name that the walls do not show.
var errUnseen = errors.New("not in the sandbox")

// step finds a name in a folder. The walls are asked before the disk, so a refusal says nothing of what is there.
func (o *operation) step(parent *node, name string) (*node, error) {
	n := &node{parent: parent, path: path.Join(parent.path, o.asInWalls(parent, name)), name: name, fd: none}
	n.mount, _ = o.walls.Covering(n.path)
	switch {
	case o.walls.LinkAt(n.path) != "":
		n.kind = unix.S_IFLNK
	case n.mount.Shows():
		if err := o.lookUp(n); err != nil {
			return nil, err
		}
		if n.kind != unix.S_IFDIR && o.holdsGraft(n) {
			n.fd, n.kind, n.info = none, unix.S_IFDIR, unix.Stat_t{}
		}
	case o.leadsOn(n.path):
		n.kind = unix.S_IFDIR
	default:
		return n, errUnseen
	}
	return n, nil
}

// lookUp finds what the host has for a node that the walls show.
func (o *operation) lookUp(n *node) (err error) {
	n.graft = n.path == "/" || (n.isMount() && isGraft(n.mount, n.parent.mount))
	if n.graft {
		n.name = path.Base(n.mount.Source)
		n.holder, err = o.openHostFolder(path.Dir(n.mount.Source))
	}
	if err == nil && n.folder() != none {
		n.fd, err = o.open(n.folder(), n.name, 0)
	}
	if errors.Is(err, unix.ENOENT) {
		return nil
	}
	if err != nil || n.fd == none {
		return err
	}
	err = unix.Fstat(n.fd, &n.info)
	n.kind = n.info.Mode & unix.S_IFMT
	return err
}

func (o *operation) targetOf(link *node) (string, error) {
	if link.fd == none {
		return o.walls.LinkAt(link.path), nil
	}
	target := make([]byte, unix.PathMax)
	size, err := unix.Readlinkat(link.fd, "", target)
	if err != nil {
		return "", err
	}
	return string(target[:size]), nil
}
