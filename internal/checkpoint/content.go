package checkpoint

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"
)

// MaxFileBytes bounds a file whose content is kept.
const MaxFileBytes = 16 << 20

// A longer content is split: its blob lists the ids of its pieces, which are contents too. So no file is held in memory
// whole, and one that grows costs only its end.
const pieceBytes = 256 << 10

// rowBytes is about what a content takes besides its data.
const rowBytes = 64

// ErrGone is for a content that has been pruned, or was never kept.
var ErrGone = errors.New("its content is no longer kept")

var errSpoilt = fmt.Errorf("%w: the copy is damaged", ErrGone)

// blob is a content as it is stored.
type blob struct {
	id    ID
	data  []byte
	split bool
}

func (b blob) size() int64 { return int64(len(b.data)) + rowBytes }

type buffers struct{ plain, packed []byte }

var bufferPool = sync.Pool{New: func() any {
	return &buffers{make([]byte, pieceBytes), make([]byte, s2.MaxEncodedLen(pieceBytes))}
}}

// keeper stores a blob, and reports whether there was room. A nil one only has contents hashed.
type keeper func(blob) bool

// take reads a content of at most this size, which the source may end short of.
func (keep keeper) take(source io.Reader, size int64) (id ID, kept bool, err error) {
	buffer := bufferPool.Get().(*buffers)
	defer bufferPool.Put(buffer)
	if size <= pieceBytes {
		piece, err := readUpTo(source, buffer.plain[:size])
		if err != nil {
			return ID{}, false, err
		}
		id = sha256.Sum256(piece)
		return id, keep.piece(id, piece, buffer), nil
	}
	whole := sha256.New()
	var pieces []byte
	kept = true
	for ; size > 0; size -= pieceBytes {
		piece, err := readUpTo(source, buffer.plain[:min(size, pieceBytes)])
		if err != nil {
			return ID{}, false, err
		}
		whole.Write(piece)
		if keep != nil && kept {
			id = sha256.Sum256(piece)
			kept = keep.piece(id, piece, buffer)
			pieces = append(pieces, id[:]...)
		}
	}
	// A source that ended within its first piece has that piece's id, and is stored already.
	id = ID(whole.Sum(nil))
	return id, keep == nil || kept && keep(blob{id: id, data: pieces, split: true}), nil
}

func (keep keeper) piece(id ID, plain []byte, buffer *buffers) bool {
	return keep == nil || keep(blob{id: id, data: slices.Clone(s2.Encode(buffer.packed, plain))})
}

func readUpTo(source io.Reader, into []byte) ([]byte, error) {
	n, err := io.ReadFull(source, into)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return into[:n], err
}

// touch starts a content's grace anew, and reports whether it is kept.
func (tx *transaction) touch(id ID) bool {
	return tx.exec("UPDATE contents SET used = ? WHERE id = ?", tx.now, id[:])
}

func (tx *transaction) lastBlob() int64 {
	return value[int64](tx, "SELECT coalesce(max(n), 0) FROM blobs")
}

// insert reports whether the content is new. If so, its blob takes the number n.
func (tx *transaction) insert(b blob, n int64) bool {
	if !tx.exec("INSERT OR IGNORE INTO contents VALUES (?, ?, ?, ?, ?)", b.id[:], n, b.size(), b.split, tx.now) {
		tx.touch(b.id)
		return false
	}
	return tx.exec("INSERT INTO blobs VALUES (?, ?)", n, b.data)
}

// remove spares a content that has been used since the time given.
func (tx *transaction) remove(id ID, unusedSince int64) {
	n := value[int64](tx, "DELETE FROM contents WHERE id = ? AND used <= ? RETURNING blob", id[:], unusedSince)
	tx.exec("DELETE FROM blobs WHERE n = ?", n)
}

// keeperNow stores each blob before it returns.
func (s *Store) keeperNow(ctx context.Context) keeper {
	if s.writer == nil {
		return nil
	}
	return func(b blob) (kept bool) {
		err := s.write(ctx, func(tx *transaction) {
			kept = tx.touch(b.id) || b.size() <= s.room(tx.size(), false) && tx.insert(b, tx.lastBlob()+1)
		})
		return kept && err == nil
	}
}

// Has reports whether a content is kept.
func (s *Store) Has(ctx context.Context, id ID) bool {
	return s.noting(s.byID(ctx, "SELECT 1 FROM contents WHERE id = ?", id, new(int))) == nil
}

// byID reads one row, as an undo does several times for each file. So it compiles a query only once, and spares the
// goroutines that would watch the context.
func (s *Store) byID(ctx context.Context, query string, id ID, into ...any) error {
	ctx = context.WithoutCancel(ctx)
	statement, known := s.prepared.Load(query)
	if !known {
		prepared, err := s.db.PrepareContext(ctx, query) //nolint:sqlclosecheck // it goes with the database
		if err != nil {
			return err
		}
		statement, _ = s.prepared.LoadOrStore(query, prepared)
	}
	return statement.(*sql.Stmt).QueryRowContext(ctx, id[:]).Scan(into...)
}

// Content gives a file's bytes or a link's target, or [ErrGone].
func (s *Store) Content(ctx context.Context, id ID) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s.content(ctx, id, true)
}

func (s *Store) content(ctx context.Context, id ID, maySplit bool) ([]byte, error) {
	var b blob
	const query = "SELECT data, split FROM contents LEFT JOIN blobs ON n = blob WHERE id = ?"
	err := s.byID(ctx, query, id, &b.data, &b.split)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, ErrGone
	}
	if err != nil {
		return nil, s.noting(err)
	}
	var plain []byte
	if b.split && maySplit {
		plain, err = s.joinPieces(ctx, idsIn(b.data))
	} else {
		plain = unpack(b.data)
	}
	if err == nil && sha256.Sum256(plain) != id {
		plain, err = nil, errSpoilt
	}
	if errors.Is(err, errSpoilt) {
		// It would stand in the way of a sound copy. A reader leaves it.
		_ = s.write(ctx, func(tx *transaction) { tx.remove(id, tx.now) })
	}
	return plain, err
}

func (s *Store) joinPieces(ctx context.Context, pieces []ID) ([]byte, error) {
	if len(pieces) > MaxFileBytes/pieceBytes {
		return nil, errSpoilt
	}
	whole := make([]byte, 0, len(pieces)*pieceBytes)
	for _, id := range pieces {
		piece, err := s.content(ctx, id, false)
		if err != nil {
			return nil, err
		}
		whole = append(whole, piece...)
	}
	return whole, nil
}

// unpack gives nothing for damaged data.
func unpack(data []byte) []byte {
	size, err := s2.DecodedLen(data)
	if err != nil || size > pieceBytes {
		return nil
	}
	plain, _ := s2.Decode(make([]byte, size), data)
	return plain
}

func idsIn(list []byte) (ids []ID) {
	for ; len(list) >= sha256.Size; list = list[sha256.Size:] {
		ids = append(ids, ID(list))
	}
	return ids
}
