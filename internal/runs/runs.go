// Package runs says what the workers' runs have done to their folders.
package runs

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/host/hostpath"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/record"
)

// CodePlanted is the code of a run's findings.
const CodePlanted = "git.planted"

// Comparing stands among a run's doubts from its end until its folder has been compared.
const Comparing = "the folder has not been compared yet"

const (
	maxChanges  = 1000
	maxFindings = 100
	// LookTimeout bounds one look at a folder.
	LookTimeout = 20 * time.Second
)

// Compare fills in what the run has changed and planted by now.
func Compare(ctx context.Context, state openclaw.State, file *record.RunFile) {
	run := &file.Run
	start, err := record.Snapshot(state, *run)
	if err != nil {
		Doubt(run, "the folder's state at the start was not recorded")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, LookTimeout)
	defer cancel()
	now := checkout.Take(ctx, start.Dir, start.Files)
	if run.Changed = now.Since(ctx, start); len(run.Changed) > maxChanges {
		Doubt(run, fmt.Sprintf("only the first %d of the changed files are listed", maxChanges))
		run.Changed = run.Changed[:maxChanges]
	}
	for _, gap := range slices.Concat(start.Gaps, now.Gaps) {
		Doubt(run, gap)
	}
	run.Findings = nil
	for _, trigger := range now.Triggers {
		name, _ := filepath.Rel(start.Dir, trigger.Path) // both are absolute
		found := record.Planted{Code: CodePlanted, Severity: "error", Path: filepath.ToSlash(name), What: trigger.What}
		if !slices.Contains(start.Triggers, trigger) && !slices.Contains(run.Findings, found) && len(run.Findings) < maxFindings {
			run.Findings, file.Before = append(run.Findings, found), start.Triggers
		}
	}
}

// Doubt notes why a run's changes are uncertain.
func Doubt(run *record.Run, why string) {
	if !slices.Contains(run.Uncertain, why) {
		run.Uncertain = append(run.Uncertain, why)
	}
}

// Standing gives those of a run's findings that are still there.
func Standing(file record.RunFile) []record.Planted {
	triggers, top := map[string][]checkout.Trigger{}, filepath.FromSlash(file.Run.Workspace)
	return slices.DeleteFunc(slices.Clone(file.Run.Findings), func(found record.Planted) bool {
		path := filepath.Join(top, found.Path)
		for dir := filepath.Dir(path); hostpath.Contains(top, dir); dir = filepath.Dir(dir) {
			if _, looked := triggers[dir]; !looked {
				triggers[dir] = checkout.TriggersOf(dir)
			}
			if slices.ContainsFunc(triggers[dir], func(t checkout.Trigger) bool {
				return t.Path == path && t.What == found.What && !slices.Contains(file.Before, t)
			}) {
				return false
			}
			if dir == top {
				break
			}
		}
		return true
	})
}

// Listing is the result of [List].
type Listing struct {
	Runs    []record.Run `json:"runs"` // newest first
	More    bool         `json:"more"` // the limit left some out
	Damaged int          `json:"damaged"`
}

// Filter picks runs. Its zero value picks all.
type Filter struct {
	Card  string // a prefix of the card's id
	Limit int    // the newest so many, and any older one with a finding
}

// List reads the record, and looks at the folders of the runs that have not ended. It changes nothing.
func List(ctx context.Context, state openclaw.State, filter Filter) (Listing, error) {
	files, damaged, err := record.Runs(state)
	listing := Listing{Runs: []record.Run{}, Damaged: damaged}
	for _, file := range files {
		if !strings.HasPrefix(strings.ToLower(file.Run.CardID), strings.ToLower(filter.Card)) {
			continue
		}
		if slices.Contains(file.Run.Uncertain, Comparing) || file.Run.EndedAt.IsZero() {
			file.Run.Uncertain = slices.DeleteFunc(file.Run.Uncertain, func(why string) bool { return why == Comparing })
			Compare(ctx, state, &file)
		}
		run := file.Run
		if run.Findings = Standing(file); filter.Limit > 0 && len(listing.Runs) >= filter.Limit && len(run.Findings) == 0 {
			listing.More = true
			continue
		}
		// Lists are never null.
		run.Changed, run.Findings = append([]checkout.Change{}, run.Changed...), append([]record.Planted{}, run.Findings...)
		run.Uncertain = append([]string{}, run.Uncertain...)
		listing.Runs = append(listing.Runs, run)
	}
	return listing, err
}

// Open counts the findings that no suppression covers.
func (l Listing) Open() (n int) {
	for _, run := range l.Runs {
		for _, found := range run.Findings {
			if found.Suppressed == "" {
				n++
			}
		}
	}
	return n
}
