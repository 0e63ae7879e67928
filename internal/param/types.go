// Package param reads an operation's parameters from JSON into a struct, as leniently as OpenClaw
// does, and describes that struct for schemas, flags and the manual.
package param

import (
	"reflect"
	"slices"
	"strings"
)

// Verbatim is a text that is not trimmed, such as a word of a closed list.
type Verbatim string

// Or gives the word if it is one of those allowed, and else the fallback.
func (v *Verbatim) Or(fallback string, allowed ...string) string {
	if v != nil && slices.Contains(allowed, string(*v)) {
		return string(*v)
	}
	return fallback
}

// Blank reports whether there is no word at all.
func (v *Verbatim) Blank() bool { return v == nil || Trim(string(*v)) == "" }

func (v *Verbatim) read(value any) {
	text, _ := value.(string)
	*v = Verbatim(text)
}

// Number is a number that may be absent, cleared or of another type.
type Number struct {
	Value float64
	// Given is true whatever the value is, Valid if it is a number, and Cleared if it is null or empty.
	Given, Valid, Cleared bool
}

// Or gives the number without its fraction and at least 0, or else the fallback.
func (n Number) Or(fallback int64) int64 {
	if !n.Valid {
		return fallback
	}
	return int64(min(max(n.Value, 0), 1<<53-1))
}

// Replace stores a number that is given. Any other value stores 0.
func (n Number) Replace(field *int64) {
	if n.Given {
		*field = n.Or(0)
	}
}

func (n *Number) read(value any) {
	n.Value, n.Valid = value.(float64)
	n.Given, n.Cleared = true, value == nil || value == ""
}

// Switch is a boolean for which absent, false and a value of another type can all differ.
type Switch int

// The values of a [Switch].
const (
	Absent Switch = iota
	On
	Off
	NotBoolean
)

// Bool is nil unless true or false was given.
func (s Switch) Bool() *bool {
	if s != On && s != Off {
		return nil
	}
	return new(s == On)
}

func (s *Switch) read(value any) {
	switch value {
	case true:
		*s = On
	case false:
		*s = Off
	default:
		*s = NotBoolean
	}
}

// List is a list of texts, or one text with commas. Each item is trimmed.
type List struct {
	Items []string
	// Malformed is a value that is no list, text or null. Mixed is a list with an item that is no text, and so is blank.
	Given, Malformed, Mixed bool
}

func (l *List) read(value any) {
	l.Given = true
	switch value := value.(type) {
	case nil:
	case string:
		for item := range strings.SplitSeq(value, ",") {
			l.Items = append(l.Items, Trim(item))
		}
	case []any:
		for _, item := range value {
			text, isText := item.(string)
			l.Items, l.Mixed = append(l.Items, Trim(text)), l.Mixed || !isText
		}
	default:
		l.Malformed = true
	}
}

// Optional is a parameter for which a value of another type means more than its absence.
type Optional[T any] struct {
	Value T
	// Falsy is true for null, false, 0 and an empty text.
	Given, Null, Falsy bool
}

// Or gives the fallback for a value that is absent or null.
func (o Optional[T]) Or(fallback T) T {
	if !o.Given || o.Null {
		return fallback
	}
	return o.Value
}

func (o *Optional[T]) read(value any) {
	o.Given, o.Null, o.Falsy = true, value == nil, slices.Contains([]any{nil, false, "", 0.0}, value)
	decode(value, reflect.ValueOf(&o.Value).Elem())
}

func (Optional[T]) inner() reflect.Type { return reflect.TypeFor[T]() }

// Members is no parameter. It is set to the number of members in its object, unknown ones too.
type Members int
