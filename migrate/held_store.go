package migrate

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/sqlite"
)

// shortID is how much of a held record's hash is shown.
const shortID = 12

// homes gives the table that each kind of record is meant for.
var homes = map[string]*sqlite.Table{
	cardsSource: board.CardsTable, boardsSource: board.BoardsTable,
	subscriptionsSource: board.SubscriptionsTable, attachmentsSource: board.BlobsTable,
	"flow_runs": flows.FlowsTable, "task_runs": flows.TasksTable, "task_delivery_state": flows.DeliveryTable,
}

func isEntrySource(source string) bool { return strings.HasPrefix(source, "workboard.") }

func databaseOf(source string) string {
	if isEntrySource(source) {
		return statedir.BoardDB
	}
	return statedir.SharedDB
}

func notHeld(sh shell.Shell, name string) error {
	return fmt.Errorf("no record is held as %q; %s lists each as SOURCE/KEY", name, sh.Remit("doctor held"))
}

// home is the database in which records are held, beside those in use.
type home struct {
	conn   *sql.Conn
	finder *sqlite.Finder
}

// readHome does nothing if the database does not exist.
func readHome(ctx context.Context, options Options, name string, read func(*home) error) error {
	state, err := options.locate()
	if err != nil {
		return err
	}
	db, err := sqlite.OpenToRead(ctx, state.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer db.Close()
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	h := &home{conn, sqlite.NewFinder(conn)}
	defer h.finder.Close()
	return read(h)
}

// keptRecord is a row of the held table.
type keptRecord struct {
	Held
	id, file string
	original []byte
}

func keptOf(row sqlite.Row) *keptRecord {
	original, _ := row.Values[heldTable.Index("original")].([]byte)
	return &keptRecord{heldOf(row), row.Text("id"), row.Text("file"), original}
}

func (k *keptRecord) shortID() string { return k.id[:min(len(k.id), shortID)] }

func (h *home) findHeld(ctx context.Context, sh shell.Shell, name string) (*keptRecord, error) {
	var found []*keptRecord
	var names []string
	const byName = "WHERE ? IN (source || '/' || record_key, source || '/' || record_key || '@' || substr(id, 1, ?))"
	err := sqlite.Scan(ctx, h.conn, heldTable, byName, func(row sqlite.Row) error {
		kept := keptOf(row)
		found, names = append(found, kept), append(names, name+"@"+kept.shortID())
		return nil
	}, name, shortID)
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0 || homes[found[0].Source] == nil:
		return nil, notHeld(sh, name)
	case len(found) > 1:
		return nil, fmt.Errorf("several records are held under that key; name one of %s", strings.Join(names, ", "))
	}
	return found[0], nil
}

// decode gives the rows that a version of a held record would have. A *flaw says why it has none.
func (h *home) decode(ctx context.Context, kept *keptRecord, text []byte) ([]sqlite.Row, error) {
	if !isEntrySource(kept.Source) {
		return h.decodeRow(ctx, kept, text)
	}
	rec := record{source: kept.Source, key: kept.Key, original: text}
	newDecoder(kept.Source).decode(&rec)
	if rec.flaw != nil {
		return nil, rec.flaw
	}
	if kept.Source != attachmentsSource {
		return rec.rows, nil
	}
	// The attachment's card may list it under a spare id.
	index := board.AttachmentsChild.Table
	listed, err := h.finder.Find(ctx, index, "card_id", rec.cardID)
	for _, row := range listed {
		if id := row.Text("id"); id == spareID(index, rec.cardID, kept.Key, row.Values[1]) {
			rec.rows[0].Values[0] = id
		}
	}
	return rec.rows, err
}

// inUse gives the rows of the record that has the same id as main, a card's parts included.
func (h *home) inUse(ctx context.Context, main sqlite.Row) ([]sqlite.Row, error) {
	key := main.Table.Columns[0].Name
	rows, err := h.finder.Find(ctx, main.Table, key, main.Text(key))
	for _, child := range board.CardChildren {
		if err == nil && main.Table == board.CardsTable {
			var parts []sqlite.Row
			parts, err = h.finder.Find(ctx, child.Table, "card_id", main.Text(key))
			rows = append(rows, parts...)
		}
	}
	return rows, err
}

func rowsIn(rows []sqlite.Row, t *sqlite.Table) []sqlite.Row {
	return slices.DeleteFunc(slices.Clone(rows), func(row sqlite.Row) bool { return row.Table != t })
}
