//go:build e2e && unix

package bench

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"
)

const release = "2026.9.6"

// median runs a new command several times, after one run that warms the caches. Each must exit with want.
func median(b *testing.B, runs, want int, command func() *exec.Cmd) time.Duration {
	b.Helper()
	var times []time.Duration
	for range runs + 1 {
		cmd := command()
		start := time.Now()
		err := cmd.Run()
		times = append(times, time.Since(start))
		if cmd.ProcessState.ExitCode() != want {
			b.Fatalf("%v: %v, want exit %d", cmd.Args, err, want)
		}
	}
	return middle(times[1:])
}

func middle(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

// ratio prints one comparison beside its target, which is a floor if it is "at least".
func ratio(what string, numerator, denominator time.Duration, bound string, target float64) {
	const precision = 100 * time.Microsecond
	got, outcome := float64(numerator)/float64(denominator), "met"
	if bound == "at least" && got < target || bound == "at most" && got > target {
		outcome = "MISSED"
	}
	fmt.Printf("%-58s %9s / %-9s = %7.2f  (%s %g: %s)\n",
		what, numerator.Round(precision), denominator.Round(precision), got, bound, target, outcome)
}

// peakMemory reads the bytes from a process's status in /proc.
func peakMemory(status string) int64 {
	kibibytes, _ := strconv.ParseInt(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(status)[1], 10, 64)
	return kibibytes << 10
}
