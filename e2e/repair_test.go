//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/damage"
)

// One state has every kind of damage, since each run of OpenClaw takes seconds.
func TestRepairEveryKind(t *testing.T) {
	t.Parallel()
	in := newInstallation(t, workboardConfig)
	damage.SoundState(t, in.state, "2026.6.1")
	harm := func(pick func(damage.Case) bool) {
		for _, c := range damage.Cases {
			if pick(c) {
				damage.ExecSQL(t, filepath.Join(in.state, c.Database()), c.Harm)
			}
		}
	}
	fails := func(cause string, args ...string) {
		got := testenv.Run(t, testenv.OpenClawCommand(t, in.state, latest, args...))
		if got.Exit == 0 || !strings.Contains(got.Stdout+got.Stderr, cause) {
			t.Errorf("openclaw %q should fail on %q: %+v", args, cause, got)
		}
	}
	repair := func() {
		in.remit(1, "doctor")
		in.remit(0, "doctor", "--repair", strings.Join(doctor.RepairCodes(), ","))
		in.remit(0, "doctor")
	}

	// OpenClaw upgrades the registry on its first command, so that is mended beforehand.
	harm(func(c damage.Case) bool { return c.Code == "registry.wrong_type" })
	repair()
	harm(func(c damage.Case) bool { return strings.Contains(c.Harm, "workboard_") })
	fails("STRICT", "workboard", "list", "--json")
	harm(func(c damage.Case) bool { return strings.HasSuffix(c.Code, ".unknown_value") })
	fails("Invalid persisted", "tasks", "flow", "list", "--json")

	repair()
	if titles := listedTitles(t, in); len(titles) != 12 || titles["c10"] != "Card 10" {
		t.Errorf("OpenClaw lists %v", titles)
	}
	// A flow is listed with its tasks, so this loads both registries.
	if flows := in.openclaw("tasks", "flow", "list", "--json"); !strings.Contains(flows, `"f1"`) {
		t.Errorf("OpenClaw lists %s", flows)
	}
}
