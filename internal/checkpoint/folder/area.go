package folder

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/hostpath"
)

// A directory is named by its path from the area's root. These two names are stored.
const (
	header = ""  // stands for the folder above the root, and lists only the root
	top    = "." // the root itself
)

const gitName = ".git"

func join(dir, name string) string {
	switch dir {
	case header:
		return top
	case top:
		return name
	}
	return dir + "/" + name
}

// split undoes join, but does not know the name of the top.
func split(dir string) (parent, name string) {
	if dir == top {
		return header, ""
	}
	slash := strings.LastIndexByte(dir, '/')
	if slash < 0 {
		return top, dir
	}
	return dir[:slash], dir[slash+1:]
}

// depth is 0 for the top.
func depth(dir string) int {
	if dir == top || dir == header {
		return 0
	}
	return strings.Count(dir, "/") + 1
}

type area struct {
	root, name string
	except     []string
	hidden     map[string]map[string]bool // the names of the exceptions, by directory
}

func newArea(given checkout.Area) area {
	a := area{root: given.Dir, name: filepath.Base(given.Dir), except: given.Except}
	if filepath.Dir(a.root) == a.root {
		a.name = "."
	}
	a.hidden = map[string]map[string]bool{}
	for _, path := range given.Except {
		dir, name := header, a.name
		if !hostpath.Contains(path, a.root) {
			inner, inside := relative(a.root, path)
			if !inside {
				continue
			}
			dir, name = split(inner)
		}
		if a.hidden[dir] == nil {
			a.hidden[dir] = map[string]bool{}
		}
		a.hidden[dir][name] = true
	}
	return a
}

func (a area) isExcepted() bool { return a.hidden[header] != nil }

func (a area) excepts(path string) bool {
	return slices.ContainsFunc(a.except, func(except string) bool { return hostpath.Contains(except, path) })
}

// path gives a directory's, as the host spells it.
func (a area) path(dir string) string {
	if dir == header {
		return filepath.Dir(a.root)
	}
	return filepath.Join(a.root, dir)
}

func (a area) split(dir string) (parent, name string) {
	if dir == top {
		return header, a.name
	}
	return split(dir)
}

func relative(root, path string) (inner string, inside bool) {
	if !hostpath.Contains(root, path) {
		return "", false
	}
	inner, err := filepath.Rel(root, path)
	return filepath.ToSlash(inner), err == nil
}
