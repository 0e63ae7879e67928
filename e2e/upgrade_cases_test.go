//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/livegateway"
)

type migrationCase struct {
	Tables struct {
		Cards []struct{ ID, Title string } `json:"workboard_cards"`
	}
	Flows, Tasks []struct{}
}

func readMigrationCase(t *testing.T, name string) (want migrationCase, titles map[string]string) {
	t.Helper()
	text, err := os.ReadFile(testenv.Testdata("migrate", name, "expected.json"))
	check(t, err)
	decode(t, string(text), &want)
	titles = map[string]string{}
	for _, card := range want.Tables.Cards {
		titles[card.ID] = card.Title
	}
	return want, titles
}

func TestOpenClawOpensEveryMigratedCase(t *testing.T) {
	t.Parallel()
	cases, err := os.ReadDir(testenv.Testdata("migrate"))
	check(t, err)
	for _, folder := range cases {
		t.Run(folder.Name(), func(t *testing.T) {
			t.Parallel()
			in := newInstallation(t, workboardConfig)
			testenv.CopyDir(t, testenv.Testdata("migrate", folder.Name(), "state"), in.state)
			want, titles := readMigrationCase(t, folder.Name())
			in.remit(0, "doctor", "--fix")
			if listed := listedTitles(t, in); !maps.Equal(listed, titles) {
				t.Errorf("OpenClaw lists %q, want %q", listed, titles)
			}
			if len(want.Flows) == 0 {
				return
			}
			var got migrationCase
			decode(t, in.openclaw("tasks", "flow", "list", "--json"), &got)
			decode(t, in.openclaw("tasks", "list", "--json"), &got)
			if len(got.Flows) != len(want.Flows) || len(got.Tasks) != len(want.Tasks) {
				t.Errorf("OpenClaw lists %d flows and %d tasks, want %d and %d",
					len(got.Flows), len(got.Tasks), len(want.Flows), len(want.Tasks))
			}
		})
	}
}

// expectedRows counts the rows that a migration case ends with, by table.
func expectedRows(t *testing.T, name string) map[string]int {
	t.Helper()
	recorded, err := os.ReadFile(testenv.Testdata("migrate", name, "expected.json"))
	check(t, err)
	var want struct {
		Tables map[string][]json.RawMessage
		Counts map[string]int
	}
	decode(t, string(recorded), &want)
	for table, rows := range want.Tables {
		want.Counts[table] = len(rows)
	}
	return want.Counts
}

// Two attempts share an id here, on which OpenClaw's own migration is stuck for good. The commands are those of
// docs/upgrading.md.
func TestAStuckGatewayServesEveryCardAgain(t *testing.T) {
	t.Parallel()
	g := livegateway.New(t, livegateway.Options{})
	testenv.CopyDir(t, testenv.Testdata("migrate", "shared-session", "state"), g.State)
	_, titles := readMigrationCase(t, "shared-session")
	ends := func(result testenv.Result, exit int, words string) {
		t.Helper()
		if output := result.Stdout + result.Stderr; result.Exit != exit || !strings.Contains(output, words) {
			t.Fatalf("exit %d, want %d and %q\n%s", result.Exit, exit, words, output)
		}
	}

	ends(g.OpenClaw(t, "doctor", "--fix", "--non-interactive"), 1, "workboard_card_attempts")
	if err := g.TryStart(t); err == nil || !strings.Contains(err.Error(), "exit status 78") {
		t.Fatalf("the Gateway should refuse the state, but: %v", err)
	}
	ends(g.Remit(t, "doctor"), 1, "migration.pending")
	ends(g.Remit(t, "doctor", "--fix"), 0, "by OpenClaw "+latest+" and later")
	rows := expectedRows(t, "shared-session")
	wantRows(t, g.State, rows)
	ends(g.OpenClaw(t, "doctor", "--fix", "--non-interactive"), 0, "")
	wantRows(t, g.State, rows)
	ends(g.Remit(t, "doctor"), 0, "")
	g.Start(t)

	var list struct{ Cards []struct{ ID, Title string } }
	g.Call(t, gateway.Read, "workboard.cards.list", livegateway.Object{}, &list)
	served := map[string]string{}
	for _, card := range list.Cards {
		served[card.ID] = card.Title
	}
	if !maps.Equal(served, titles) {
		t.Errorf("the Gateway serves %q, want %q", served, titles)
	}

	deleteCards(t, g)
	t.Run("its workers' containers are on the page", func(t *testing.T) { testContainersOnThePage(t, enforced{g}) })

	// With its lock files gone, and seen from outside its container, only its databases show it.
	testenv.CopyDir(
		t, testenv.Testdata("migrate", "flows-no-shared-db", "state", "flows"), filepath.Join(g.State, "flows"),
	)
	check(t, os.Rename(filepath.Join(g.State, "tmp"), filepath.Join(g.Root, "hidden")))
	outside := exec.Command(testenv.Binary(t), "doctor", "--fix")
	outside.Env = g.Environ(t)
	ends(testenv.Run(t, outside), 2, ".sqlite open")
}
