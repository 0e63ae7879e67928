package repair_test

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/repair"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/backup"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/damage"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// harmed is a state with every case of damage that has one of the codes.
func harmed(t *testing.T, codes ...string) statedir.State {
	t.Parallel()
	state := statedir.State{Dir: t.TempDir(), Env: map[string]string{"TMPDIR": t.TempDir()}}
	damage.SoundState(t, state.Dir, "2026.6.1")
	for _, c := range damage.Cases {
		if slices.Contains(codes, c.Code) {
			damage.ExecSQL(t, state.Path(c.Database()), c.Harm)
		}
	}
	return state
}

func wantDamage(t *testing.T, state statedir.State, want ...string) {
	t.Helper()
	var got []string
	for _, name := range []string{statedir.BoardDB, statedir.SharedDB} {
		db, err := sqlite.OpenToRead(t.Context(), state.Path(name))
		must(t, err)
		found, err := repair.Scan(t.Context(), db, name)
		must(t, errors.Join(err, db.Close()))
		for _, d := range found {
			got = append(got, d.Kind.Code)
			if rows := d.Rows.String(); rows == "" || strings.Contains(rows, "SECRET") {
				t.Errorf("%s names %q, want rows and none of their values", d.Kind.Code, rows)
			}
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("found %q, want %q", got, want)
	}
}

func TestASoundStateIsLeftAlone(t *testing.T) {
	state := harmed(t)
	wantDamage(t, state)
	receipt, err := repair.Apply(t.Context(), state, repair.Codes())
	if err != nil || receipt.Backup != "" || len(receipt.Mended) > 0 {
		t.Errorf("%+v, %v", receipt, err)
	}
}

func TestEveryKindIsMendedInOneRunAfterABackup(t *testing.T) {
	state := harmed(t, repair.Codes()...)
	receipt, err := repair.Apply(t.Context(), state, repair.Codes())
	must(t, err)
	for _, c := range damage.Cases {
		if !slices.ContainsFunc(receipt.Mended, func(d repair.Damage) bool { return d.Kind.Code == c.Code }) {
			t.Errorf("the receipt lacks %s", c.Code)
		}
	}
	wantDamage(t, state)
	all, err := backup.List(state)
	if err != nil || len(all) != 1 || all[0].Folder != receipt.Backup || len(all[0].Files) != 2 || all[0].Verify() != nil {
		t.Errorf("backups: %+v, %v", all, err)
	}
}

func TestOnlyTheNamedKindsAreMended(t *testing.T) {
	codes := []string{"board.invalid_json", "claim.no_owner", "flow.unknown_value"}
	state := harmed(t, codes...)
	wantDamage(t, state, codes...)
	_, err := repair.Apply(t.Context(), state, codes[1:2])
	must(t, err)
	wantDamage(t, state, codes[0], codes[2])
}

func TestARepairThatCannotFinishChangesNothing(t *testing.T) {
	codes := []string{"claim.no_owner", "link.missing_card"}
	state := harmed(t, codes...)
	guard, err := state.HoldGuard(t.Context())
	must(t, err)
	if _, err := repair.Apply(t.Context(), state, codes); !errors.Is(err, statedir.ErrInUse) {
		t.Errorf("beside a Gateway: %v", err)
	}
	guard.Release()

	board := state.Path(statedir.BoardDB)
	damage.ExecSQL(
		t, board, "CREATE TRIGGER stubborn BEFORE DELETE ON workboard_card_links BEGIN SELECT RAISE(IGNORE); END",
	)
	if _, err := repair.Apply(t.Context(), state, codes); err == nil || !strings.Contains(err.Error(), "read back") {
		t.Errorf("with a row that stays: %v", err)
	}
	wantDamage(t, state, codes...)

	damage.ExecSQL(t, board, "DROP TRIGGER stubborn")
	_, err = repair.Apply(t.Context(), state, codes)
	must(t, err)
	wantDamage(t, state)
}

func TestOnlySecretFilesInsideTheStateAreMadePrivate(t *testing.T) {
	testenv.Need(t, runtime.GOOS != "windows", "Unix file permissions")
	state, outside := harmed(t), t.TempDir()+"/env"
	want := map[string]os.FileMode{state.Path("openclaw.json"): 0o600, state.Path("notes.md"): 0o644, outside: 0o644}
	for path := range want {
		must(t, errors.Join(os.WriteFile(path, nil, 0o644), os.Chmod(path, 0o644)))
	}
	must(t, os.Symlink(outside, state.Path(".env")))
	if got := repair.Exposed(state).Rows.String(); got != "openclaw.json (0644)" {
		t.Errorf("exposed: %s", got)
	}
	_, err := repair.Apply(t.Context(), state, []string{"state.exposed"})
	must(t, err)
	for path, mode := range want {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != mode {
			t.Errorf("%s: %+v, %v; want mode %s", path, info, err, mode)
		}
	}
}

func TestCheckCodes(t *testing.T) {
	must(t, repair.CheckCodes(repair.Codes()))
	for _, codes := range [][]string{nil, {"claim.no_owner", "claim"}} {
		if repair.CheckCodes(codes) == nil {
			t.Errorf("%q was accepted", codes)
		}
	}
}
