package runs

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"time"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/store/record"
)

// CodePlanted is the code of a run's findings.
const CodePlanted = "git.planted"

const maxFindings = 1000

// overflow stands for the findings that are not listed.
var overflow = record.Planted{
	Code: CodePlanted, Severity: "error", Path: ".", What: fmt.Sprintf("more than %d hooks or settings", maxFindings),
}

func watchOf(file record.RunFile) checkout.Watch {
	return checkout.Watch{
		Dir: filepath.FromSlash(file.Run.Workspace), User: file.Start.User, Others: file.Writable,
		// What a followed run could write is asked of each trigger.
		Unconfined: file.Followed || file.Run.Authority.Unrestricted && len(file.Writable) == 0,
	}
}

// Survey notes what the host would run in the folder of a run that has not acted yet. If that outlasts
// its patience, it gives a function that finishes the search while the run goes on.
func Survey(
	ctx context.Context, file *record.RunFile, user checkout.User, patience time.Duration,
) (rest func() []checkout.Trigger) {
	file.Start = record.Start{User: user, ClockBase: checkout.ClockBase()}
	began, found, timeUp := *file, make(chan []checkout.Trigger), time.After(patience)
	go func() {
		defer close(found)
		for _, triggers := range watchOf(began).Search(ctx) {
			found <- triggers
		}
	}()
	rest = func() (old []checkout.Trigger) {
		for triggers := range found {
			for _, trigger := range triggers {
				if predates(trigger, began) {
					old = append(old, trigger)
				}
			}
		}
		return old
	}
	for seen := map[checkout.Trigger]bool{}; ; {
		select {
		case <-timeUp:
			return rest
		case triggers, more := <-found:
			if !more {
				file.Start.Whole = ctx.Err() == nil
				return nil
			}
			file.Before = append(file.Before, unseen(triggers, seen)...)
		}
	}
}

// unseen gives the triggers that are not in the set, and adds them to it.
func unseen(triggers []checkout.Trigger, seen map[checkout.Trigger]bool) (fresh []checkout.Trigger) {
	for _, trigger := range triggers {
		if !seen[trigger] {
			seen[trigger], fresh = true, append(fresh, trigger)
		}
	}
	return fresh
}

func knownBefore(file record.RunFile) map[checkout.Trigger]bool {
	known := map[checkout.Trigger]bool{}
	unseen(file.Before, known)
	return known
}

// isClockSteady is false once the clock has been set, after which the times of files prove nothing.
func isClockSteady(file record.RunFile) bool {
	then := file.Start.ClockBase
	steady := then.IsZero() || checkout.ClockBase().Sub(then).Abs() < time.Second
	return steady && !time.Now().Before(file.Run.StartedAt)
}

func predates(trigger checkout.Trigger, file record.RunFile) bool {
	return isClockSteady(file) && trigger.UntouchedSince(watchOf(file).Dir, file.Run.StartedAt)
}

func searchAll(ctx context.Context, file *record.RunFile) iter.Seq2[string, []checkout.Trigger] {
	watch := watchOf(*file)
	watch.OnLimit = func() {
		Doubt(&file.Run, fmt.Sprintf("outside the workspace, only the nearest %d folders were searched for hooks",
			checkout.MaxOtherFolders))
	}
	return watch.Search(ctx)
}

// findAnyNew is for a run that was not followed. It takes for planted whatever cannot be shown to have been there at
// the start.
func findAnyNew(ctx context.Context, file *record.RunFile) {
	old := map[checkout.Trigger]bool{}
	listFindings(ctx, file, searchAll(ctx, file), func(repository string, trigger checkout.Trigger) bool {
		// The search at the start may have met its limit before this repository.
		surveyed := file.Start.Whole && hostpath.Contains(watchOf(*file).Dir, repository)
		if !surveyed && predates(trigger, *file) {
			file.Before = append(slices.Clip(file.Before), unseen([]checkout.Trigger{trigger}, old)...)
			return false
		}
		if !file.Start.Whole {
			Doubt(&file.Run, "the search at the start did not end in time, so a finding may be older than the run")
		}
		return true
	})
}

// listFindings asks about each trigger that is not known from the start, in each repository where it would run.
func listFindings(
	ctx context.Context, file *record.RunFile, search iter.Seq2[string, []checkout.Trigger],
	isPlanted func(repository string, trigger checkout.Trigger) bool,
) {
	top, seen, listed := watchOf(*file).Dir, knownBefore(*file), map[record.Planted]bool{}
	var findings []record.Planted
	var repositories []string
	for repository, triggers := range search {
		for _, trigger := range triggers {
			if seen[trigger] || !isPlanted(repository, trigger) {
				continue
			}
			found := plantedAs(trigger, top)
			if len(findings) >= maxFindings && !listed[found] {
				found = overflow
			}
			if !listed[found] {
				listed[found], findings, repositories = true, append(findings, found), append(repositories, repository)
			}
		}
	}
	if ctx.Err() == nil {
		file.Run.Findings, file.Repositories = findings, slices.Compact(repositories)
	}
}

func plantedAs(trigger checkout.Trigger, top string) record.Planted {
	name, _ := filepath.Rel(top, trigger.Path) // there is none to another drive
	name = filepath.ToSlash(cmp.Or(name, trigger.Path))
	return record.Planted{Code: CodePlanted, Severity: "error", Path: name, What: trigger.What}
}

// Standing gives those of a run's findings that are still there.
func Standing(ctx context.Context, file record.RunFile) []record.Planted {
	if len(file.Run.Findings) == 0 {
		return nil
	}
	watch, seen, present := watchOf(file), knownBefore(file), map[record.Planted]bool{}
	hidden := false
	for _, dir := range placesOf(file) {
		for _, trigger := range unseen(watch.In(dir), seen) {
			present[plantedAs(trigger, watch.Dir)], hidden = true, hidden || trigger.What == checkout.Unreadable
		}
	}
	if slices.Contains(file.Run.Findings, overflow) {
		anew := file
		anew.Run.Uncertain = nil
		if file.Followed {
			FindPlanted(ctx, &anew, nil, nil)
		} else {
			findAnyNew(ctx, &anew)
		}
		present[overflow] = len(anew.Run.Findings) > 0
	}
	return slices.DeleteFunc(slices.Clone(file.Run.Findings), func(found record.Planted) bool {
		mayBeHidden := hidden && hostpath.Exists(found.In(file.Run))
		return !present[found] && !mayBeHidden
	})
}

// placesOf adds the folders above each finding, which is all that version 1 tells.
func placesOf(file record.RunFile) []string {
	top := watchOf(file).Dir
	places := append([]string{top}, file.Repositories...)
	for _, found := range file.Run.Findings {
		dir := filepath.Dir(found.In(file.Run))
		for ; dir != top && hostpath.Contains(top, dir); dir = filepath.Dir(dir) {
			if filepath.Base(dir) != ".git" {
				places = append(places, dir)
			}
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}
