package restore

import (
	"context"
	"slices"
	"time"
)

// laterRuns names, for each path that has changed since the run, the last run that has an edit there.
func (j *job) laterRuns(ctx context.Context) (map[string]string, error) {
	latest := map[string]time.Time{}
	for n := range j.root.all() {
		if n.edit != nil && n.problem != nil && explain(n.problem).reason == ChangedSince {
			latest[n.path] = n.edit.At
		}
	}
	if len(latest) == 0 {
		return nil, nil
	}
	top := j.root
	for top.edit == nil && len(top.kids) == 1 {
		top = top.kids[0]
	}
	near, err := j.book.Store.RunsAt(ctx, top.path)
	if err != nil {
		return nil, err
	}
	by := map[string]string{}
	for _, file := range slices.Backward(j.book.Files) {
		name := file.Name()
		earlier := name < j.run.Name() && !file.Unfinished() && file.Run.EndedAt.Before(j.run.Run.StartedAt)
		if _, isNear := slices.BinarySearch(near, name); !isNear || earlier || name == j.run.Name() {
			continue
		}
		edits, err := j.book.Store.Edits(ctx, name)
		if err != nil {
			return nil, err
		}
		for _, edit := range edits {
			if since, changed := latest[edit.Path]; changed && !edit.At.Before(since) {
				latest[edit.Path], by[edit.Path] = edit.At, file.Run.ShownID()
			}
		}
	}
	return by, nil
}
