//go:build slow && unix

package migrate

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/remit/remit/internal/store/backup"
	"github.com/remit/remit/internal/testenv"
)

func TestEachStepCanFailOrBeKilled(t *testing.T) {
	if step := os.Getenv("REMIT_TEST_KILL_AT"); step != "" {
		t.Fatal(install{t, os.Getenv("OPENCLAW_STATE_DIR")}.applyAt(step, func(*run) {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			time.Sleep(time.Minute)
		}))
	}
	self := t.Name()
	for _, withBoard := range []bool{false, true} {
		start := mixedState(t, withBoard)
		want := start.undisturbed()
		for _, step := range (&run{}).steps() {
			t.Run(fmt.Sprintf("board=%t/%s", withBoard, step.name), func(t *testing.T) {
				t.Parallel()
				killed := start.clone(t)
				child := exec.Command(os.Args[0], "-test.run=^"+self+"$")
				child.Env = append(killed.environ(), "REMIT_TEST_KILL_AT="+step.name)
				equal(t, "the end of the process", testenv.Run(t, child), testenv.Result{Exit: -1})
				killed.finishes(want)

				failed, cause := start.clone(t), errors.New("input/output error")
				_, err := execute(t.Context(), failed.options(), &run{before: func(at string) error {
					return map[string]error{step.name: cause}[at]
				}})
				equal(t, "the error names step and cause", errors.Is(err, cause) && strings.Contains(err.Error(), step.name), true)
				failed.finishes(want)

				interrupted := start.clone(t)
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				_, err = execute(ctx, interrupted.options(), &run{before: func(at string) error {
					if at == step.name {
						cancel()
					}
					return nil
				}})
				equal(t, "interrupted", errors.Is(err, context.Canceled), true)
				interrupted.finishes(want)
			})
		}
	}
}

// stages are what a run can be seen to have reached, in order, from its files alone.
var stages = []struct {
	name    string
	reached func(install) bool
}{
	{"surveying", func(install) bool { return true }},
	{"locking", func(in install) bool { return exists(in.path("tmp")) }},
	{"backing up", func(in install) bool { return exists(in.path(backup.Dir)) }},
	{"writing the board", func(in install) bool {
		made, _ := os.ReadDir(in.path(backup.Dir))
		return len(made) > 0 && made[0].Name() != ".partial"
	}},
	{"committing flows, reading back", func(in install) bool { return size(in.path(sharedDB+"-wal")) > 0 }},
	{"retiring entries", func(in install) bool { return size(in.path(sidecarDB+"-wal")) > 0 }},
	{"archiving", func(in install) bool { return !exists(in.path(flowsDB)) }},
}

func (in install) stage() int {
	at := len(stages) - 1
	for !stages[at].reached(in) {
		at--
	}
	return at
}

// signalFix runs doctor --fix, and signals it this long after it has reached a stage. It returns
// the time from that stage to the next, if the run got so far.
func (in install) signalFix(
	stage int, delay time.Duration, signal os.Signal,
) (result testenv.Result, took time.Duration) {
	var stderr strings.Builder
	cmd := in.fixCommand()
	cmd.Stderr = &stderr
	check(in.t, cmd.Start())
	var ended atomic.Bool
	go func() { _ = cmd.Wait(); ended.Store(true) }()
	until := func(done func() bool) {
		for !ended.Load() && !done() {
			time.Sleep(50 * time.Microsecond)
		}
	}
	until(func() bool { return in.stage() >= stage })
	began := time.Now()
	until(func() bool { return time.Since(began) >= delay || in.stage() > stage })
	took = time.Since(began)
	_ = cmd.Process.Signal(signal) // it may have ended
	until(func() bool { return false })
	return testenv.Result{Stderr: stderr.String(), Exit: cmd.ProcessState.ExitCode()}, took
}

// The seed picks a moment within each stage in turn, so that the short ones get their share.
func TestRandomKillsLoseNothing(t *testing.T) {
	const killsEach = 105
	for seed, withBoard := range []bool{false, true} {
		t.Run(fmt.Sprint("board=", withBoard), func(t *testing.T) {
			t.Parallel()
			start := mixedState(t, withBoard)
			want := start.undisturbed()
			spans := make([]time.Duration, len(stages))
			for stage := range stages {
				_, spans[stage] = start.clone(t).signalFix(stage, time.Hour, os.Kill)
			}
			random, landed := rand.New(rand.NewPCG(uint64(seed), 1)), map[string]int{}
			for try, kills := 0, 0; kills < killsEach || len(landed) < len(stages); try++ {
				if try == 10*killsEach {
					t.Fatalf("too few kills land: %v", landed)
				}
				in, stage := start.clone(t), try%len(stages)
				result, _ := in.signalFix(stage, time.Duration(random.Float64()*float64(spans[stage])), os.Kill)
				if result.Exit != -1 {
					equal(t, "a run that outran its kill", result, testenv.Result{})
					continue
				}
				kills++
				landed[stages[in.stage()].name]++
				in.finishes(want)
			}
			t.Logf("kills by stage: %v", landed)
		})
	}
}

func TestCtrlC(t *testing.T) {
	t.Parallel()
	start := mixedState(t, true)
	want, stopped := start.undisturbed(), 0
	for stage := 1; stage < len(stages); stage++ {
		in := start.clone(t)
		if result, _ := in.signalFix(stage, 0, os.Interrupt); result.Exit != 0 {
			equal(
				t, "exit 2 and a message: "+result.Stderr, result.Exit == 2 && strings.Contains(result.Stderr, "interrupted"), true,
			)
			stopped++
		}
		in.finishes(want)
	}
	equal(t, "some runs were stopped", stopped > 0, true)
}
