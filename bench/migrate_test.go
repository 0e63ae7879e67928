//go:build e2e && unix

package bench

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/legacygen"
)

// cost is what whole processes took.
type cost struct {
	times []time.Duration
	peak  int64 // bytes
}

func (c *cost) add(b *testing.B, cmd *exec.Cmd, want int) {
	b.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	forgetOwnPeak(b)
	syscall.Sync() // or the process would wait for the files that were written to set it up
	start := time.Now()
	err := cmd.Run()
	c.times = append(c.times, time.Since(start))
	if cmd.ProcessState.ExitCode() != want {
		b.Fatalf("%v: %v, want exit %d\n%s", cmd.Args, err, want, &stderr)
	}
	peak := int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // 32 bits on some systems
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	c.peak = max(c.peak, peak)
}

// forgetOwnPeak keeps earlier benchmarks out of the figure: Linux counts this process's peak into a child's.
func forgetOwnPeak(b *testing.B) {
	if runtime.GOOS == "linux" {
		debug.FreeOSMemory()
		if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil {
			b.Fatal(err)
		}
	}
}

// median leaves out the first run, which warms the caches.
func (c *cost) median() time.Duration { return middle(c.times[1:]) }

func (c *cost) printPeak(what string, limit int64) {
	outcome := "met"
	if c.peak > limit*1e6 {
		outcome = "MISSED"
	}
	fmt.Printf("%-58s %27d MB  (at most %d: %s)\n", "peak memory of "+what, c.peak/1e6, limit, outcome)
}

// legacyBoard is generated once, and copied for each run.
type legacyBoard struct {
	source, work string
	rows         map[string]int
	plan, fix    cost
}

func newLegacyBoard(b *testing.B, cards int) *legacyBoard {
	l := &legacyBoard{source: b.TempDir(), work: b.TempDir()}
	summary, err := legacygen.Write(b.Context(), l.source, cards, 1)
	if err != nil {
		b.Fatal(err)
	}
	l.rows = summary.Rows
	return l
}

func (l *legacyBoard) database() string { return filepath.Join(l.work, "state", statedir.BoardDB) }

func (l *legacyBoard) migrate(b *testing.B) {
	state := filepath.Join(l.work, "state")
	if err := os.RemoveAll(state); err != nil {
		b.Fatal(err)
	}
	if err := os.CopyFS(state, os.DirFS(l.source)); err != nil {
		b.Fatal(err)
	}
	doctor := func(args ...string) *exec.Cmd {
		cmd := exec.Command(testenv.Binary(b), append([]string{"doctor", "--state-dir", state}, args...)...)
		cmd.Env = []string{
			"HOME=" + l.work, "TMPDIR=" + l.work, "DOCKER_HOST=unix://" + filepath.Join(l.work, "none.sock"),
			"OPENCLAW_GATEWAY_PORT=" + strconv.Itoa(testenv.FreePort(b)),
		}
		return cmd
	}
	l.plan.add(b, doctor(), 1)
	l.fix.add(b, doctor("--fix"), 0)
	l.checkRows(b, l.database())
}

func (l *legacyBoard) checkRows(b *testing.B, database string) {
	for name, want := range l.rows {
		got, err := shell(b, database, "SELECT count(*) FROM "+name).Output()
		if err != nil || strings.TrimSpace(string(got)) != strconv.Itoa(want) {
			b.Fatalf("%s has %q rows, want %d (%v)", name, got, want, err)
		}
	}
}

func shell(b *testing.B, args ...string) *exec.Cmd {
	return exec.Command(testenv.Program(b, "sqlite3"), append([]string{"-bail", "-init", os.DevNull}, args...)...)
}

func BenchmarkMigrate(b *testing.B) {
	small, large := newLegacyBoard(b, 2000), newLegacyBoard(b, 20000)
	var peer cost
	// The three take turns, so that a busy moment falls on all of them.
	for range 6 {
		small.migrate(b)
		dump, loaded := filepath.Join(small.work, "dump.sql"), filepath.Join(b.TempDir(), "loaded.sqlite")
		if err := shell(b, small.database(), ".output "+strconv.Quote(dump), ".dump").Run(); err != nil {
			b.Fatal(err)
		}
		peer.add(b, shell(b, loaded, ".read "+strconv.Quote(dump)), 0)
		small.checkRows(b, loaded)
		large.migrate(b)
	}
	ratio("doctor --fix of 2,000 cards / sqlite3 loading their dump", small.fix.median(), peer.median(), "at most", 1.1)
	ratio("doctor --fix of 20,000 cards / of 2,000", large.fix.median(), small.fix.median(), "at most", 13)
	small.fix.printPeak("doctor --fix, 2,000 cards", 100)
	large.fix.printPeak("doctor --fix, 20,000 cards", 200)
	small.plan.printPeak("doctor, 2,000 cards", 150)
	large.plan.printPeak("doctor, 20,000 cards", 200)
}
