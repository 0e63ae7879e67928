package folder

import (
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

const ignoreName = ".gitignore"

// Patterns past these limits are dropped, so that a hostile file cannot make a look slow. More is covered then.
const maxPatterns, maxPatternBytes = 2000, 256

// usual stands in where there is no .gitignore.
var usual = (*rules)(nil).with(`
node_modules/
bower_components/
.npm/
.pnpm-store/
.next/
.venv/
venv/
__pycache__/
.tox/
.mypy_cache/
.pytest_cache/
.ruff_cache/
.cache/
.gradle/
.terraform/
`, 0)

// rules are the patterns of one file, with those of the files above it.
type rules struct {
	patterns []pattern
	depth    int // of the file's directory
	above    *rules
	total    int
	isOwn    bool // whether this file or one above is a .gitignore
}

// pattern matches a path itself. The library's also matches all that lies below, so that !src would bring back what is
// ignored in src.
type pattern struct {
	gitignore.Pattern
	isBare bool // it has no slash but at its end
	parts  int  // of the paths that it can match, or 0 for any number
}

func parsePattern(line string) pattern {
	p := pattern{Pattern: gitignore.ParsePattern(line, nil)}
	glob := strings.TrimSuffix(strings.TrimRight(strings.TrimPrefix(line, "!"), " "), "/")
	p.isBare = !strings.Contains(glob, "/")
	if !p.isBare && !strings.Contains(glob, "**") {
		p.parts = strings.Count(strings.TrimPrefix(glob, "/"), "/") + 1
	}
	return p
}

func (p pattern) match(path []string, isDir bool) gitignore.MatchResult {
	if p.isBare {
		path = path[len(path)-1:]
	}
	if p.parts != 0 && p.parts != len(path) {
		return gitignore.NoMatch
	}
	return p.Match(path, isDir)
}

func (r *rules) with(text string, depth int) *rules {
	next := &rules{depth: depth, above: r}
	if r != nil {
		next.total, next.isOwn = r.total, r.isOwn
	}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) == "" || line[0] == '#' || len(line) > maxPatternBytes || next.total >= maxPatterns {
			continue
		}
		next.total++
		next.patterns = append(next.patterns, parsePattern(line))
	}
	return next
}

// exclude does not ask about the folders on the way.
func (r *rules) exclude(path []string, isDir bool) bool {
	result := r.match(path, isDir)
	if result == gitignore.NoMatch && (r == nil || !r.isOwn) {
		result = usual.match(path, isDir)
	}
	return result == gitignore.Exclude
}

func (r *rules) match(path []string, isDir bool) gitignore.MatchResult {
	for file := r; file != nil; file = file.above {
		for _, p := range slices.Backward(file.patterns) {
			if result := p.match(path[file.depth:], isDir); result != gitignore.NoMatch {
				return result
			}
		}
	}
	return gitignore.NoMatch
}
