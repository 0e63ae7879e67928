package doctor_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/damage"
	"github.com/remit/remit/internal/testenv/legacygen"
)

func emptyState(t *testing.T) doctor.Options {
	root := testenv.Root(t)
	return doctor.Options{StateDir: t.TempDir(), Environ: []string{
		"HOME=" + root, "TMPDIR=" + root, "DOCKER_HOST=unix://" + root + "/none.sock",
		fmt.Sprint("OPENCLAW_GATEWAY_PORT=", testenv.FreePort(t)),
	}}
}

func wantCodes(t *testing.T, options doctor.Options, want ...string) {
	t.Helper()
	report, err := doctor.Check(t.Context(), options)
	var got []string
	for _, finding := range report.Findings {
		got = append(got, finding.Code)
	}
	if text, _ := json.Marshal(report); err != nil || !slices.Equal(got, want) ||
		strings.Contains(string(text), "SECRET") {
		t.Fatalf("want %v and no secret, got %s, %v", want, text, err)
	}
}

func wantTrue(t *testing.T, path, query string) {
	t.Helper()
	db, err := sqlite.OpenToRead(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var holds bool
	if err := db.QueryRowContext(t.Context(), query).Scan(&holds); err != nil || !holds {
		t.Errorf("%s: %v, %v", query, holds, err)
	}
}

func TestEachDamageIsFoundAndRepaired(t *testing.T) {
	for release, strict := range map[string]bool{
		"2026.6.1": false, "2026.7.1": false, "2026.7.2-beta.2": true, "2026.9.6": true,
	} {
		for _, c := range damage.Cases {
			if c.Code == "board.orphan_row" && strict {
				c.Code = "board.unused_row"
			} else if c.Loose && strict {
				continue
			}
			t.Run(release+"/"+c.Code, func(t *testing.T) {
				t.Parallel()
				options := emptyState(t)
				damage.SoundState(t, options.StateDir, release)
				path := filepath.Join(options.StateDir, c.Database())
				damage.ExecSQL(t, path, c.Harm)
				wantCodes(t, options, c.Code)

				report, err := doctor.Repair(t.Context(), options, c.Code)
				if err != nil || report.Repair.Backup == "" || len(report.Repair.Repaired) != 1 || len(report.Findings) > 0 {
					t.Fatalf("%+v, %v", report, err)
				}
				wantTrue(t, path, c.Mended)
				wantTrue(t, filepath.Join(options.StateDir, statedir.BoardDB),
					"SELECT coalesce(group_concat(id), '') = '"+c.Card+
						"' FROM workboard_cards WHERE updated_at > 2000 AND id NOT LIKE '%-recovered'")
				if again, err := doctor.Repair(t.Context(), options, doctor.RepairCodes()...); err != nil ||
					again.Repair.Backup != "" {
					t.Errorf("a second repair: %+v, %v", again.Repair, err)
				}
			})
		}
	}
}

func TestMigratedBoardsHaveNoError(t *testing.T) {
	t.Parallel()
	cases, err := os.ReadDir(testenv.Testdata("migrate"))
	if err != nil {
		t.Fatal(err)
	}
	states := map[string]doctor.Options{"generated": emptyState(t)}
	if _, err := legacygen.Write(t.Context(), states["generated"].StateDir, 100, 1); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		states[c.Name()] = emptyState(t)
		testenv.CopyDir(t, testenv.Testdata("migrate", c.Name(), "state"), states[c.Name()].StateDir)
	}
	for name, options := range states {
		if _, err := doctor.Fix(t.Context(), options); err != nil {
			t.Fatal(name, err)
		}
		if report, err := doctor.Check(t.Context(), options); err != nil || !report.OK() {
			t.Errorf("%s: %+v, %v", name, report.Findings, err)
		}
	}
}

func TestPluginSettings(t *testing.T) {
	t.Parallel()
	const on = `workboard: {enabled: true}`
	for plugins, want := range map[string][]string{
		`{entries: {` + on + `}}`: nil,
		`not a config`:            nil,
		`{}`:                      {"workboard.disabled"},
		`{allow: ["workboard"]}`:  {"workboard.disabled"},
		`{entries: {workboard: {enabled: false}}}`:        {"workboard.disabled"},
		`{enabled: false, entries: {` + on + `}}`:         {"workboard.disabled"},
		`{deny: ["workboard"], entries: {` + on + `}}`:    {"workboard.blocked"},
		`{allow: ["other"], entries: {` + on + `}}`:       {"workboard.blocked"},
		`{entries: {remit: {enabled: true}, ` + on + `}}`: {"plugin.not_in_force"},
	} {
		options := emptyState(t)
		damage.SoundState(t, options.StateDir, "2026.9.6")
		if err := os.WriteFile(filepath.Join(options.StateDir, "openclaw.json"), []byte("{plugins: "+plugins+"}"),
			0o600); err != nil {
			t.Fatal(err)
		}
		wantCodes(t, options, want...)
	}
}

func TestABoardThatIsOffAndUnusedNeedsNothing(t *testing.T) {
	for plugins, want := range map[string][]string{
		`{allow: ["other"]}`:                                        nil,
		`{enabled: false}`:                                          nil,
		`{entries: {workboard: {enabled: false}}}`:                  nil,
		`{allow: ["other"], entries: {workboard: {enabled: true}}}`: {"workboard.blocked"},
	} {
		options := emptyState(t)
		config := filepath.Join(options.StateDir, "openclaw.json")
		if err := os.WriteFile(config, []byte("{plugins: "+plugins+"}"), 0o600); err != nil {
			t.Fatal(err)
		}
		wantCodes(t, options, want...)
	}
}

func TestHostPathWithNoAuthority(t *testing.T) {
	options := emptyState(t)
	damage.SoundState(t, options.StateDir, "2026.9.6")
	board := filepath.Join(options.StateDir, statedir.BoardDB)
	damage.ExecSQL(
		t, board, `UPDATE workboard_cards SET automation_json = '{"workspace":{"kind":"scratch"}}' WHERE id = 'c1'`,
	)
	wantCodes(t, options)
	damage.ExecSQL(
		t, board, `UPDATE workboard_cards SET automation_json = json_remove(automation_json, '$.workspaceAccess')`,
	)
	wantCodes(t, options, "authority.unknown")
}
