package sqlite

import (
	"cmp"
	"database/sql"
	"slices"
)

const (
	batchBytes   = 128 << 10
	batchesAhead = 2
	valueBytes   = 16 // what a value takes besides its text
)

// Each visits the rows of a query that gives the table's columns, and closes them. The row is reused between visits.
// A long result is read ahead on another core, so a visit must not change what the query reads.
func Each(rows *sql.Rows, t *Table, visit func(Row) error) error {
	defer rows.Close()
	source := newBatcher(rows, t)
	for batch := range source.batches {
		for values := range slices.Chunk(batch, len(t.Columns)) {
			if err := visit(Row{Table: t, Values: values}); err != nil {
				return err
			}
		}
	}
	return cmp.Or(source.err, rows.Err())
}

// batcher cuts a result into batches, each of which holds the values of whole rows.
type batcher struct {
	rows      *sql.Rows
	row, into []any
	ended     bool
	err       error
}

func newBatcher(rows *sql.Rows, t *Table) *batcher {
	b := &batcher{rows: rows, row: t.NewRow().Values}
	for i := range b.row {
		b.into = append(b.into, &b.row[i])
	}
	return b
}

// batches starts no goroutine for a short result, and leaves none behind.
func (b *batcher) batches(yield func([]any) bool) {
	first := b.fill(nil)
	if b.ended {
		yield(first)
		return
	}
	ready, stop := make(chan []any, batchesAhead), make(chan struct{})
	ready <- first
	go b.readAhead(ready, stop)
	defer func() {
		close(stop)
		for range ready { // until the reader has stopped
		}
	}()
	for batch := range ready {
		if !yield(batch) {
			return
		}
	}
}

func (b *batcher) readAhead(ready chan<- []any, stop <-chan struct{}) {
	defer close(ready)
	var buffers [batchesAhead + 2][]any // besides those that wait, one is being visited and one filled
	for i := 0; !b.ended; i = (i + 1) % len(buffers) {
		select {
		case <-stop:
			return
		default:
			buffers[i] = b.fill(buffers[i][:0])
			ready <- buffers[i]
		}
	}
}

func (b *batcher) fill(batch []any) []any {
	for size := 0; size < batchBytes; size += weight(b.row) {
		if !b.next() {
			b.ended = true
			break
		}
		batch = append(batch, b.row...)
	}
	return batch
}

func (b *batcher) next() bool {
	if !b.rows.Next() {
		return false
	}
	b.err = b.rows.Scan(b.into...)
	return b.err == nil
}

// weight is about the number of bytes that the values take.
func weight(values []any) int {
	size := valueBytes * len(values)
	for _, value := range values {
		switch value := value.(type) {
		case string:
			size += len(value)
		case []byte:
			size += len(value)
		}
	}
	return size
}
