package workboard

import (
	"database/sql/driver"
	"errors"
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A cell ties a column to a field, in both directions. It reads as OpenClaw does: NULL, an empty
// text and a value of another type are all absent, and a required one that is absent is damage.

var errAbsent = errors.New("a required value is missing")

type (
	text         string
	neededText   string
	number       int64
	neededNumber int64
	fraction     float64
)

func optional(s *string) *text         { return (*text)(s) }
func needed(s *string) *neededText     { return (*neededText)(s) }
func optionalInt(n *int64) *number     { return (*number)(n) }
func neededInt(n *int64) *neededNumber { return (*neededNumber)(n) }

func (t *text) Scan(value any) error {
	s, _ := value.(string)
	*t = text(s)
	return nil
}

func (t *text) Value() (driver.Value, error) {
	if *t == "" {
		return nil, nil
	}
	return string(*t), nil
}

func (t *neededText) Scan(value any) error {
	if _ = (*text)(t).Scan(value); *t == "" {
		return errAbsent
	}
	return nil
}

func (t *neededText) Value() (driver.Value, error) {
	if *t == "" {
		return nil, errAbsent // it would keep OpenClaw from listing the whole board
	}
	return string(*t), nil
}

func (n *number) Scan(value any) error {
	if (*neededNumber)(n).Scan(value) != nil {
		*n = 0
	}
	return nil
}

func (n *number) Value() (driver.Value, error) {
	if *n == 0 {
		return nil, nil
	}
	return int64(*n), nil
}

func (n *neededNumber) Scan(value any) error { return scanNumber(n, value) }

func (n *neededNumber) Value() (driver.Value, error) { return int64(*n), nil }

func (f *fraction) Scan(value any) error { return scanNumber(f, value) }

func (f *fraction) Value() (driver.Value, error) { return float64(*f), nil }

func scanNumber[N ~int64 | ~float64](into *N, value any) error {
	switch value := value.(type) {
	case int64:
		*into = N(value)
	case float64:
		*into = N(value)
	default:
		return errAbsent
	}
	return nil
}

// document is a JSON column. A zero value is NULL.
type document[T any] struct{ value *T }

func asJSON[T any](value *T) document[T] { return document[T]{value} }

// JavaScript has one kind of number, so a stored time may have a fraction or an exponent.
var storedJSON = json.JoinOptions(jsontext.AllowInvalidUTF8(true),
	json.WithUnmarshalers(json.UnmarshalFunc(func(text []byte, n *int64) error {
		if string(text) == "null" {
			return nil
		}
		value, err := strconv.ParseFloat(string(text), 64)
		*n = int64(value)
		return err
	})))

func (d document[T]) Scan(value any) error {
	stored, _ := value.(string)
	// The decoder's own message could quote a token.
	if stored != "" && json.Unmarshal([]byte(stored), d.value, storedJSON) != nil {
		return errors.New("it is not valid JSON of the right shape")
	}
	return nil
}

func (d document[T]) Value() (driver.Value, error) {
	if reflect.ValueOf(*d.value).IsZero() {
		return nil, nil
	}
	encoded, err := Marshal(*d.value, revealTokens)
	return string(encoded), err
}
