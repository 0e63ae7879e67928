//go:build e2e && unix

package e2e

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/livegateway"
)

const olderRelease = "2026.7.2-beta.2"

// withPlugin is a migration case on which remit's plugin is installed.
func withPlugin(t *testing.T, name string) *installation {
	in := newInstallation(t, workboardConfig)
	testenv.CopyDir(t, testenv.Testdata("migrate", name, "state"), in.state)
	in.remit(0, "plugin", "install", "--yes")
	return in
}

// doctorSays runs OpenClaw's doctor, which has to succeed, and takes its text out of the boxes.
func (in *installation) doctorSays(version string) string {
	result := testenv.Run(in.t, testenv.OpenClawCommand(in.t, in.state, version, "doctor", "--fix", "--non-interactive"))
	if result.Exit != 0 {
		in.t.Fatalf("exit %d\n%s%s", result.Exit, result.Stdout, result.Stderr)
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(result.Stdout+result.Stderr, "│", "")), " ")
}

func TestOpenClawsDoctorFinishesWithRemitInside(t *testing.T) {
	t.Parallel()
	cases, err := os.ReadDir(testenv.Testdata("migrate"))
	check(t, err)
	finish := func(name, version string) {
		t.Run(name+" on "+version, func(t *testing.T) {
			t.Parallel()
			in := withPlugin(t, name)
			_, want := readMigrationCase(t, name)
			said := in.doctorSays(version)
			if strings.Contains(said, "remit could not run") || len(want) > 0 && !strings.Contains(said, "remit migrated") {
				t.Errorf("no receipt in: %s", said)
			}
			var list struct{ Cards []struct{ ID, Title string } }
			decode(t, in.remit(0, "workboard", "list", "--include-archived", "--json"), &list)
			got := map[string]string{}
			for _, card := range list.Cards {
				got[card.ID] = card.Title
			}
			if !maps.Equal(got, want) {
				t.Errorf("the board has %q, want %q", got, want)
			}
			after := in.remit(0, "doctor")
			if strings.Contains(after, "migration.held") != strings.Contains(said, "remit doctor held") {
				t.Errorf("remit says\n%s\nand OpenClaw said: %s", after, said)
			}
		})
	}
	for _, folder := range cases {
		finish(folder.Name(), latest)
	}
	for _, version := range olderReleases() {
		finish("shared-session", version)
	}
}

func olderReleases() []string {
	return slices.DeleteFunc(strings.Fields(cmp.Or(os.Getenv("REMIT_TEST_RELEASES"), olderRelease)), func(v string) bool {
		return v == latest
	})
}

func TestAMissingRemitDoesNotStopOpenClawsDoctor(t *testing.T) {
	t.Parallel()
	in := withPlugin(t, "cards-every-field")
	path := filepath.Join(in.state, "openclaw.json")
	config, err := os.ReadFile(path)
	check(t, err)
	check(t, os.WriteFile(path, []byte(strings.ReplaceAll(string(config), testenv.Binary(t), "/nowhere/remit")), 0o600))
	if said := in.doctorSays(latest); !strings.Contains(said, "remit could not run") {
		t.Errorf("no notice in: %s", said)
	}
	cards := query[int](t, filepath.Join(in.state, "plugins", "workboard", "workboard.sqlite"),
		"SELECT count(*) FROM workboard_cards")
	if cards == 0 {
		t.Error("OpenClaw's own migration did not run")
	}
}

func TestAKilledDoctorLosesNothing(t *testing.T) {
	t.Parallel()
	const name = "cards-every-field"
	in := withPlugin(t, name)
	doctor := testenv.OpenClawCommand(t, in.state, latest, "doctor", "--fix", "--non-interactive")
	check(t, doctor.Start())
	ended := make(chan error, 1)
	go func() { ended <- doctor.Wait() }()
	// The backup is the first thing that remit writes. Both programs die with their namespace.
	for ; ; time.Sleep(time.Millisecond) {
		if _, err := os.Stat(filepath.Join(in.state, "remit", "backups")); err == nil {
			break
		} else if len(ended) > 0 {
			t.Fatal("the doctor ended before remit began")
		}
	}
	check(t, doctor.Process.Kill())
	if <-ended == nil {
		t.Fatal("the kill came too late")
	}
	state := statedir.State{Dir: in.state}
	livegateway.Await(t, "the end of the doctor's processes", func() bool {
		guard, err := state.HoldGuard(t.Context())
		if err == nil {
			guard.Release()
		}
		return err == nil
	})
	in.remit(0, "doctor", "--fix")
	if _, want := readMigrationCase(t, name); !maps.Equal(listedTitles(t, in), want) {
		t.Errorf("OpenClaw lists %q, want %q", listedTitles(t, in), want)
	}
}
