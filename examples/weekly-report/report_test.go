//go:build slow

// Package weeklyreport tests the example's scripts with the built remit.
package weeklyreport

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

const week = "2026-W07"

// spy stands in for remit and for steps.sh. It does the real thing, notes it in the file of events,
// and kills the controller if that is event number KILL_AT. Reads leave no trace, so they are no events.
const spy = `#!/bin/sh
case $1 in
gather | write | deliver) [ "$1" != "$BROKEN" ] && sh ./steps.sh "$@" || exit ;;
delivered) [ "$1" != "$BROKEN" ] || exit 2; exec sh ./steps.sh "$@" ;;
*) "$REAL_REMIT" "$@" || exit ;;
esac
case "$2 $3" in list* | *list | *show) exit ;; esac
echo "$1" >>"$HOME/events"
[ "$(wc -l <"$HOME/events")" -ne "$KILL_AT" ] || kill -s KILL "$CONTROLLER"
`

// afterDelivery is an event of an unbroken run, which has create, four for each step, and finish.
const afterDelivery = 12

type flow struct {
	FlowID, Status string
	Revision       int
	TaskSummary    struct{ Active int }
}

type desk struct {
	t    *testing.T
	home string
	env  []string
}

func newDesk(t *testing.T) desk {
	t.Helper()
	testenv.Need(t, runtime.GOOS != "windows", "a POSIX shell")
	home := testenv.Root(t)
	d := desk{t, home, []string{
		"HOME=" + home, "OPENCLAW_STATE_DIR=" + t.TempDir(), "DOCKER_HOST=unix://" + home + "/no-engine.sock",
		fmt.Sprint("OPENCLAW_GATEWAY_PORT=", testenv.FreePort(t)), "REAL_REMIT=" + testenv.Binary(t),
		"REPORT_STEPS=" + home + "/remit", "PATH=" + home + ":" + filepath.Dir(testenv.Program(t, "jq")) + ":/usr/bin:/bin",
	}}
	// Another process writes it: a file that this one had open for writing may be busy in a parallel test's fork.
	d.command(0, nil, "sh", "-c", `printf %s "$0" >"$HOME/remit" && chmod +x "$HOME/remit"`, spy)
	d.remit("workboard", "create", "Paint the lighthouse", "--status", "done")
	return d
}

func (d desk) command(exit int, env []string, program string, args ...string) string {
	d.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env = slices.Concat(env, d.env)
	result := testenv.Run(d.t, cmd)
	if result.Exit != exit {
		d.t.Fatalf("%q with %q: exit %d, want %d\n%s%s", args, env, result.Exit, exit, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

func (d desk) remit(args ...string) string {
	d.t.Helper()
	return d.command(0, nil, testenv.Binary(d.t), args...)
}

// run wants this exit status of the controller; -1 is killed.
func (d desk) run(exit, killAt int, broken string, week ...string) {
	d.t.Helper()
	d.command(exit, []string{fmt.Sprint("KILL_AT=", killAt), "BROKEN=" + broken},
		"sh",
		append([]string{"-c", `export CONTROLLER=$$ && exec sh ./run.sh "$@"`, "sh", d.home + "/my reports"}, week...)...)
}

// want checks that there is one flow, with no active task, and how often the report was delivered.
func (d desk) want(status string, deliveries int) flow {
	d.t.Helper()
	var list struct{ Flows []flow }
	err := json.Unmarshal([]byte(d.remit("tasks", "flow", "list", "--json")), &list)
	if err != nil || len(list.Flows) != 1 || list.Flows[0].Status != status || list.Flows[0].TaskSummary.Active != 0 {
		d.t.Fatalf("flows: %+v, %v; want one that is %s", list.Flows, err, status)
	}
	log, err := os.ReadFile(filepath.Join(d.home, "events"))
	if got := strings.Count(string(log), "deliver"); err != nil || got != deliveries {
		d.t.Fatalf("delivered %d times, want %d: %v", got, deliveries, err)
	}
	report, err := os.ReadFile(filepath.Join(d.home, "my reports", "outbox", week+".md"))
	if strings.Contains(string(report), "- Paint the lighthouse") != (deliveries > 0) {
		d.t.Fatalf("the report: %q, %v", report, err)
	}
	return list.Flows[0]
}

func TestResumesAfterEveryKindOfKill(t *testing.T) {
	t.Parallel()
	for name, kills := range map[string][]int{
		// After create, resume, add-task, the end of an interrupted task, a step and its end;
		// then before the delivery, after it, after the end of its task, and after finish.
		"again and again": {1, 2, 4, 5, 8, 13, 19, 23, 24, 25},
		"before finish":   {afterDelivery + 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			for _, killAt := range kills {
				d.run(-1, killAt, "", week)
			}
			d.run(0, 0, "", week)
			d.want("succeeded", 1)
		})
	}
}

func TestAFailedStepIsTriedAgainInALaterWeek(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.run(1, 0, "deliver", week)
	d.want("running", 0)
	d.run(0, 0, "")
	d.want("succeeded", 1)
}

func TestAPersonDecidesOnADoubtfulDelivery(t *testing.T) {
	t.Parallel()
	for decision, deliveries := range map[string]int{"finish": 1, "resume": 2} {
		t.Run(decision, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			d.run(-1, afterDelivery, "delivered", week)
			d.run(1, 0, "delivered", week)
			d.run(1, 0, "delivered", week)
			blocked := d.want("blocked", 1)
			d.remit("tasks", "flow", decision, blocked.FlowID, "--revision", fmt.Sprint(blocked.Revision))
			d.run(0, 0, "delivered", week)
			d.want("succeeded", deliveries)
		})
	}
}

func TestACancelledReportIsNotDelivered(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.run(1, 0, "write", week)
	d.remit("tasks", "flow", "cancel", d.want("running", 0).FlowID)
	d.run(1, 0, "", week)
	d.want("cancelled", 0)
}
