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

type pattern struct {
	gitignore.Pattern
	// A bare name is tried on a path's last part alone. The library would try each, so that !src would bring back all
	// that is ignored in src.
	isBare bool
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
		isBare := !strings.Contains(strings.TrimSuffix(strings.TrimRight(line, " "), "/"), "/")
		next.patterns = append(next.patterns, pattern{gitignore.ParsePattern(line, nil), isBare})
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
			from := file.depth
			if p.isBare {
				from = len(path) - 1
			}
			if result := p.Match(path[from:], isDir); result != gitignore.NoMatch {
				return result
			}
		}
	}
	return gitignore.NoMatch
}
