//go:build unix

package process

import (
	"crypto/rand"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/testenv"
)

func listed(t *testing.T, lines ...string) Table {
	t.Helper()
	var rows [][]string
	for _, line := range lines {
		rows = append(rows, strings.SplitN(line, " ", 6))
	}
	table, err := InContainer(rows)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestWhatIsLeftInAContainer(t *testing.T) {
	exited := Ending{Exited: true}
	for name, test := range map[string]struct {
		row    string
		ending Ending
		left   bool
	}{
		"a zombie":                        {"30 10 29 Z 00:00 [sleep] <defunct>", exited, false},
		"an orphan":                       {"30 10 29 S 00:00 sleep 5", exited, true},
		"an orphan like the container's":  {"30 10 29 S 00:00 sleep infinity", exited, true},
		"an orphan as Podman dates it":    {"30 10 29 S 150.5ms sleep 5", exited, true},
		"an older orphan":                 {"30 10 29 S 00:03 sleep 5", exited, false},
		"another session's command":       {"30 9 30 S 00:00 sh -lc make", exited, false},
		"the command, after its time-out": {"30 9 30 S 00:00 sh -lc make", Ending{}, true},
	} {
		c := new(Log).Begin(Origin{})
		c.End(test.ending)
		age := "00:00" // the container is as young as the call
		if name == "an older orphan" {
			age = "1-02:03:04"
		}
		table := listed(t, "10 9 10 S "+age+" /sbin/init -- sleep infinity", "11 10 11 S "+age+" sleep infinity", test.row)
		if got := c.Remains(table); got != (Remains{Left: test.left}) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestTheLastCallsOrphanIsNotThisOnes(t *testing.T) {
	var log Log
	for _, want := range []bool{true, false} {
		c := log.Begin(Origin{})
		c.End(Ending{Exited: true})
		if got := c.Remains(listed(t, "1 0 1 S 09:00 sleep infinity", "30 1 29 S 00:00 sleep 5")); got.Left != want {
			t.Errorf("got %+v, want %v", got, want)
		}
		time.Sleep(time.Millisecond)
	}
}

func TestPodmanMayCallANewProcessTwoSecondsOld(t *testing.T) {
	for age, want := range map[string]bool{"0.2s": true, "1.9s": true, "3s": false} {
		c := new(Log).Begin(Origin{})
		c.End(Ending{Exited: true})
		if got := c.Remains(listed(t, "1 0 1 S 9m0s sleep infinity", "13 1 7 S "+age+" sleep 600")); got.Left != want {
			t.Errorf("at %s, got %+v", age, got)
		}
	}
}

func TestAListInAnotherFormIsRefused(t *testing.T) {
	for _, row := range []string{"root 1 0 0 10:00 ? 00:00:00 sleep", "1 0 1 S", "1 0 1 S 1:2:3:4:5 sleep"} {
		if _, err := InContainer([][]string{{row}}); err == nil {
			t.Errorf("%q was taken", row)
		}
	}
}

func TestARealEngineShowsWhatIsLeft(t *testing.T) {
	testenv.OnEachEngine(t, func(t *testing.T, started testenv.ContainerEngine) {
		name := "remit-test-" + rand.Text()
		engine := container.Connect(map[string]string{"DOCKER_HOST": started.Host})
		if started.Backend == container.Podman {
			engine = container.ConnectPodman(map[string]string{"CONTAINER_HOST": started.Host})
		}
		defer engine.Close()
		if _, err := engine.Top(t.Context(), name, Columns); !errors.Is(err, container.ErrAbsent) {
			t.Fatalf("of no container: %v", err)
		}
		c := new(Log).Begin(Origin{})
		expect := func(left bool) {
			t.Helper()
			rows, err := engine.Top(t.Context(), name, Columns)
			table, unread := InContainer(rows)
			if got := c.Remains(table); err != nil || unread != nil || got.Left != left {
				t.Fatalf("got %+v of %q (%v, %v)", got, rows, err, unread)
			}
		}
		started.Run(t, "run", "--detach", "--init", "--network=none", "--name", name,
			"openclaw-sandbox:bookworm-slim", "sleep", "infinity")
		t.Cleanup(func() { started.Run(t, "rm", "--force", name) })
		expect(false)
		started.Run(t, "exec", name, "sh", "-c", "sleep 600 >/dev/null 2>&1 &")
		c.End(Ending{Exited: true})
		expect(true)
		started.Run(t, "stop", "--time=0", name)
		expect(false)
	})
}
