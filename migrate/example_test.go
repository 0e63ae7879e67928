package migrate_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/remit/remit/migrate"
)

func Example() {
	dir, err := os.MkdirTemp("", "state")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	// Three cards from OpenClaw 2026.5.28, two of which ran in the same session.
	if err := os.CopyFS(dir, os.DirFS("../testdata/migrate/shared-session/state")); err != nil {
		log.Panic(err)
	}

	receipt, err := migrate.Apply(context.Background(), migrate.Options{StateDir: dir})
	if err != nil {
		log.Panic(err)
	}
	for _, tally := range receipt.Sources {
		fmt.Printf("%s: %d of %d migrated\n", tally.Source, tally.Migrated, tally.Found)
	}
	fmt.Println("ids changed:", receipt.Renamed)
	// Output:
	// workboard.cards: 3 of 3 migrated
	// ids changed: 1
}
