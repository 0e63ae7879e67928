package repair

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/term"
)

// shown is how many rows a report names.
const shown = 5

// Rows is a number of rows, with names for the first few. A name holds no value but an id.
type Rows struct {
	Count int
	First []string
}

func (r Rows) String() string {
	if more := r.Count - len(r.First); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(r.First, "; "), more)
	}
	return strings.Join(r.First, "; ")
}

func (r *Rows) add(name string) {
	r.Count++
	if len(r.First) < shown {
		r.First = append(r.First, name)
	}
}

// Damage is the rows that have one kind of damage.
type Damage struct {
	Kind Kind
	Rows Rows

	tables []string
}

// Scan finds the damage in one database, named as in [Kind.Database]. It only reads.
func Scan(ctx context.Context, db sqlite.Querier, database string) ([]Damage, error) {
	s, err := readSchema(ctx, db, database)
	if err != nil {
		return nil, err
	}
	var found []Damage
	for _, kind := range Kinds {
		if kind.Database != database {
			continue
		}
		damage, err := s.find(ctx, db, kind)
		if err != nil {
			return nil, err
		}
		if damage.Rows.Count > 0 {
			found = append(found, damage)
		}
	}
	return found, nil
}

// Unauthorized finds the unarchived cards that name a host folder and have no stored authority.
func Unauthorized(ctx context.Context, db sqlite.Querier) (Rows, error) {
	s, err := readSchema(ctx, db, boardDB)
	if err != nil {
		return Rows{}, err
	}
	damage, err := s.find(ctx, db, Kind{Code: "authority.unknown", rules: func(schema) []rule {
		return []rule{{table: cards,
			where: "NOT coalesce(archived_at, 0) AND " + automation + " ->> '$.workspace.kind' <> 'scratch' AND " +
				automation + " ->> '$.workspaceAccess' IS NULL"}}
	}})
	return damage.Rows, err
}

func (s schema) find(ctx context.Context, db sqlite.Querier, kind Kind) (Damage, error) {
	damage := Damage{Kind: kind}
	for _, rules := range s.rulesOf(kind) {
		before := damage.Rows.Count
		if err := s.findIn(ctx, db, rules, &damage.Rows); err != nil {
			return damage, fmt.Errorf("look for %s in %s: %w", kind.Code, rules[0].table, err)
		}
		if damage.Rows.Count > before {
			damage.tables = append(damage.tables, rules[0].table)
		}
	}
	return damage, nil
}

// findIn reads a table once for all of its rules.
func (s schema) findIn(ctx context.Context, db sqlite.Querier, rules []rule, found *Rows) error {
	name := rules[0].table
	columns := make([]string, len(rules))
	for i, r := range rules {
		columns[i] = fmt.Sprintf("iif(%s, '%s', '')", r.where, r.column)
	}
	rows, err := db.QueryContext(ctx,
		fmt.Sprintf("SELECT coalesce(CAST(%s AS TEXT), ''), concat_ws(' ', %s) FROM %s WHERE %s",
			s.key(name), strings.Join(columns, ", "), name, anyOf(rules)))
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var id, damaged string
		if err := rows.Scan(&id, &damaged); err != nil {
			return err
		}
		label := name + " " + strconv.Quote(term.Cut(id, 80))
		if names := slices.Compact(strings.Fields(damaged)); len(names) > 0 {
			label += " (" + strings.Join(names, ", ") + ")"
		}
		found.add(label)
	}
	return rows.Err()
}
