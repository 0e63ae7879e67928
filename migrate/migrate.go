// Package migrate moves the Workboard entries, flows and tasks of an old OpenClaw installation
// into the databases that current releases read.
//
// Start with [Plan], which changes nothing, or [Apply], which does what Plan describes. A record
// that cannot be migrated is held, with its reason and its original bytes, and stops nothing
// else. Neither call needs a valid config. What the examples show stays compatible, and so do JSON keys.
package migrate

import (
	"context"
	"errors"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

// ErrInUse is returned by [Apply] while a Gateway or another program has the state open,
// and by [Plan] while one has a database locked.
var ErrInUse = statedir.ErrInUse

// Options says which installation to work on. The zero value finds it as OpenClaw does.
type Options struct {
	StateDir string   // overrides the environment
	Profile  string   // OpenClaw's --profile
	Environ  []string // KEY=value pairs; nil means the process's

	// Progress, if set, is called at each step and after each Workboard entry, one call at a time.
	Progress func(Progress)
}

// Result is a plan or a receipt. Files are named relative to StateDir, with slashes.
type Result struct {
	StateDir string `json:"stateDir"`
	// Pending is true in a plan when Apply has work.
	Pending bool `json:"pending"`
	// Sources accounts for every legacy record.
	Sources []Tally `json:"sources"`
	// Held lists the records held by this run and by earlier ones.
	Held []Held `json:"held"`
	// Renamed counts the attempts, comments and other parts of cards whose id was taken.
	Renamed int `json:"renamed"`
	// MarkedLost counts the tasks whose old status, reconciling, becomes lost.
	MarkedLost int `json:"markedLost,omitempty"`
	// Problems lists the databases that were left as they are.
	Problems []Problem `json:"problems"`
	// Retired lists the files that were emptied of legacy records or archived. A plan has none.
	Retired []Retired `json:"retired"`
	// Backup is the absolute path of the backup's folder. It holds secrets, such as claim tokens.
	Backup string `json:"backup,omitempty"`
	// Running describes, in a plan, a visible OpenClaw process that would make Apply refuse.
	Running string `json:"running,omitempty"`
	// OldestRelease is the oldest OpenClaw known to read the result. It is empty when there is
	// no work, or when the board or the shared database is among the Problems.
	OldestRelease string `json:"oldestRelease,omitempty"`
	// RemoteFileSystem is the type, such as "nfs4", if a database lies where WAL is unsafe.
	RemoteFileSystem string `json:"remoteFileSystem,omitempty"`
}

// Tally says what becomes of one kind of record. Found is the sum of the other counts.
type Tally struct {
	Source     string `json:"source"` // a Workboard namespace, or a flow or task table
	Found      int    `json:"found"`
	Migrated   int    `json:"migrated"`
	Present    int    `json:"present"`    // the target already has the same rows
	Superseded int    `json:"superseded"` // the other legacy database has a later copy
	Expired    int    `json:"expired"`
	Orphaned   int    `json:"orphaned"` // delivery state of a task that exists nowhere
	Held       int    `json:"held"`
}

// Held is a record that is kept aside instead of migrated.
type Held struct {
	Source string `json:"source"`
	Key    string `json:"key"`
	Code   string `json:"code"` // "invalid", "conflict" or "orphan"
	Reason string `json:"reason"`
}

// Problem is a database that cannot be used. Records that do not depend on it still migrate.
type Problem struct {
	File    string `json:"file"`
	Code    string `json:"code"` // "corrupt", "unreadable", "newer_schema" or "outside_state"
	Message string `json:"message"`
}

// Retired is a file that no longer offers legacy records.
type Retired struct {
	File    string `json:"file"`
	Archive string `json:"archive,omitempty"` // its new name; empty if it stays, for its other data
}

// Plan says what [Apply] would do, by the same code with the writes dropped.
func Plan(ctx context.Context, options Options) (Result, error) {
	return execute(ctx, options, &run{dry: true})
}

// Apply backs up, writes, reads back, and only then retires the sources. After an error or a
// kill nothing is lost, and the next call finishes the job. With no work, it changes nothing.
func Apply(ctx context.Context, options Options) (Result, error) {
	return execute(ctx, options, &run{})
}

func execute(ctx context.Context, options Options, r *run) (Result, error) {
	state, err := options.locate()
	if err != nil {
		return Result{}, err
	}
	r.meter.listen = options.Progress
	r.state, r.now = state, time.Now()
	r.result = Result{StateDir: state.Dir, Sources: []Tally{}, Held: []Held{}, Problems: []Problem{}, Retired: []Retired{}}
	if r.fileSystem == nil {
		r.fileSystem = sqlite.FileSystem
	}
	if err := errors.Join(r.perform(ctx), r.close()); err != nil {
		return Result{}, err
	}
	return r.result, nil
}

func (o Options) locate() (statedir.State, error) {
	state, err := statedir.Locate(o.location())
	if err != nil {
		return state, err
	}
	return state, state.CheckOwn()
}

func (o Options) location() statedir.Location {
	return statedir.Location{StateDir: o.StateDir, Profile: o.Profile, Environ: o.Environ}
}
