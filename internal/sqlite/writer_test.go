package sqlite

import "testing"

func TestVerifyNoticesAnyChange(t *testing.T) {
	for _, c := range []struct {
		change string
		sound  bool
	}{
		{"UPDATE numbers SET n = n", true},
		{"UPDATE numbers SET n = 3 WHERE n = 2", false},
		{"UPDATE numbers SET n = 3 - n", false}, // the rows swap their numbers
		{"UPDATE numbers SET n = 0.5 WHERE n = 1", false},
		{"UPDATE numbers SET other = text, text = other", false},
		{"UPDATE numbers SET other = '' WHERE other IS NULL", false},
		{"UPDATE numbers SET text = 'ab', other = '' WHERE n = 2", false},
		{"DELETE FROM numbers WHERE n = 1", false},
	} {
		conn := withNumbers(t, 0)
		writer := NewWriter(conn)
		for _, values := range [][]any{{int64(1), "a", nil}, {int64(2), "a", "b"}} {
			if added, err := writer.Insert(t.Context(), Row{numbers, values}); !added {
				t.Fatalf("not added: %v", err)
			}
		}
		writer.Close()
		if _, err := conn.ExecContext(t.Context(), c.change); err != nil {
			t.Fatal(err)
		}
		if err := writer.Verify(t.Context(), conn); (err == nil) != c.sound {
			t.Errorf("after %s: %v", c.change, err)
		}
	}
}
