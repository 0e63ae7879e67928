package sqlite

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"testing"
)

var numbers = New("numbers", Required(Integer, "n"), Optional(Text, "text", "other"))

// withNumbers gives a database whose rows count from 1. About a hundred fill a batch.
func withNumbers(t *testing.T, count int) *sql.Conn {
	db, err := InMemory(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	conn, err := db.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_, err = conn.ExecContext(t.Context(), `CREATE TABLE numbers (n, text, other);
		WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < ?1)
		INSERT INTO numbers SELECT n, printf('%1200d', n), NULL FROM up WHERE n <= ?1`, count)
	if err != nil {
		t.Fatal(err)
	}
	return conn
}

func TestEveryRowIsVisitedOnceAndInOrder(t *testing.T) {
	perBatch := batchBytes/(1200+3*valueBytes) + 1
	for _, count := range []int{0, 1, perBatch - 1, perBatch, perBatch + 1, 2 * perBatch, 12*perBatch + 5} {
		conn, visited := withNumbers(t, count), 0
		err := Scan(t.Context(), conn, numbers, "", func(row Row) error {
			visited++
			// A query of its own gives the reader time to run ahead, into a buffer that is in use if it could.
			same, err := Texts(t.Context(), conn, "SELECT text FROM numbers WHERE rowid = ?", visited)
			if err != nil || row.Values[0] != int64(visited) || row.Text("text") != same[0] {
				return fmt.Errorf("visit %d has row %v: %w", visited, row.Values[0], err)
			}
			return nil
		})
		if err != nil || visited != count {
			t.Errorf("%d visits of %d rows: %v", visited, count, err)
		}
		if counted, err := NewReader(conn).Count(t.Context(), numbers, "WHERE n > ?", 0); err != nil || counted != count {
			t.Errorf("%d rows counted of %d: %v", counted, count, err)
		}
	}
}

func TestAVisitCanEndALongScan(t *testing.T) {
	conn, enough := withNumbers(t, 1000), errors.New("enough")
	for _, last := range []int{1, 300, 1000} {
		visited := 0
		err := Scan(t.Context(), conn, numbers, "", func(Row) error {
			visited++
			if visited == last {
				return enough
			}
			return nil
		})
		if !errors.Is(err, enough) || visited != last {
			t.Errorf("%d visits, want %d: %v", visited, last, err)
		}
	}
	// SQLite refuses this while a statement still reads.
	if _, err := conn.ExecContext(t.Context(), "DROP TABLE numbers"); err != nil {
		t.Error(err)
	}
}

func TestTheRowsBeforeAFailureAreVisited(t *testing.T) {
	conn := withNumbers(t, 1000)
	for _, failing := range []int{3, 700} {
		visited := 0
		err := Scan(t.Context(), conn, numbers, "WHERE json(iif(n = ?, '{', '1'))", func(Row) error {
			visited++
			return nil
		}, failing)
		if err == nil || !strings.Contains(err.Error(), "malformed JSON") || visited != failing-1 {
			t.Errorf("%d visits before row %d: %v", visited, failing, err)
		}
	}
}
