// Package runs says what the workers' runs have done to their folders.
package runs

import (
	"slices"
	"time"

	"github.com/remit/remit/internal/store/record"
)

const (
	maxChanges = 1000
	// lookTimeout bounds one look at a folder's files.
	lookTimeout = 20 * time.Second
)

// Doubt notes why a run's changes are uncertain.
func Doubt(run *record.Run, why string) {
	if !slices.Contains(run.Uncertain, why) {
		run.Uncertain = append(run.Uncertain, why)
	}
}
