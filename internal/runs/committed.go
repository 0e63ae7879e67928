package runs

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/store/record"
)

// addFiles keeps those of some commits' files that the run did not just take from the folder.
func (h *history) addFiles(
	ctx context.Context, dir string, between record.Between, files []checkout.Committed, isCheckedOut bool,
) error {
	folder, err := os.OpenRoot(dir + string(filepath.Separator) + ".")
	if err != nil {
		return err
	}
	defer folder.Close()
	for _, file := range files {
		path := filepath.Join(dir, filepath.FromSlash(file.Path))
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if h.edited[path] || isReadOnly(*h.file, path) {
			continue
		}
		// Git's filters, its index and later writers also make a file differ from its commit.
		mayBeFromFolder := func() bool {
			return isCheckedOut && !h.file.Spans.Cover(checkout.TimesOf(path).Touched)
		}
		if differsFromFolder(file, file.Working(folder), mayBeFromFolder) {
			h.addFile(record.Change{
				Path: h.file.Run.Short(path), Change: changeWord(file.Before.Mode != 0, file.After.Mode != 0),
				By: record.ByCommit, Between: between,
			})
		}
	}
	return nil
}

func differsFromFolder(file checkout.Committed, working checkout.Entry, mayBeFromFolder func() bool) bool {
	switch {
	case working == file.After:
		return false
	case working == file.Before || working.Mode == 0:
		return true
	case working.ID == file.After.ID && working.ID != "":
		return false
	}
	return !mayBeFromFolder()
}

// addFile keeps the first commits in which a file changed.
func (h *history) addFile(change record.Change) {
	if _, known := h.committed[change.Path]; !known {
		h.committed[change.Path] = change
	}
}

func (h *history) listCommitted() {
	if len(h.committed) == 0 {
		return
	}
	run := &h.file.Run
	for _, path := range slices.Sorted(maps.Keys(h.committed)) {
		if len(run.Changed) < maxChanges {
			run.Changed = append(run.Changed, h.committed[path])
		} else {
			run.Unlisted++
			Doubt(run, "some files that changed only in a commit are neither listed nor in the diff")
		}
	}
	slices.SortStableFunc(run.Changed, func(a, b record.Change) int { return cmp.Compare(a.Path, b.Path) })
}

// Committed reads both versions of a file that changed only in a commit. Git may have pruned them since.
func Committed(ctx context.Context, run record.Run, change record.Change) (before, after checkout.Version, err error) {
	dir := checkoutOf(run, change.Between.Repository)
	objects, err := checkout.OpenObjects(ctx, dir)
	if err != nil {
		return before, after, err
	}
	defer objects.Close()
	name := strings.TrimPrefix(strings.TrimPrefix(run.Whole(change.Path), filepath.ToSlash(dir)), "/")
	before, err = objects.Version(change.Between.From, name)
	if err == nil {
		after, err = objects.Version(change.Between.To, name)
	}
	return before, after, err
}
