package checkout

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Limits on a snapshot. A file past the last two is compared by its size and times.
const (
	maxSnapshotFiles = 200_000
	maxHashedFile    = 1 << 20
	maxHashedBytes   = 32 << 20
)

// Snapshot is the state of a folder, without its contents.
type Snapshot struct {
	Dir      string            `json:"dir"`
	Files    map[string]file   `json:"files"` // by their path from Dir, with slashes
	Head     string            `json:"head"`
	Branches map[string]string `json:"branches,omitempty"` // the last commit of each
	// Triggers are only in the snapshot of a run of version 1.
	Triggers []Trigger `json:"triggers,omitempty"`
	// Gaps say what could not be seen.
	Gaps []string `json:"gaps"`
}

type file struct {
	Mode  fs.FileMode `json:"m"`
	Stamp string      `json:"s"`
	Blob  string      `json:"b,omitempty"` // its id in Git
}

// Change is a file that was added, changed or removed.
type Change struct {
	Path   string `json:"path"`
	Change string `json:"change"`
}

// Take looks at a canonical folder. It reads again only the files that have been touched since an earlier snapshot.
func Take(ctx context.Context, dir string, earlier map[string]file) Snapshot {
	s, budget := Snapshot{Dir: dir, Files: map[string]file{}}, int64(maxHashedBytes)
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // it notes its own errors
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		switch {
		case ctx.Err() != nil || len(s.Files) == maxSnapshotFiles:
			s.Gaps = append(s.Gaps, fmt.Sprintf("only %d files could be compared", len(s.Files)))
			return fs.SkipAll
		case absent(err):
			return nil
		case err != nil:
			s.Gaps = append(s.Gaps[:min(len(s.Gaps), 4)], fmt.Sprintf("%s could not be read", s.relative(path)))
			return nil
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		}
		if !entry.IsDir() {
			name, now := s.relative(path), file{Mode: info.Mode(), Stamp: stamp(path, info)}
			if was := earlier[name]; was.Stamp == now.Stamp {
				now.Blob = was.Blob
			} else if info.Size() <= min(budget, maxHashedFile) {
				now.Blob, budget = blobOf(path, info), budget-info.Size()
			}
			s.Files[name] = now
		}
		return nil
	})
	refs := ReadRefs(dir, nil)
	s.Head, s.Branches = refs.Resolve(refs.Value(Head)), map[string]string{}
	for ref, id := range refs.All() {
		if name, isBranch := strings.CutPrefix(ref, Branches); isBranch && id != "" {
			s.Branches[name] = id
		}
	}
	return s
}

// stamp changes with a file, even with one whose size and time of modification were kept.
func stamp(path string, info fs.FileInfo) string {
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), changedAt(path))
}

func (s Snapshot) relative(path string) string {
	name, _ := filepath.Rel(s.Dir, path) // both are absolute
	return filepath.ToSlash(name)
}

func blobOf(path string, info fs.FileInfo) string {
	read := readFile
	if info.Mode()&fs.ModeSymlink != 0 {
		read = os.Readlink
	}
	content, err := read(path)
	if err != nil {
		return ""
	}
	return blobID(content, 20)
}

// Since lists what has changed since an earlier snapshot, in the folder or only in its commits.
func (s *Snapshot) Since(ctx context.Context, earlier Snapshot) []Change {
	changed := map[string]string{}
	whole := len(s.Files) < maxSnapshotFiles && len(earlier.Files) < maxSnapshotFiles && ctx.Err() == nil
	for name, now := range s.Files {
		switch was, existed := earlier.Files[name]; {
		case !existed:
			changed[name] = "added"
		case was.Mode != now.Mode || was.Stamp != now.Stamp && (was.Blob == "" || was.Blob != now.Blob):
			changed[name] = "changed"
		}
	}
	for name := range earlier.Files {
		if _, exists := s.Files[name]; !exists {
			if _, err := os.Lstat(filepath.Join(s.Dir, name)); whole || absent(err) {
				changed[name] = "removed"
			}
		}
	}
	committed, err := commitsBetween(ctx, s.Dir, earlier.Head, s.Head)
	for _, name := range slices.Sorted(maps.Keys(s.Branches)) {
		if tip := s.Branches[name]; tip != s.Head && err == nil {
			var aside map[string]string
			aside, err = commitsBetween(ctx, s.Dir, cmp.Or(earlier.Branches[name], earlier.Head), tip)
			maps.Copy(committed, aside)
		}
	}
	if err != nil {
		s.Gaps = append(s.Gaps, "the commits could not be read")
	}
	for name, blob := range committed {
		// What was already in the folder, and only committed, is no change.
		switch was, existed := earlier.Files[name]; {
		case changed[name] != "" || existed && cmp.Or(was.Blob, blob) == blob && blob != "" || !existed && blob == "":
		case blob == "":
			changed[name] = "removed"
		case existed:
			changed[name] = "changed"
		default:
			changed[name] = "added"
		}
	}
	changes := make([]Change, 0, len(changed))
	for name, change := range changed {
		changes = append(changes, Change{name, change})
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return changes
}

// commitsBetween gives the id of each file that differs between two commits, or "" for one that the second lacks.
func commitsBetween(ctx context.Context, dir, from, to string) (map[string]string, error) {
	blobs := map[string]string{}
	if from == to || to == "" {
		return blobs, nil
	}
	objects, err := OpenObjects(ctx, dir)
	if err != nil {
		return blobs, err
	}
	defer objects.Close()
	files, err := objects.Between(from, to)
	for _, file := range files {
		blobs[file.Path] = file.After.ID
	}
	return blobs, err
}
