package audit_test

import (
	"fmt"
	"testing"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/testenv/gatecase"
)

// BenchmarkRun is for profiling: 2,000 cards in one folder, and with a folder each.
func BenchmarkRun(b *testing.B) {
	for _, folders := range []int{1, 2000} {
		b.Run(fmt.Sprint(folders, " folders"), func(b *testing.B) {
			in := install(b, "")
			cards := make([]gatecase.Card, 2000)
			for i := range cards {
				cards[i] = cardAt(fmt.Sprint("card-", i), in.Path(fmt.Sprint("ws/a/", i%folders)), in.Path("ws/a"))
			}
			in.Store(b, cards...)
			for b.Loop() {
				if _, err := audit.Run(b.Context(), in.options("")); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
