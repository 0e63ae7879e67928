package checkpoint

import (
	"context"
	"database/sql"
	"encoding/binary"
)

// marks says which contents stay. To save memory it knows each by the start of its hash. Two that share one stay or go
// together, and go only if nothing wants either.
type marks struct {
	sizes  map[uint64]mark
	pieces map[uint64][]uint64
	total  int64 // the bytes of all
	bytes  int64 // of those that stay
}

type mark struct {
	size  int32
	stays bool
}

func keyOf(id ID) uint64 { return binary.BigEndian.Uint64(id[:]) }

// loadMarks begins with the contents that are in their grace.
func (p *pruning) loadMarks(ctx context.Context) (*marks, error) {
	m := &marks{sizes: map[uint64]mark{}, pieces: map[uint64][]uint64{}}
	var (
		stored sql.RawBytes
		row    mark
	)
	const query = "SELECT id, size, used > ? FROM contents"
	err := p.each(ctx, query, []any{p.settled}, []any{&stored, &row.size, &row.stays}, func() error {
		var id ID
		copy(id[:], stored)
		m.sizes[keyOf(id)] = row
		m.total += int64(row.size)
		if row.stays {
			m.bytes += int64(row.size)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return m, p.eachSplit(ctx, func(id ID, pieces []ID) {
		for _, piece := range pieces {
			m.pieces[keyOf(id)] = append(m.pieces[keyOf(id)], keyOf(piece))
		}
		if m.sizes[keyOf(id)].stays {
			m.mark(pieces...)
		}
	})
}

func (p *pruning) eachSplit(ctx context.Context, visit func(id ID, pieces []ID)) error {
	var stored, data sql.RawBytes
	const query = "SELECT id, data FROM contents CROSS JOIN blobs ON n = blob WHERE split"
	return p.each(ctx, query, nil, []any{&stored, &data}, func() error {
		var id ID
		copy(id[:], stored)
		visit(id, idsIn(data))
		return nil
	})
}

// has is also true for a content that was stored after the marks were loaded.
func (m *marks) has(id ID) bool {
	found, known := m.sizes[keyOf(id)]
	return found.stays || !known
}

func (m *marks) mark(ids ...ID) { m.markWithin(m.total, ids...) }

// markWithin marks all or none, so that no more than so many bytes stay.
func (m *marks) markWithin(limit int64, ids ...ID) bool {
	var marked []uint64
	for _, id := range ids {
		if m.set(keyOf(id), true) {
			marked = append(marked, keyOf(id))
		}
		for _, piece := range m.pieces[keyOf(id)] {
			if m.set(piece, true) {
				marked = append(marked, piece)
			}
		}
	}
	if m.bytes <= limit || len(marked) == 0 {
		return true
	}
	for _, key := range marked {
		m.set(key, false)
	}
	return false
}

// set reports whether that was a change.
func (m *marks) set(key uint64, stays bool) bool {
	found, known := m.sizes[key]
	if !known || found.stays == stays {
		return false
	}
	m.sizes[key] = mark{found.size, stays}
	if stays {
		m.bytes += int64(found.size)
	} else {
		m.bytes -= int64(found.size)
	}
	return true
}
