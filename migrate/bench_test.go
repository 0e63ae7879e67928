package migrate

import (
	"fmt"
	"testing"
)

// BenchmarkApply is for profiling: 2,000 cards with 16 parts each.
func BenchmarkApply(b *testing.B) {
	events := ""
	for i := range 16 {
		events += fmt.Sprintf(`,{"id":"@-%d","kind":"moved","at":1779962400000,"toStatus":"todo"}`, i)
	}
	for b.Loop() {
		b.StopTimer()
		in := newInstall(b)
		in.exec(sidecarDB, entriesSQL)
		in.exec(sidecarDB, `WITH RECURSIVE n(i, id) AS (SELECT 1, 'a' UNION ALL SELECT i + 1, hex(randomblob(16)) FROM n WHERE i < 2000)
			INSERT INTO plugin_state_entries SELECT 'workboard', 'workboard.cards', id, replace(?, '@', id), i, NULL FROM n`,
			cardEntry("@", `,"events":[`+events[1:]+"]"))
		b.StartTimer()
		result, err := Apply(b.Context(), in.options())
		check(b, err)
		equal(b, "migrated", result.Sources[0].Migrated, 2000)
	}
}
