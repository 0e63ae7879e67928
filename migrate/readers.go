package migrate

import (
	"context"
	"slices"

	"github.com/remit/remit/internal/flows"
)

// readers are the releases that remit is tested with, oldest first, each with the newest shared
// database that it opens. The board sets no limit: the first of them reads every known schema.
var readers = []struct {
	release string
	shared  int
}{{"2026.6.1", 1}, {"2026.7.2-beta.2", 3}, {"2026.9.6", flows.NewestSchema}}

// findOldestRelease names none if a target cannot be used. The migration never changes the shared
// database's version, and makes a new one at 0.
func (r *run) findOldestRelease(ctx context.Context) (err error) {
	r.result.OldestRelease = ""
	if r.shared.problem != nil || r.board.problem != nil || !r.hasWork() {
		return nil
	}
	var version int
	if r.shared.conn != nil {
		version, err = flows.SchemaVersion(ctx, r.shared.conn)
		if err != nil {
			return err
		}
	}
	for _, reader := range slices.Backward(readers) {
		if version <= reader.shared {
			r.result.OldestRelease = reader.release
		}
	}
	return nil
}
