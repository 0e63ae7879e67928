// Package recorded makes runs with real checkpoints, as the plugin would record them, with no Gateway.
package recorded

import (
	"cmp"
	"crypto/rand"
	"path/filepath"
	"testing"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/checkpoint/folder"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
)

// Run records a finished run whose one command did what change does, to its workspace and to other folders. All of
// those must be canonical. Whatever else the run lacks is filled in.
func Run(t testing.TB, state statedir.State, run record.Run, change func(), others ...string) record.RunFile {
	t.Helper()
	store, err := checkpoint.Open(t.Context(), state)
	must(t, err)
	defer store.Close()
	dirs := append([]string{filepath.FromSlash(run.Workspace)}, others...)
	var folders []*folder.Folder
	for _, dir := range dirs {
		watched := folder.Open(store, nil, checkout.Area{Dir: dir})
		defer watched.Close()
		_, err := watched.Look(t.Context())
		must(t, err)
		folders = append(folders, watched)
	}
	file := record.RunFile{Run: filled(run, dirs), Followed: true}
	record.PlaceLast(state, &file)
	change()
	var edits []checkpoint.Edit
	var listings []checkpoint.Listing
	for _, watched := range folders {
		deltas, err := watched.Look(t.Context())
		must(t, err)
		for _, delta := range deltas {
			edits = append(edits, checkpoint.Edit{Delta: delta, By: checkpoint.ByCommand})
		}
		listings = append(listings, watched.Unsaved()...)
	}
	byRun := map[string][]checkpoint.Edit{file.Name(): edits}
	must(t, store.Record(t.Context(), checkpoint.Entry{Edits: byRun, Listings: listings}))
	edits, err = store.Edits(t.Context(), file.Name())
	must(t, err)
	runs.SetChanges(&file.Run, edits)
	if file.Run.EndedAt.IsZero() {
		file.Run.EndedAt = time.Now().UTC()
	}
	must(t, record.SaveRun(state, file))
	file, err = record.Reread(state, file)
	must(t, err)
	return file
}

func filled(run record.Run, dirs []string) record.Run {
	run.Workspace = filepath.ToSlash(run.Workspace)
	run.Agent, run.RunID = cmp.Or(run.Agent, "main"), cmp.Or(run.RunID, rand.Text())
	run.SessionKey = cmp.Or(run.SessionKey, "agent:"+run.Agent+":main")
	run.Mode, run.Allow = cmp.Or(run.Mode, record.ModeEnforce), true
	if run.CardID != "" {
		run.Trigger = cmp.Or(run.Trigger, record.TriggerCard)
	}
	run.Trigger = cmp.Or(run.Trigger, "user")
	if run.StartedAt.IsZero() {
		run.StartedAt = time.Now().UTC()
	}
	if run.Bounds.By == "" {
		run.Bounds.By = "kernel"
		for _, dir := range dirs {
			run.Bounds.Write = append(run.Bounds.Write, filepath.ToSlash(dir))
		}
	}
	if run.Calls.ByTool == nil {
		one := record.Count{Allowed: 1}
		run.Calls.Add(record.Calls{Count: one, ByTool: map[string]record.Count{"exec": one}})
	}
	return run
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
