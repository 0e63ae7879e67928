package backup

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/sqlite"
)

const (
	entriesTable = board.LegacyTable
	ownEntries   = board.IsLegacy
)

// rewound widens a manifest's tables to whole records, since half of one would be damage. The
// schema markers stay: they describe the tables as they are now.
func rewound(listed []string) []string {
	card := []string{board.CardsTable.Name, board.BlobsTable.Name, board.KeptTable.Name}
	for _, child := range board.CardChildren {
		card = append(card, child.Name)
	}
	tables := slices.Clone(listed)
	for _, unit := range [][]string{
		card, {flows.TasksTable.Name, flows.DeliveryTable.Name}, {"remit_held_v1", "remit_resolved_v1"},
	} {
		if slices.ContainsFunc(unit, func(name string) bool { return slices.Contains(listed, name) }) {
			tables = append(tables, unit...)
		}
	}
	slices.Sort(tables)
	return slices.DeleteFunc(slices.Compact(tables), func(name string) bool { return name == board.MarkersTable })
}

// withCopy runs do while the file's copy, or an empty database, is attached as "old".
func (b Backup) withCopy(ctx context.Context, conn *sql.Conn, file File, do func() error) error {
	name := ":memory:"
	if file.Copy != "" {
		name = sqlite.URI(filepath.Join(b.Folder, file.Copy), url.Values{"mode": {"ro"}, "immutable": {"1"}})
	}
	if _, err := conn.ExecContext(ctx, "ATTACH ? AS old", name); err != nil {
		return err
	}
	err := do()
	_, detached := conn.ExecContext(context.WithoutCancel(ctx), "DETACH old")
	return errors.Join(err, detached)
}

// rewind makes the tables hold the copy's rows, in one transaction.
func (b Backup) rewind(ctx context.Context, conn *sql.Conn, file File) error {
	return b.withCopy(ctx, conn, file, func() error {
		// A cascade would take the parts of a card whose own row is only being replaced.
		if _, err := conn.ExecContext(ctx, "PRAGMA foreign_keys = OFF; BEGIN"); err != nil {
			return err
		}
		defer func() { _, _ = conn.ExecContext(context.WithoutCancel(ctx), "ROLLBACK") }() // it fails after a commit
		for _, name := range rewound(file.Tables) {
			if err := rewindTable(ctx, conn, name); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		_, err := conn.ExecContext(ctx, "COMMIT")
		return err
	})
}

// rewindTable touches only the rows that differ, so the rest keep the columns of a later schema.
func rewindTable(ctx context.Context, conn *sql.Conn, name string) error {
	p, err := pairOf(ctx, conn, name)
	var statements []string
	switch {
	case err != nil || !p.now && !p.then:
		return err
	case !p.then && strings.HasPrefix(name, "remit_"):
		statements = []string{"DROP TABLE main." + name}
	case !p.then:
		statements = []string{"DELETE FROM main." + name + " WHERE " + p.scope}
	case !p.now:
		statements, err = sqlite.Texts(ctx, conn,
			"SELECT sql FROM old.sqlite_schema WHERE tbl_name = ? AND type IN ('table', "+
				"'index') AND sql NOT NULL ORDER BY type DESC", name)
		if err != nil {
			return err
		}
		statements = append(statements, fmt.Sprintf("INSERT INTO main.%s SELECT * FROM old.%[1]s WHERE %s", name, p.scope))
	default:
		statements = []string{
			fmt.Sprintf("DELETE FROM main.%s AS n WHERE %s AND NOT EXISTS (SELECT 1 FROM old.%[1]s AS o WHERE %[3]s)",
				name, p.scope, p.same),
			fmt.Sprintf("INSERT INTO main.%s (%s) SELECT %s FROM old.%[1]s AS o WHERE %[4]s "+
				"AND NOT EXISTS (SELECT 1 FROM main.%[1]s AS n WHERE %[5]s)",
				name, p.columns, p.values, p.scope, p.same),
		}
	}
	_, err = conn.ExecContext(ctx, strings.Join(statements, ";\n"))
	return err
}

// pair is SQL about a table as it is now (n) and in the copy (o), over the columns that both have.
type pair struct {
	now, then                    bool // where the table exists
	scope, same, columns, values string
}

func pairOf(ctx context.Context, conn *sql.Conn, name string) (pair, error) {
	p := pair{scope: "true"}
	if name == entriesTable {
		p.scope = ownEntries
	}
	var strict bool
	err := conn.QueryRowContext(ctx,
		`SELECT total(schema = 'main') > 0, total(schema = 'old') > 0, total(schema = 'main' AND "strict") > 0
		FROM pragma_table_list(?)`, name).Scan(&p.now, &p.then, &strict)
	if err != nil {
		return p, err
	}
	rows, err := conn.QueryContext(ctx, `SELECT format('"%w"', n.name), upper(n.type), n.pk > 0 OR max(n.pk) OVER () = 0
		FROM pragma_table_info(?1, 'main') AS n JOIN pragma_table_info(?1, 'old') AS o USING (name)`, name)
	if err != nil {
		return p, err
	}
	defer rows.Close()
	var same, columns, values []string
	for rows.Next() {
		var column, kind string
		var key bool
		if err := rows.Scan(&column, &kind, &key); err != nil {
			return p, err
		}
		value := "o." + column
		if key {
			same = append(same, "n."+column+" IS "+value)
		} else {
			same = append(same, "+n."+column+" IS +"+value) // the plus keeps SQLite to the key's index
		}
		// A table that has become STRICT refuses fractional times, and text stored as a blob.
		if loose := map[string]string{"INTEGER": "real", "TEXT": "blob"}[kind]; strict && loose != "" {
			value = fmt.Sprintf("iif(typeof(%s) = '%s', CAST(%[1]s AS %[3]s), %[1]s)", value, loose, kind)
		}
		columns, values = append(columns, column), append(values, value)
	}
	p.same, p.columns, p.values = strings.Join(same, " AND "), strings.Join(columns, ", "), strings.Join(values, ", ")
	return p, rows.Err()
}
