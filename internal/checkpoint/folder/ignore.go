package folder

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/checkpoint"
)

// ignores says what Git would ignore, for one look. It reads rules and indexes only when it is asked.
type ignores struct {
	area       area
	cursor     *cursor
	known      *tree
	limit      usage
	scopes     map[string]*scope // by directory
	allowances map[string]*usage // what is left for each ignored folder

	patterns, tracked int // how many it holds, of all files and indexes
}

// These bound the memory of a look at very many rules or repositories.
const maxPatternsInAll, maxTrackedInAll = 100_000, 1_000_000

// scope is what holds for the entries of one directory.
type scope struct {
	path       []string // from the top of its repository, or else from the root
	rules      *rules
	repository *repository
	ignoredAs  string // the highest ignored directory that it lies in or is, if any
}

func newIgnores(a area, c *cursor, known *tree, limit usage) *ignores {
	return &ignores{
		area: a, cursor: c, known: known, limit: limit, scopes: map[string]*scope{}, allowances: map[string]*usage{},
	}
}

func (g *ignores) ignoresFile(dir, name string) bool { return g.scope(dir).ignores(name, false) }

// ignoresFolder is false for one in which Git tracks something.
func (g *ignores) ignoresFolder(dir string) bool {
	parent, name := split(dir)
	return dir != top && g.scope(parent).ignores(name, true)
}

func (s *scope) ignores(name string, isDir bool) bool {
	path := s.pathOf(name)
	return (s.ignoredAs != "" || s.rules.exclude(path, isDir)) && !s.repository.tracks(strings.Join(path, "/"))
}

func (s *scope) pathOf(name string) []string { return append(slices.Clip(s.path), name) }

func (g *ignores) scope(dir string) *scope {
	if g.scopes[dir] != nil {
		return g.scopes[dir]
	}
	s := &scope{}
	if dir != top {
		parent, name := split(dir)
		above := g.scope(parent)
		*s = *above
		s.path = above.pathOf(name)
		if s.ignoredAs == "" && s.rules.exclude(s.path, true) {
			s.ignoredAs = dir
		}
	}
	if opened, err := g.cursor.reach(dir); err == nil {
		here := source{g, opened}
		if dir == top && !here.has(gitName) {
			s = g.inherited()
		}
		s.enter(here)
	}
	g.scopes[dir] = s
	return s
}

// enter adds what a directory itself holds.
func (s *scope) enter(dir source) {
	if dir.has(gitName) {
		*s = scope{repository: openRepository(dir)}
		s.add(dir.ignores, s.repository.excludes())
	}
	if dir.has(ignoreName) {
		s.add(dir.ignores, dir.text(ignoreName))
		s.rules.isOwn = true
	}
}

func (s *scope) add(g *ignores, text string) {
	if g.patterns > maxPatternsInAll {
		text = ""
	}
	s.rules = s.rules.with(text, len(s.path))
	g.patterns += len(s.rules.patterns)
}

// inherited gives the root the rules of a checkout that it lies in, unless they ignore all of it.
func (g *ignores) inherited() *scope {
	var way []source
	for path := g.area.root; len(way) == 0 || !way[len(way)-1].has(gitName); {
		if path == filepath.Dir(path) {
			return &scope{}
		}
		path = filepath.Dir(path)
		opened, err := checkpoint.PassDir(path)
		if err != nil {
			return &scope{}
		}
		defer opened.Close()
		way = append(way, source{g, opened})
	}
	s := &scope{}
	inner, _ := relative(way[len(way)-1].file.Name(), g.area.root)
	for i, name := range strings.Split(inner, "/") {
		s.enter(way[len(way)-1-i])
		s.path = s.pathOf(name)
		if s.rules.exclude(s.path, true) {
			s.rules = nil
		}
	}
	return s
}

// admit reports whether an ignored folder is small. New folders in an ignored one share what that may hold, or each
// package in a node_modules that was first seen empty would count as small.
func (g *ignores) admit(ctx context.Context, dir string) bool {
	parent, _ := split(dir)
	above := g.scope(parent)
	highest := cmp.Or(above.ignoredAs, dir)
	// A pattern such as node_modules/* ignores a folder in all but name.
	if above.ignoredAs == "" && parent != top && len(above.path) > 0 && above.rules.exclude(above.pathOf("\x00"), true) {
		highest = parent
	}
	if g.allowances[highest] == nil {
		left := g.limit
		g.deductKnown(highest, &left)
		g.allowances[highest] = &left
	}
	left := *g.allowances[highest]
	if !g.fits(ctx, dir, &left) {
		return false
	}
	*g.allowances[highest] = left
	return true
}

func (g *ignores) deductKnown(dir string, left *usage) {
	known := g.known.listings[dir]
	*left = left.minus(usageOf(dir, known))
	for _, name := range known.folders() {
		if left.entries >= 0 {
			g.deductKnown(join(dir, name), left)
		}
	}
}

// fits does not count large files, which are left out one by one.
func (g *ignores) fits(ctx context.Context, dir string, left *usage) bool {
	opened, err := g.cursor.open(dir)
	if err != nil {
		return true // its visit finds out why
	}
	names, err := readNames(opened, max(0, left.entries))
	left.entries -= len(names)
	var folders []string
	for _, name := range names {
		if g.area.hidden[dir][name] {
			continue
		}
		switch state := checkpoint.StatAt(opened, name); state.Kind {
		case checkpoint.Folder:
			folders = append(folders, join(dir, name))
		case checkpoint.File:
			*left.bytes(state.Stamp.Size) -= state.Stamp.Size
		}
	}
	_ = opened.Close()
	if err != nil || left.small < 0 || depth(dir) > maxDepth || ctx.Err() != nil {
		return false
	}
	return !slices.ContainsFunc(folders, func(inner string) bool { return !g.fits(ctx, inner, left) })
}
