package taskflow

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/openclaw"
)

// scan calls each for every matching row, once the row's values are in the targets.
// Targets are named by column; one that this schema version lacks is left alone.
func scan(ctx context.Context, db openclaw.Querier, table string, targets map[string]any, each func(), where string, args []any) error {
	columns, err := openclaw.Columns(ctx, db, table)
	columns = slices.DeleteFunc(columns, func(name string) bool { return targets[name] == nil })
	if err != nil || len(columns) == 0 {
		return err
	}
	cells := make([]any, len(columns))
	for i, name := range columns {
		cells[i] = cell{targets[name]}
	}
	if where != "" {
		where = " WHERE " + where
	}
	rows, err := db.QueryContext(ctx, "SELECT "+strings.Join(columns, ", ")+" FROM "+table+where, args...)
	if err != nil {
		return fmt.Errorf("read %s: %w", table, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return fmt.Errorf("read %s: %w", table, err)
		}
		each()
	}
	return rows.Err()
}

// cell takes any value for a field, because the tables of older schemas are not STRICT.
// NULL, a number that is none and JSON that does not parse leave the field empty, as in OpenClaw.
type cell struct{ field any }

var _ sql.Scanner = cell{}

func (c cell) Scan(value any) error {
	if value == nil {
		return nil
	}
	switch field := c.field.(type) {
	case *string:
		*field = asText(value)
	case **string:
		text := asText(value)
		*field = &text
	case *int64:
		*field, _ = asNumber(value)
	case **int64:
		if number, ok := asNumber(value); ok {
			*field = &number
		}
	case *jsontext.Value:
		if text := jsontext.Value(asText(value)); validJSON(text) {
			*field = text
		}
	}
	return nil
}

// Lenient lets through the JSON that JavaScript parses and Go would not.
var Lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func validJSON(text jsontext.Value) bool { return text.IsValid(Lenient) }

func asText(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case []byte:
		return string(value)
	}
	return fmt.Sprint(value)
}

func asNumber(value any) (int64, bool) {
	switch value := value.(type) {
	case int64:
		return value, true
	case float64:
		return int64(value), true
	}
	return 0, false
}
