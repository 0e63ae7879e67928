package runs

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/store/record"
)

// addEmptiedRepositories lists each .git that has lost its HEAD or a branch's commit and is still there, as after
// "rm -rf" in a sandbox that mounts it, or with "git init" after that. No edit tells of that.
func addEmptiedRepositories(ctx context.Context, run *record.Run, moves []checkpoint.Move, edits []checkpoint.Edit) {
	emptied, tips := map[string]bool{}, map[string][]string{}
	for _, move := range moves {
		if move.Ref == checkout.Head && move.From != "" && move.To == "" {
			emptied[move.Repository] = true
		} else if strings.HasPrefix(move.Ref, checkout.Branches) {
			tips[move.Repository] = append(tips[move.Repository], move.From)
		}
	}
	for dir, ids := range tips {
		emptied[dir] = emptied[dir] || len(goneCommits(ctx, dir, ids)) > 0
	}
	for _, dir := range slices.Sorted(maps.Keys(emptied)) {
		own := filepath.Join(dir, ".git")
		told := func(edit checkpoint.Edit) bool { return hostpath.Contains(own, edit.Path) }
		if emptied[dir] && !slices.ContainsFunc(edits, told) {
			why := checkpoint.State{Kind: checkpoint.Repository}.WhyNotKept()
			run.Changed = append(run.Changed, record.Change{
				Path: run.Short(own), Change: "changed", By: checkpoint.ByCommand, CannotUndo: why,
			})
		}
	}
}

// goneCommits gives those of some references' values that a checkout can no longer read. It gives none where it cannot
// tell, as in one that borrows another's objects.
func goneCommits(ctx context.Context, dir string, values []string) (gone []string) {
	ids := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return !checkout.IsID(value) })
	if len(ids) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	objects, err := checkout.OpenObjects(ctx, dir)
	if err != nil {
		return nil
	}
	defer objects.Close()
	for _, id := range ids[:min(len(ids), maxBranches)] {
		if _, err := objects.Between(id, id); err != nil && ctx.Err() == nil {
			gone = append(gone, id)
		}
	}
	if len(gone) == 0 {
		return nil
	}
	_, err = os.Lstat(filepath.Join(checkout.ReadRefs(dir, nil).Shared(), "objects", "info", "alternates"))
	if !checkpoint.IsAbsent(err) {
		return nil
	}
	return gone
}
