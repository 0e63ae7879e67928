package migrate

import (
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/legacygen"
)

// BenchmarkApply is for profiling. It also reports the time of each step that takes any.
func BenchmarkApply(b *testing.B) {
	const cards = 2000
	legacy := b.TempDir()
	_, err := legacygen.Write(b.Context(), legacy, cards, 1)
	check(b, err)
	spent := map[string]time.Duration{}
	for b.Loop() {
		b.StopTimer()
		in := newInstall(b)
		testenv.CopyDir(b, legacy, in.dir)
		b.StartTimer()
		current, since := "survey", time.Now()
		next := func(step string) error {
			spent[current] += time.Since(since)
			current, since = step, time.Now()
			return nil
		}
		result, err := execute(b.Context(), in.options(), &run{before: next})
		check(b, err)
		check(b, next(""))
		equal(b, "migrated", result.Sources[0].Migrated, cards)
	}
	for step, total := range spent {
		if each := total / time.Duration(b.N); each > 2*time.Millisecond {
			b.ReportMetric(float64(each.Milliseconds()), "ms/"+strings.ReplaceAll(step, " ", "-"))
		}
	}
}
