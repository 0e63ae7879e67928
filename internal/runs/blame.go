package runs

import (
	"context"
	"slices"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/store/record"
)

// blame says whether a run has planted something. The larger value counts.
type blame int

const (
	couldNot blame = iota
	mayHave
	did
)

// FindPlanted sets a followed run's findings. With nothing known, it walks the folders of a run that had commands.
func FindPlanted(ctx context.Context, file *record.RunFile, edits []checkpoint.Edit, known *Known) {
	if file.Run.Workspace == "" || len(file.Spans)+len(edits) == 0 {
		return
	}
	s := suspect{file: *file, written: map[string]bool{}, brought: map[string]bool{}}
	for _, edit := range edits {
		switch {
		case edit.After.IsFolder():
			s.brought[edit.Path] = !edit.Before.IsFolder()
		case edit.After.Kind != checkpoint.Absent:
			s.written[edit.Path] = true
		}
	}
	listFindings(ctx, file, searchFollowed(ctx, file, edits, known), func(in string, trigger checkout.Trigger) bool {
		if slices.Contains(s.file.Run.Findings, plantedAs(trigger, watchOf(s.file).Dir)) {
			return true // a later touch does not clear it
		}
		verdict := s.blame(in, trigger)
		if verdict == mayHave {
			Doubt(&file.Run, "a finding may be older than the run, or another's: the times of its files do not tell")
		}
		return verdict != couldNot
	})
}

// suspect is a followed run, with the files that it wrote and the folders that it made or moved in.
type suspect struct {
	file             record.RunFile
	written, brought map[string]bool
}

// blame is for a trigger that is not known to have been there at the start.
func (s suspect) blame(repository string, trigger checkout.Trigger) blame {
	surveyed := s.file.Start.Surveyed[repository] ||
		s.file.Start.Whole && hostpath.Contains(watchOf(s.file).Dir, repository)
	verdict, touched := couldNot, time.Time{}
	for _, path := range trigger.Files() {
		times := checkout.TimesOf(path)
		verdict = max(verdict, s.byOwnFile(path, times, trigger.IsProgram()))
		if times.Touched.After(touched) {
			touched = times.Touched
		}
	}
	switch {
	case verdict == did && !surveyed && !trigger.IsProgram() && !s.madeFolderOf(trigger):
		return mayHave // the run may have changed only another setting
	case verdict == couldNot && s.mayHaveRoused(repository, trigger, touched, surveyed):
		return mayHave
	}
	return verdict
}

func (s suspect) byOwnFile(path string, times checkout.Times, isProgram bool) blame {
	switch {
	case s.written[path]:
		return did
	case len(s.file.Spans) == 0 || !commandsCouldWrite(s.file, path):
		return couldNot
	case times.Touched.IsZero() || !isClockSteady(s.file):
		return mayHave
	case s.file.Spans.Cover(times.Touched):
		return did
	case !(record.Span{From: s.file.Spans[0].From}).Covers(times.Touched):
		return couldNot
	case !isProgram || s.file.Spans.Cover(times.Modified) || s.file.Spans.Cover(times.Born):
		return mayHave // someone has touched it since
	}
	return couldNot
}

func (s suspect) madeFolderOf(trigger checkout.Trigger) bool {
	return slices.ContainsFunc(trigger.Folders(watchOf(s.file).Dir), func(dir string) bool { return s.brought[dir] })
}

// mayHaveRoused reports whether the run moved or named a file that it did not write, so that Git now uses it.
func (s suspect) mayHaveRoused(repository string, trigger checkout.Trigger, touched time.Time, surveyed bool) bool {
	isOld := touched.Before(s.file.Run.StartedAt)
	byCommand := func(path string, times checkout.Times) bool {
		return s.file.Spans.Cover(times.Touched) && !times.Touched.Before(touched) && commandsCouldWrite(s.file, path)
	}
	for _, dir := range trigger.Folders(watchOf(s.file).Dir) {
		// A move changes only one of a folder's times, and work in it both. After a survey, nothing else explains it.
		times := checkout.TimesOf(dir)
		wasMoved := !times.Touched.Equal(times.Modified) || surveyed && isOld
		if isOld && s.brought[dir] || wasMoved && byCommand(dir, times) {
			return true
		}
	}
	return isOld && slices.ContainsFunc(trigger.Pointers(repository, s.file.Start.User), func(path string) bool {
		return s.written[path] || byCommand(path, checkout.TimesOf(path))
	})
}
