//go:build slow

package doctor_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv/damage"
)

func TestRestoreUndoesARepair(t *testing.T) {
	s := rewindable{t, emptyState(t)}
	damage.SoundState(t, s.StateDir, "2026.6.1")
	for _, c := range damage.Cases {
		damage.ExecSQL(t, filepath.Join(s.StateDir, c.Database()), c.Harm)
	}
	before := s.rows()
	s.must(doctor.Repair(t.Context(), s.Options, doctor.RepairCodes()...))
	if slices.Equal(s.rows(), before) {
		t.Fatal("nothing was repaired")
	}
	s.must(doctor.Restore(t.Context(), s.Options, ""))
	s.wantRows("restored", before)
}

func TestRestoreIntoTablesThatBecameStrict(t *testing.T) {
	s, upgraded := rewindable{t, emptyState(t)}, t.TempDir()
	board := filepath.Join(s.StateDir, statedir.BoardDB)
	damage.SoundState(t, s.StateDir, "2026.6.1")
	damage.ExecSQL(t, board, "UPDATE workboard_cards SET created_at = 7.5 WHERE id = 'c3'")
	s.must(doctor.Repair(t.Context(), s.Options, "board.fractional_time"))
	damage.SoundState(t, upgraded, "2026.9.6")
	s.must(nil, os.Rename(filepath.Join(upgraded, statedir.BoardDB), board))
	s.must(doctor.Restore(t.Context(), s.Options, ""))
	wantTrue(t, board, "SELECT created_at = 7 FROM workboard_cards WHERE id = 'c3'")
}
