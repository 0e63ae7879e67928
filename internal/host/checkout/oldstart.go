package checkout

import (
	"context"
	"crypto/sha1"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/hostpath"
)

// maxOldFiles is how many files an [OldStart] has at most.
const maxOldFiles = 200_000

// OldStart is what a run of version 1 or 2 kept of its folder at its start. None is written any more.
type OldStart struct {
	Dir      string             `json:"dir"`
	Files    map[string]oldFile `json:"files"` // by their path from Dir, with slashes
	Head     string             `json:"head"`
	Branches map[string]string  `json:"branches"` // the last commit of each; not in version 1
	Triggers []Trigger          `json:"triggers"` // only in version 1
	Gaps     []string           `json:"gaps"`     // what could not be seen
}

type oldFile struct {
	Mode  fs.FileMode `json:"m"`
	Stamp string      `json:"s"`
	Blob  string      `json:"b"` // its id in Git, if it was read
}

// Changes gives added, changed or removed for each file that differs now, and says what could not be seen.
func (s OldStart) Changes(ctx context.Context) (changed map[string]string, gaps []string) {
	changed, seen := map[string]string{}, map[string]bool{}
	_ = filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, err error) error { // it notes its own errors
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		name, _ := filepath.Rel(s.Dir, path) // both are absolute
		name = filepath.ToSlash(name)
		switch was, existed := s.Files[name]; {
		case ctx.Err() != nil || len(seen) == maxOldFiles:
			gaps = append(gaps, fmt.Sprintf("only %d files could be compared", len(seen)))
			return fs.SkipAll
		case absent(err):
		case err != nil:
			gaps = append(gaps[:min(len(gaps), 4)], name+" could not be read")
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.IsDir():
		case !existed:
			seen[name], changed[name] = true, "added"
		case was.differsFrom(path, info):
			seen[name], changed[name] = true, "changed"
		default:
			seen[name] = true
		}
		return nil
	})
	whole := len(seen) < maxOldFiles && ctx.Err() == nil
	for name := range s.Files {
		if !seen[name] && (whole || !hostpath.Exists(filepath.Join(s.Dir, name))) {
			changed[name] = "removed"
		}
	}
	return changed, slices.Concat(s.Gaps, gaps)
}

func (f oldFile) differsFrom(path string, info fs.FileInfo) bool {
	if f.Mode != info.Mode() || f.Stamp == stamp(path, info) {
		return f.Mode != info.Mode()
	}
	if f.Blob == "" || info.Size() > maxHashedFile {
		return true
	}
	read := readFile
	if info.Mode()&fs.ModeSymlink != 0 {
		read = os.Readlink
	}
	content, err := read(path)
	return err != nil || blobID(content, sha1.Size) != f.Blob
}

// Moves gives those of the branches and of the commit that is checked out. Only a .git folder was read at the start.
func (s OldStart) Moves() (moves []RefMove) {
	if !isDir(filepath.Join(s.Dir, ".git")) {
		return nil
	}
	refs := ReadRefs(s.Dir, nil)
	switch {
	case refs.problem == nil:
	case s.Head == "": // it could not be read at the start either
		return nil
	default:
		return []RefMove{{Ref: UnknownRefs, To: refs.problem.Error()}}
	}
	all := refs.All()
	for _, ref := range slices.Sorted(maps.Keys(all)) {
		name, isBranch := strings.CutPrefix(ref, Branches)
		if isBranch && all[ref] != s.Branches[name] {
			moves = append(moves, RefMove{ref, s.Branches[name], all[ref]})
		}
	}
	return append(moves, RefMove{Head, s.Head, refs.Resolve(refs.head)})
}
