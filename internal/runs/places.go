package runs

import (
	"context"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/store/record"
)

// Known is what the last look at a run's folders has found.
type Known struct {
	Repositories []string // the folders with a .git
	Touched      []string // the trees that were left out, and in which something has changed
}

// SurveyKnown notes what the host would run in a turn's workspace and in some repositories, before a command could
// change that. It walks no tree, and looks at each folder only once in a run.
func SurveyKnown(file *record.RunFile, user checkout.User, repositories []string) {
	watch, first := watchOf(*file), len(file.Start.Surveyed) == 0
	fresh := slices.DeleteFunc(append([]string{watch.Dir}, repositories...), func(dir string) bool {
		_, surveyed := file.Start.Surveyed[dir]
		return surveyed || dir == ""
	})
	if len(fresh) == 0 {
		return
	}
	watch.User, file.Start.User = user, user
	if file.Start.ClockBase.IsZero() {
		file.Start.ClockBase = checkout.ClockBase()
	}
	// A file tool may have come before the first command, and a later repository may be a command's work.
	mayBeOwn := func(trigger checkout.Trigger) bool {
		if !first {
			return !predates(trigger, *file)
		}
		return slices.ContainsFunc(trigger.Files(), func(path string) bool {
			touched := checkout.TimesOf(path).Touched
			return !touched.Before(file.Run.StartedAt) && touched.Before(time.Now())
		})
	}
	surveyed, seen := map[string]bool{}, knownBefore(*file)
	maps.Copy(surveyed, file.Start.Surveyed) // a copy of the file may share it
	for _, dir := range fresh {
		if _, done := surveyed[dir]; !done {
			old := unseen(slices.DeleteFunc(watch.In(dir), mayBeOwn), seen)
			file.Before, surveyed[dir] = append(slices.Clip(file.Before), old...), first
		}
	}
	file.Start.Surveyed = surveyed
}

// searchFollowed gives the triggers of each repository in which a followed run could have left one.
func searchFollowed(
	ctx context.Context, file *record.RunFile, edits []checkpoint.Edit, known *Known,
) iter.Seq2[string, []checkout.Trigger] {
	watch := watchOf(*file)
	return func(yield func(string, []checkout.Trigger) bool) {
		places := aboveEdits(edits)
		places[watch.Dir] = true
		switch {
		case len(file.Spans) == 0:
		case known == nil:
			for dir, triggers := range searchAll(ctx, file) {
				delete(places, dir)
				if !yield(dir, triggers) {
					return
				}
			}
		default:
			known.addTo(ctx, places, edits)
		}
		for _, dir := range slices.Sorted(maps.Keys(places)) {
			if ctx.Err() != nil || !yield(dir, watch.In(dir)) {
				return
			}
		}
	}
}

// aboveEdits also finds a bare repository, and a folder that has been closed.
func aboveEdits(edits []checkpoint.Edit) map[string]bool {
	places := map[string]bool{}
	for _, edit := range edits {
		dir := edit.Path
		if !edit.After.IsFolder() {
			dir = filepath.Dir(dir)
		}
		for ; !places[dir]; dir = filepath.Dir(dir) {
			places[dir] = true
		}
	}
	maps.DeleteFunc(places, func(dir string, _ bool) bool { return filepath.Base(dir) == ".git" })
	return places
}

// addTo walks only where the look did not go: in Git's own folders, and in the trees that it left out.
func (k Known) addTo(ctx context.Context, places map[string]bool, edits []checkpoint.Edit) {
	trees := slices.Clone(k.Touched)
	for _, dir := range k.Repositories {
		places[dir], trees = true, append(trees, filepath.Join(dir, ".git"))
	}
	for _, edit := range edits {
		if edit.After.Kind == checkpoint.LeftOut && !slices.Contains(k.Touched, edit.Path) {
			trees = append(trees, edit.Path)
		}
	}
	for _, tree := range trees {
		var skipped []string
		if filepath.Base(tree) == ".git" {
			skipped = []string{filepath.Join(tree, "objects")}
		}
		for dir := range checkout.RepositoriesIn(ctx, tree, skipped) {
			if filepath.Base(dir) != ".git" {
				places[dir] = true
			}
		}
	}
}
