package record

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// repeatAfter is how long one record stands for a refusal that comes again and again.
const repeatAfter = 24 * time.Hour

// Refusals records the refusals that leave a card as it is. Every dispatch meets such a card again, and would
// otherwise push all else out of the record. The zero value is ready for use.
type Refusals struct {
	mu       sync.Mutex
	file     fs.FileInfo         // as last read
	newest   string              // the id of its last record
	standing map[string][]Record // by card: the refusals since its last run
}

// Append is [Append], unless the record already says the same. It then returns the id of that record.
func (r *Refusals) Append(ctx context.Context, state statedir.State, refusal Record) (id string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.catchUp(ctx, state)
	said := substance(refusal)
	for _, earlier := range r.standing[refusal.CardID] {
		if time.Since(earlier.Time).Abs() < repeatAfter && substance(earlier) == said {
			return earlier.ID, nil
		}
	}
	return Append(ctx, state, refusal)
}

// catchUp reads what any process has recorded since the last time. A record that cannot be read repeats nothing.
func (r *Refusals) catchUp(ctx context.Context, state statedir.State) {
	file, _ := os.Stat(File(state))
	if unchanged(r.file, file) {
		return
	}
	listing, _ := List(ctx, state, Filter{Since: time.Now().Add(-repeatAfter), after: r.newest})
	if !listing.ended {
		r.standing = map[string][]Record{}
	}
	for _, record := range slices.Backward(listing.Decisions) {
		standing := slices.DeleteFunc(r.standing[record.CardID], func(earlier Record) bool {
			return earlier.Source == record.Source && earlier.Caller == record.Caller
		})
		if record.Allow || record.Blocked || record.RunID != "" {
			delete(r.standing, record.CardID)
		} else {
			r.standing[record.CardID] = append(standing, record)
		}
	}
	r.file, r.newest = file, listing.newest
}

// substance is all that a record says, apart from when it said so.
func substance(record Record) string {
	record = bounded(record)
	record.Version, record.ID, record.Time = 0, "", time.Time{}
	text, _ := json.Marshal(record, lenient.JSON) // plain data always encodes
	return string(text)
}
