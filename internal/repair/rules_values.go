package repair

import (
	sqldriver "database/sql/driver"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	driver "modernc.org/sqlite"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/sqlite"
)

// In the conditions and values given to eachColumn, @ stands for the column.

func wrongTypes(s schema) []rule {
	return s.eachColumn(func(t string, c sqlite.Column) (string, string) {
		switch c.Kind {
		case sqlite.Integer, sqlite.Real:
			const text = "CAST(@ AS TEXT)"
			otherwise := "NULL"
			if c.Required || c.Name == "ordinal" || c.Name == "archived_at" {
				otherwise = s.placeholder(t, c)
			}
			// '' in a required column is an empty field; in an optional one it means absent.
			where := "typeof(@) IN ('text', 'blob')"
			if c.Required && strings.HasPrefix(t, "workboard_") {
				where += " AND @ <> ''"
			} else if !c.Required && c.Name != "ordinal" {
				otherwise = "iif(@ = '', NULL, " + otherwise + ")"
			}
			return where, fmt.Sprintf(`CASE WHEN %[1]s GLOB '[0-9]*' AND %[1]s NOT GLOB '*[^0-9.]*' THEN CAST(%[1]s AS INTEGER)
				WHEN %[1]s GLOB '????-??-??*' AND unixepoch(%[1]s) THEN CAST(round(unixepoch(%[1]s, 'subsec') * 1000) AS INTEGER)
				ELSE %[2]s END`, text, otherwise)
		case sqlite.Blob:
			return "typeof(@) NOT IN ('blob', 'null')", "CAST(@ AS BLOB)"
		default:
			return "typeof(@) = 'blob' AND as_utf8(hex(@)) = CAST(@ AS TEXT)", "CAST(@ AS TEXT)"
		}
	})
}

// SQLite casts any bytes to text, and has no test for UTF-8.
func init() {
	driver.MustRegisterDeterministicScalarFunction("as_utf8", 1,
		func(_ *driver.FunctionContext, args []sqldriver.Value) (sqldriver.Value, error) {
			content, err := hex.DecodeString(fmt.Sprint(args[0]))
			return strings.ToValidUTF8(string(content), "\uFFFD"), err
		})
}

func notText(s schema) []rule {
	return s.eachColumn(func(_ string, c sqlite.Column) (string, string) {
		if c.Kind == sqlite.Integer || c.Kind == sqlite.Real || c.Kind == sqlite.Blob {
			return "", ""
		}
		return "typeof(@) = 'blob' AND as_utf8(hex(@)) <> CAST(@ AS TEXT)", "as_utf8(hex(@))"
	})
}

func fractions(s schema) []rule {
	return s.eachColumn(func(_ string, c sqlite.Column) (string, string) {
		if c.Kind != sqlite.Integer {
			return "", ""
		}
		// Beyond 2^53 OpenClaw cannot read an integer.
		return "typeof(@) = 'real'", "CAST(max(min(@, 9007199254740991), -9007199254740991) AS INTEGER)"
	})
}

func emptyFields(s schema) []rule {
	return s.eachColumn(func(t string, c sqlite.Column) (string, string) {
		switch {
		case c.Name == "card_id" && isCardPart(t):
			return "@ = '' AND (SELECT count(*) FROM " + cards + " WHERE id IN ('', '" + s.newID + "'))", "'" + s.newID + "'"
		case c.Kind == sqlite.JSON, c.Kind == sqlite.Blob, !c.Required && c.Name != "board_id":
			return "", ""
		}
		return "@ IS NULL OR @ = ''", s.placeholder(t, c)
	})
}

// placeholders are values that OpenClaw knows and that set no work going, by table.column or column.
var placeholders = map[string]string{
	cards + ".status": "'blocked'", cards + ".priority": "'normal'",
	cards + ".board_id":                 "coalesce(nullif(" + automation + " ->> '$.boardId', ''), 'default')",
	"workboard_card_events.kind":        "'edited'",
	"workboard_card_attempts.status":    "'stopped'",
	"workboard_card_proof.status":       "'unknown'",
	"workboard_card_diagnostics.kind":   "'stranded_ready'",
	"workboard_card_notifications.kind": "'stale'",

	"board_id": "'default'", "type": "'relates_to'", "severity": "'warning'", "level": "'info'", "state": "'idle'",
	"position": "0", "byte_size": "0", "revision": "0", "count": "1", "ordinal": "rowid",
}

func (s schema) placeholder(t string, c sqlite.Column) string {
	for _, name := range []string{t + "." + c.Name, c.Name} {
		if value, ok := placeholders[name]; ok {
			return value
		}
	}
	switch {
	case c.Name == "id" || c.Name == "attachment_id":
		return fmt.Sprintf("iif(@ IS NULL, '%[1]s-' || rowid, '%[1]s')", s.newID)
	case c.Kind == sqlite.Integer:
		return strconv.FormatInt(s.now, 10)
	}
	return "'(missing)'"
}

// validJSON is as strict as JSON.parse, which does not stop at a NUL.
func validJSON(column string) string {
	return fmt.Sprintf("(json_valid(CAST(%[1]s AS TEXT)) AND NOT instr(CAST(%[1]s AS BLOB), x'00'))", column)
}

func invalidJSON(s schema) []rule {
	return s.eachColumn(func(_ string, c sqlite.Column) (string, string) {
		where := "length(CAST(@ AS BLOB)) > 0 AND NOT " + validJSON("@")
		switch {
		case c.Kind != sqlite.JSON:
			return "", ""
		case c.Name == "automation_json":
			return where, lockedAutomation
		case c.Required:
			return where, "'[]'"
		}
		return where, "NULL"
	})
}

// inertValues replace an unknown value of a flow or task, by table.column or column.
var inertValues = map[string]string{
	flowRuns + ".status": "'blocked'", tasks + ".status": "'lost'",
	"notify_policy": "'silent'", "delivery_status": "'not_applicable'", "runtime": "'cli'", "terminal_outcome": "NULL",
	"sync_mode":  "iif(shape = 'single_task', 'task_mirrored', 'managed')",
	"scope_kind": "iif(owner_key LIKE 'system:%', 'system', 'session')",
}

func unknownValues(name string) func(schema) []rule {
	return func(s schema) []rule {
		known := map[string][]string{"sync_mode": {"managed", "task_mirrored"}, "scope_kind": {"session", "system"}}
		maps.Copy(known, flows.KnownValues[name])
		return s.eachColumn(func(t string, c sqlite.Column) (string, string) {
			if t != name || known[c.Name] == nil {
				return "", ""
			}
			list := "('" + strings.Join(known[c.Name], "', '") + "')"
			where := "coalesce(CAST(@ AS TEXT), '') NOT IN " + list
			if slices.Contains([]string{"sync_mode", "terminal_outcome"}, c.Name) {
				where += " AND @ <> ''"
			}
			const respelt = "replace(replace(lower(trim(@)), '-', '_'), 'canceled', 'cancelled')"
			return where, fmt.Sprintf("iif(%[1]s IN %s, %[1]s, %[3]s)",
				respelt, list, inertValues[t+"."+c.Name]+inertValues[c.Name])
		})
	}
}
