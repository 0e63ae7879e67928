package sqlite

import (
	"context"
	"database/sql"
	"strings"
)

// PostponeIndexes drops the indexes that enforce nothing, inside the caller's transaction, and
// gives a function that creates them again. One sort costs less than a search for each row.
func PostponeIndexes(ctx context.Context, conn *sql.Conn) (restore func() error, err error) {
	var drop, create strings.Builder
	err = Scan(ctx, conn, New("sqlite_schema", Optional(Text, "name", "sql")), "WHERE sql GLOB 'CREATE INDEX *'",
		func(index Row) error {
			drop.WriteString(`DROP INDEX "` + strings.ReplaceAll(index.Text("name"), `"`, `""`) + `";`)
			create.WriteString(index.Text("sql") + ";")
			return nil
		})
	if err != nil {
		return nil, err
	}
	_, err = conn.ExecContext(ctx, drop.String())
	return func() error {
		_, err := conn.ExecContext(ctx, create.String())
		return err
	}, err
}
