package sqlite

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ErrAbsent is the fault of a required column that has no value.
var ErrAbsent = errors.New("a required value is missing")

// Mapper moves a table's rows into and out of a struct, whose JSON tags spell the fields of the columns.
// It reads as OpenClaw does: NULL, an empty text and a value of another type are all absent.
type Mapper struct {
	*Table
	fields []FieldPath // nil for a column that the struct does not hold
	json   json.Options
}

// JavaScript has one kind of number, so a stored time may have a fraction or an exponent.
var storedJSON = json.JoinOptions(jsontext.AllowInvalidUTF8(true), json.Deterministic(true),
	json.WithUnmarshalers(json.UnmarshalFunc(func(text []byte, n *int64) error {
		if string(text) == "null" {
			return nil
		}
		value, err := strconv.ParseFloat(string(text), 64)
		*n = int64(value)
		return err
	})))

// Map ties a table to a struct. The options are for its JSON columns. Any other type holds the last column.
func Map(t *Table, to reflect.Type, options ...json.Options) Mapper {
	m := Mapper{t, make([]FieldPath, len(t.Columns)), json.JoinOptions(storedJSON, json.JoinOptions(options...))}
	if to.Kind() != reflect.Struct {
		m.fields[len(m.fields)-1] = FieldPath{}
		return m
	}
	for i, column := range t.Columns {
		m.fields[i] = FindField(to, column.Field)
		if m.fields[i] == nil && column.Kind == JSON {
			m.fields[i] = FindField(to, column.Field+"Json")
		}
	}
	return m
}

// Read fills in all that it can of what into points to, and names the first column that is damaged.
func (m Mapper) Read(row Row, into any) (damage error) {
	record := reflect.ValueOf(into).Elem()
	for i, path := range m.fields {
		column, value := &m.Columns[i], row.Values[i]
		if path == nil || value == nil && !column.Required {
			continue
		}
		if err := m.set(path.Make(record), column, value); err != nil {
			damage = cmp.Or(damage, fmt.Errorf("%s: %w", column.Name, err))
		}
	}
	return damage
}

// ReadValue is [Mapper.Read] for one column.
func (m Mapper) ReadValue(column string, value, into any) error {
	at := m.Index(column)
	return m.set(m.fields[at].Make(reflect.ValueOf(into).Elem()), &m.Columns[at], value)
}

func (m Mapper) set(field reflect.Value, column *Column, value any) error {
	switch value := value.(type) {
	case string:
		// The decoder's own message could quote a token.
		if column.Kind == JSON && value != "" && json.Unmarshal([]byte(value), field.Addr().Interface(), m.json) != nil {
			field.SetZero()
			return errors.New("it is not valid JSON of the right shape")
		}
		if column.Kind == Text && (value != "" || !column.Required) {
			allocated(field).SetString(value)
			return nil
		}
	case int64:
		if column.Kind.isNumber() {
			setNumber(allocated(field), value)
			return nil
		}
	case float64:
		if column.Kind.isNumber() {
			setNumber(allocated(field), value)
			return nil
		}
	}
	if column.Required && column.Kind != JSON {
		return ErrAbsent
	}
	return nil
}

func setNumber[N int64 | float64](field reflect.Value, number N) {
	if field.CanInt() {
		field.SetInt(int64(number))
	} else {
		field.SetFloat(float64(number))
	}
}

// Row gives the row of what from points to. An optional field that is zero is NULL, and so is a derived column.
func (m Mapper) Row(from any) (Row, error) {
	row, record := m.NewRow(), reflect.ValueOf(from).Elem()
	for i, path := range m.fields {
		if path == nil {
			continue
		}
		switch column, field := m.Columns[i], path.Get(record); {
		case !field.IsValid(), field.IsZero() && !column.Required:
		case column.Kind == JSON:
			text, err := json.Marshal(field.Interface(), m.json)
			if err != nil {
				return row, err
			}
			row.Values[i] = string(text)
		case column.Kind == Text && field.IsZero():
			// It would keep OpenClaw from reading the whole table.
			return row, fmt.Errorf("%s: %w", column.Name, ErrAbsent)
		default:
			row.Values[i] = reflect.Indirect(field).Interface()
		}
	}
	return row, nil
}

// FieldPath leads from a struct to one of its fields, through structs and pointers to them.
type FieldPath []int

// FindField follows a dotted path of JSON names. It gives nil if the struct has no such field.
func FindField(t reflect.Type, dotted string) (path FieldPath) {
names:
	for name := range strings.SplitSeq(dotted, ".") {
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		for field := range t.Fields() {
			if tagged, _, _ := strings.Cut(field.Tag.Get("json"), ","); tagged == name && name != "" {
				path, t = append(path, field.Index[0]), field.Type
				continue names
			}
		}
		return nil
	}
	return path
}

// Get gives the field, or no value if a pointer on the way is nil.
func (p FieldPath) Get(record reflect.Value) reflect.Value {
	if len(p) > 0 {
		record, _ = record.FieldByIndexErr(p)
	}
	return record
}

// Make gives the field, and allocates the structs on the way.
func (p FieldPath) Make(record reflect.Value) reflect.Value {
	for _, index := range p {
		record = allocated(record).Field(index)
	}
	return record
}

func allocated(value reflect.Value) reflect.Value {
	if value.Kind() == reflect.Pointer && value.IsNil() {
		value.Set(reflect.New(value.Type().Elem()))
	}
	return reflect.Indirect(value)
}
