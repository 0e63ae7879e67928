package doctor_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/remit/remit/doctor"
)

func Example() {
	dir, err := os.MkdirTemp("", "state")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	// A legacy board with four broken entries.
	if err := os.CopyFS(dir, os.DirFS("../testdata/migrate/malformed-entries/state")); err != nil {
		log.Panic(err)
	}

	for _, examine := range []func(context.Context, doctor.Options) (doctor.Report, error){doctor.Check, doctor.Fix} {
		report, err := examine(context.Background(), doctor.Options{StateDir: dir})
		if err != nil {
			log.Panic(err)
		}
		fmt.Printf("ok: %t, held: %d\n", report.OK(), len(report.Held))
		for _, finding := range report.Findings {
			if finding.Code != "state.exposed" { // which depends on the umask
				fmt.Println("-", finding.Severity, finding.Code)
			}
		}
	}
	// Output:
	// ok: false, held: 4
	// - warning migration.held
	// - warning migration.pending
	// ok: true, held: 4
	// - warning migration.held
}
