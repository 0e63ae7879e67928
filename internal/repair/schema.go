package repair

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/sqlite"
)

const (
	cards       = "workboard_cards"
	attachments = "workboard_card_attachments"
	blobs       = "workboard_attachment_blobs"
	links       = "workboard_card_links"
	flowRuns    = "flow_runs"
	tasks       = "task_runs"
)

// rule picks rows of a table, and sets one column of them to value. With no column it removes them.
type rule struct{ table, column, where, value string }

// schema is the known tables and columns that one database really has.
type schema struct {
	tables []*sqlite.Table
	strict bool   // the board's tables have been rebuilt
	now    int64  // Unix milliseconds
	newID  string // stands in for an empty id, wherever that is named
}

func readSchema(ctx context.Context, db sqlite.Querier, database string) (schema, error) {
	s := schema{now: time.Now().UnixMilli(), newID: strings.ToLower(rand.Text()[:12]) + "-recovered"}
	known := append(board.DataTables(), board.KeptTable)
	if database == shared {
		known = []*sqlite.Table{flows.FlowsTable, flows.TasksTable, flows.DeliveryTable}
	}
	for _, t := range known {
		names, err := sqlite.Columns(ctx, db, t.Name)
		if err != nil {
			return s, err
		}
		if present := t.Only(names); len(present.Columns) > 0 {
			s.tables = append(s.tables, present)
		}
	}
	const isStrict = "SELECT count(*) FROM pragma_table_list WHERE name = ? AND strict"
	err := db.QueryRowContext(ctx, isStrict, cards).Scan(&s.strict)
	return s, err
}

// has reports whether a table is there, with this column if one is named.
func (s schema) has(name, column string) bool {
	return slices.ContainsFunc(s.tables, func(t *sqlite.Table) bool {
		return t.Name == name && (column == "" || t.Index(column) >= 0)
	})
}

func (s schema) table(name string) *sqlite.Table {
	return s.tables[slices.IndexFunc(s.tables, func(t *sqlite.Table) bool { return t.Name == name })]
}

// rulesOf gives a kind's rules, table by table, without those for what the database lacks.
func (s schema) rulesOf(kind Kind) [][]rule {
	all := kind.rules(s)
	var groups [][]rule
	for _, t := range s.tables {
		group := slices.DeleteFunc(slices.Clone(all), func(r rule) bool {
			return r.table != t.Name || !s.has(r.table, r.column)
		})
		if len(group) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

// eachColumn makes a rule of every column for which pick gives a condition.
func (s schema) eachColumn(pick func(t string, c sqlite.Column) (where, value string)) []rule {
	var rules []rule
	for _, t := range s.tables {
		for _, c := range t.Columns {
			if where, value := pick(t.Name, c); where != "" {
				column := strings.NewReplacer("@", c.Name)
				rules = append(rules, rule{t.Name, c.Name, column.Replace(where), column.Replace(value)})
			}
		}
	}
	return rules
}

// key is the column by which a report names a row: its own id, or else its card's.
func (s schema) key(name string) string {
	for _, column := range []string{"id", "card_id", "attachment_id", "flow_id"} {
		if s.has(name, column) {
			return column
		}
	}
	return "task_id"
}

func isCardPart(name string) bool {
	return slices.ContainsFunc(board.CardChildren, func(c board.Child) bool { return c.Name == name })
}

func anyOf(rules []rule) string {
	conditions := make([]string, len(rules))
	for i, r := range rules {
		conditions[i] = "(" + r.where + ")"
	}
	return strings.Join(conditions, " OR ")
}
