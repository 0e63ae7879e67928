package workboard

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Input is the JSON object of a request, as a decoder gives it: numbers are float64, lists []any.
// As in OpenClaw, text is trimmed, and a blank text or a value of another type is absent.
type Input map[string]any

// Has reports whether the key is given at all, even as null.
func (in Input) Has(key string) bool {
	_, given := in[key]
	return given
}

// Text gives a trimmed string.
func (in Input) Text(key string) string {
	text, _ := in[key].(string)
	return trim(text)
}

// Object gives an object, or nil.
func (in Input) Object(key string) Input { return asInput(in[key]) }

// objects gives the objects of a list, and reports whether there is a list.
func (in Input) objects(key string) (objects []Input, isList bool) {
	items, isList := in[key].([]any)
	for _, item := range items {
		if object := asInput(item); object != nil {
			objects = append(objects, object)
		}
	}
	return objects, isList
}

// Whole gives a number without its fraction and at least 0, or else the fallback.
func (in Input) Whole(key string, fallback int64) int64 {
	if value, ok := in[key].(float64); ok {
		return int64(min(max(value, 0), 1<<53-1))
	}
	return fallback
}

// oneOf gives a value of a closed list, or else the fallback.
func (in Input) oneOf(key string, allowed []string, fallback string) string {
	if value, _ := in[key].(string); slices.Contains(allowed, value) {
		return value
	}
	return fallback
}

func asInput(value any) Input {
	if in, ok := value.(Input); ok {
		return in
	}
	object, _ := value.(map[string]any)
	return object
}

// trim removes what JavaScript does, which includes a byte-order mark and not U+0085.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) })
}

// length counts UTF-16 units, as OpenClaw's limits do.
func length(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// shorten cuts a text that is too long, and marks the cut.
func shorten(text string, limit int) string {
	if length(text) <= limit {
		return text
	}
	units := 0
	for at, r := range text {
		if units += utf16.RuneLen(r); units > limit-1 {
			return text[:at] + "…"
		}
	}
	return text
}

// Board gives the input's boardId in lower case, or "" when it has none.
func (in Input) Board() (string, error) {
	var c checker
	id := c.board(in, "boardId")
	return id, c.err
}
