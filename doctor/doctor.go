// Package doctor examines the state of an OpenClaw installation and mends what can be mended
// without loss.
//
// Start with [Check], which changes nothing. [Fix] does the work that Check reports, and
// [Repair] mends damage that is named by its code. [Audit] reviews who can reach which host path.
// None needs a valid config or a container engine. What the examples show stays compatible, and so do JSON keys
// and finding codes.
package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/migrate"
	"github.com/remit/remit/policy"
)

// Options says which installation to examine. The zero value finds it as OpenClaw does.
type Options = migrate.Options

// Report is what [Check] found, or what is left after [Fix] or [Repair].
type Report struct {
	Findings []policy.Finding `json:"findings"`
	// Held lists every record that is held now or, from Check, would be after Fix.
	Held []migrate.Held `json:"held"`
	// Migration is the plan from Check, or the receipt from Fix.
	Migration migrate.Result `json:"migration"`
	// Repair is the receipt from Repair.
	Repair *RepairReceipt `json:"repair,omitempty"`
	// Notes are remarks with no bearing on [Report.OK].
	Notes []string `json:"notes,omitempty"`

	shell shell.Shell
}

// OK reports whether Fix has no work and no finding is an error.
func (r Report) OK() bool {
	isError := func(f policy.Finding) bool { return f.Severity == policy.Error }
	return !r.Migration.Pending && !slices.ContainsFunc(r.Findings, isError)
}

// Check reports what is wrong and what [Fix] would do. It changes nothing.
func Check(ctx context.Context, options Options) (Report, error) {
	return check(ctx, options, true)
}

func check(ctx context.Context, options Options, thorough bool) (Report, error) {
	result, err := migrate.Plan(ctx, options)
	if err != nil {
		return Report{}, err
	}
	return report(ctx, options, result, thorough)
}

// Fix migrates legacy state, after a backup. While a Gateway runs it fails with
// [migrate.ErrInUse]. A database that cannot be used is a finding, and the rest is still done.
// A run that migrates something does not also look for damage; [Check] does.
func Fix(ctx context.Context, options Options) (Report, error) {
	state, err := locate(options)
	if err != nil {
		return Report{}, err
	}
	emptied := refilled(state)
	result, err := migrate.Apply(ctx, options)
	if err != nil {
		return Report{}, err
	}
	r, err := report(ctx, options, result, false)
	if result.Backup != "" {
		r.Findings = append(r.Findings, emptied...)
	}
	return r, err
}

func locationOf(o Options) statedir.Location {
	return statedir.Location{StateDir: o.StateDir, Profile: o.Profile, Environ: o.Environ}
}

func locate(o Options) (statedir.State, error) {
	state, err := statedir.Locate(locationOf(o))
	if err != nil {
		return state, err
	}
	return state, state.CheckOwn()
}

func report(ctx context.Context, options Options, result migrate.Result, thorough bool) (Report, error) {
	state, err := locate(options)
	if err != nil {
		return Report{}, err
	}
	r := Report{Held: result.Held, Migration: result, shell: state.Shell()}
	r.Findings = migrationFindings(r.shell, result)
	board := filepath.Join(result.StateDir, statedir.BoardDB)
	if _, err := os.Stat(board); errors.Is(err, fs.ErrNotExist) && !result.Pending && len(result.Problems) == 0 {
		r.Notes = append(r.Notes, board+" does not exist, so the board is empty")
	}
	if result.Backup == "" {
		if err := r.findDamage(ctx, state); err != nil {
			return Report{}, err
		}
	} else if db, err := sqlite.OpenToRead(ctx, board); err == nil {
		_ = r.findUnauthorized(ctx, db) // a board that cannot be read is a problem of the migration's
		_ = db.Close()
	}
	r.checkSetup(ctx, options, state, thorough)
	return r, nil
}
