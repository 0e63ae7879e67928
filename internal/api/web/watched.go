package web

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/approval"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/store/rulefiles"
)

// watched is the files that a page is made from. They are looked at and never opened: a database
// that stayed open would look like a running Gateway to remit doctor and to the flows.
//
// The store of checkpoints is not among them, since it changes at every call of every run. A run's start and end show
// in the folder of the runs, and the page asks by itself about one that goes on.
type watched struct {
	files []string
	rules string
}

func watchedFiles(ctx context.Context, state statedir.State) watched {
	files := []string{
		state.ConfigPath, record.File(state), record.RunsDir(state), state.Path(approval.Dir),
		state.Path(audit.SuppressionsFile), grants.Path(state),
	}
	for _, db := range []string{statedir.BoardDB, statedir.SharedDB} {
		files = append(files, state.Path(db), state.Path(db)+"-wal")
	}
	if config, err := openclaw.ReadConfig(ctx, state); err == nil {
		files = append(files, config.Files...)
	}
	return watched{files, state.Path(rulefiles.Dir)}
}

// look gives a text that differs once any of the files has been written.
func (w watched) look() string {
	var seen strings.Builder
	note := func(path string) {
		// A reader makes an empty -wal and removes it again, which is no change. On Windows a folder has no size.
		info, err := os.Stat(path)
		if err == nil && (info.Size() > 0 || info.IsDir()) {
			fmt.Fprintln(&seen, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	for _, path := range w.files {
		note(path)
	}
	_ = filepath.WalkDir(w.rules, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		note(path)
		return nil
	})
	return seen.String()
}
