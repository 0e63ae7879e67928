// Package sqlite opens databases, describes their tables as data, and maps, compares and writes rows.
package sqlite

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
)

// Kind is the type of a column's values.
type Kind int

// A value in a [Row] is nil or has the Go type of its column's kind.
const (
	Text    Kind = iota // string
	Integer             // int64
	Real                // float64
	JSON                // string
	Blob                // []byte
)

func (k Kind) isNumber() bool { return k == Integer || k == Real }

// Column is one column, with the field of OpenClaw's JSON that it stores.
type Column struct {
	Name     string
	Field    string // a dotted path; empty when the column is derived
	Kind     Kind
	Required bool // OpenClaw's reader fails on NULL or ''
}

// Table is a table and its columns. The first column is the one by which a record's rows are
// found: the primary key, or the parent's.
type Table struct {
	Name    string
	Columns []Column
}

// Row holds one value for each column of its table.
type Row struct {
	Table  *Table
	Values []any
}

// New joins groups of columns into a table.
func New(name string, groups ...[]Column) *Table {
	return &Table{Name: name, Columns: slices.Concat(groups...)}
}

// Optional gives a column for each field, named by the last part of its path in snake case.
func Optional(kind Kind, fields ...string) []Column {
	columns := make([]Column, len(fields))
	for i, field := range fields {
		name := snakeCase(field[strings.LastIndexByte(field, '.')+1:])
		if kind == JSON {
			name += "_json"
		}
		columns[i] = Column{Name: name, Field: field, Kind: kind}
	}
	return columns
}

// Required is [Optional] for fields that must have a value.
func Required(kind Kind, fields ...string) []Column {
	columns := Optional(kind, fields...)
	for i := range columns {
		columns[i].Required = true
	}
	return columns
}

// Under gives the columns of an inner object's fields, whose names begin with the object's.
func Under(object string, groups ...[]Column) []Column {
	columns := slices.Concat(groups...)
	for i, column := range columns {
		columns[i].Name, columns[i].Field = snakeCase(object)+"_"+column.Name, object+"."+column.Field
	}
	return columns
}

func snakeCase(field string) string {
	var name strings.Builder
	for _, r := range field {
		if unicode.IsUpper(r) {
			name.WriteByte('_')
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return name.String()
}

// Index gives a column's place, or -1.
func (t *Table) Index(name string) int {
	for i := range t.Columns {
		if t.Columns[i].Name == name {
			return i
		}
	}
	return -1
}

// Only gives the table cut down to the named columns.
func (t *Table) Only(names []string) *Table {
	return New(t.Name,
		slices.DeleteFunc(slices.Clone(t.Columns), func(c Column) bool { return !slices.Contains(names, c.Name) }))
}

// InsertSQL is the statement that adds one row, with a parameter for each column.
func (t *Table) InsertSQL() string {
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", t.Name, t.list(""), strings.Repeat(", ?", len(t.Columns)-1))
}

// UpsertSQL changes the row with the same key in place, so that columns which the table does not
// list keep their values.
func (t *Table) UpsertSQL(key string) string {
	return fmt.Sprintf("%s ON CONFLICT (%s) DO UPDATE SET (%s) = (%s)",
		t.InsertSQL(), key, t.list(""), t.list("excluded."))
}

// UpdateSQL sets every column, in the rows of a WHERE clause that the caller adds.
func (t *Table) UpdateSQL() string {
	return fmt.Sprintf("UPDATE %s SET (%s) = (?%s)", t.Name, t.list(""), strings.Repeat(", ?", len(t.Columns)-1))
}

func (t *Table) list(prefix string) string {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = prefix + column.Name
	}
	return strings.Join(names, ", ")
}

// NewRow gives a row of NULLs.
func (t *Table) NewRow() Row { return Row{Table: t, Values: make([]any, len(t.Columns))} }

// Text gives a column's text, or "" if it has none.
func (r Row) Text(name string) string {
	if i := r.Table.Index(name); i >= 0 {
		text, _ := r.Values[i].(string)
		return text
	}
	return ""
}

// Blank reports whether OpenClaw reads the value as absent.
func Blank(value any) bool { return value == nil || value == "" }

// Truncate drops a number's fraction. It fails beyond the integers that JavaScript can hold.
func Truncate(number float64) (int64, bool) {
	const limit = 1<<53 - 1
	return int64(number), number >= -limit && number <= limit
}

// Differing names the columns in which two rows of one table mean different things.
// Key order in JSON, fractions in integer columns and an empty text against NULL make no difference.
func Differing(a, b Row) []string {
	var names []string
	for i, column := range a.Table.Columns {
		if !same(column.Kind, a.Values[i], b.Values[i]) {
			names = append(names, column.Name)
		}
	}
	return names
}

func same(kind Kind, a, b any) bool {
	a, b = plain(kind, a), plain(kind, b)
	x, isText := a.(string)
	y, bothText := b.(string)
	if a == b || kind != JSON || !isText || !bothText {
		return a == b
	}
	left, right := jsontext.Value(x), jsontext.Value(y)
	lenient := jsontext.AllowInvalidUTF8(true)
	return left.Canonicalize(lenient) == nil && right.Canonicalize(lenient) == nil && bytes.Equal(left, right)
}

func plain(kind Kind, value any) any {
	switch v := value.(type) {
	case nil:
		return ""
	case []byte:
		return string(v)
	case float64:
		if whole, ok := Truncate(v); ok && kind == Integer {
			return whole
		}
	}
	return value
}
