package migrate

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/remit/remit/internal/sqlite"
)

// record is one legacy entry, flow, task or delivery state on its way to the target.
type record struct {
	source, key, file    string
	original             []byte
	createdAt, expiresAt any // int64, or nil

	rows    []sqlite.Row // the record's own row, then those of a card's parts
	cardID  string       // the card that an attachment names
	lost    bool         // a task that becomes lost
	flaw    *flaw
	settled outcome // set when the source alone decides
}

type outcome int

const (
	undecided outcome = iota
	migrated
	present
	superseded
	expired
	orphaned
	held
)

// These bound the records that wait for the writer. One that is larger travels alone.
const (
	readAhead      = 64
	readAheadBytes = 2 << 20
)

func (rec record) weight() int64 { return int64(min(len(rec.original), readAheadBytes)) }

// placer puts a sound record into the target. An error that is a *flaw holds the record, and
// must come before any write.
type placer func(context.Context, record) (outcome, error)

// stream moves one kind of record. Reading and decoding run beside the one writer.
func (r *run) stream(
	ctx context.Context, source string, to *target, place placer, read func(context.Context, func(record) error) error,
) error {
	group, ctx := errgroup.WithContext(ctx)
	// A statement with a context that can be cancelled costs a goroutine, so check between records.
	steady := context.WithoutCancel(ctx)
	records := make(chan record, readAhead)
	room := semaphore.NewWeighted(readAheadBytes)
	group.Go(func() error {
		defer close(records)
		return read(steady, func(rec record) error {
			if err := room.Acquire(ctx, rec.weight()); err != nil {
				return err
			}
			select {
			case records <- rec:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	})
	tally := Tally{Source: source}
	group.Go(func() error {
		for rec := range records {
			result, err := r.settle(steady, to, place, rec)
			if err != nil {
				return fmt.Errorf("%s %s: %w", source, rec.key, err)
			}
			room.Release(rec.weight())
			tally.add(result)
			if rec.lost && result == migrated {
				r.result.MarkedLost++
			}
			r.meter.advance()
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		return nil
	})
	err := group.Wait()
	if tally.Found > 0 {
		r.result.Sources = append(r.result.Sources, tally)
	}
	return err
}

func (r *run) settle(ctx context.Context, to *target, place placer, rec record) (outcome, error) {
	if rec.settled != undecided {
		return rec.settled, nil
	}
	why := rec.flaw
	if why == nil {
		result, err := place(ctx, rec)
		if !errors.As(err, &why) {
			return result, err
		}
	}
	return r.holdUnlessResolved(ctx, to, rec, why)
}

func (t *Tally) add(result outcome) {
	t.Found++
	counts := [...]*int{
		migrated: &t.Migrated, present: &t.Present, superseded: &t.Superseded,
		expired: &t.Expired, orphaned: &t.Orphaned, held: &t.Held,
	}
	*counts[result]++
}
