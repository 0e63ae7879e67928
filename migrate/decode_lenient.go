package migrate

import (
	"bytes"
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// allowRepeats lets a key stand twice in an object, as JavaScript does.
var allowRepeats = jsontext.AllowDuplicateNames(true)

// decodeContent also takes the forms that Node does: no padding, and the URL alphabet. Text that
// was cut short looks like these, so they must end on a whole byte and have the declared size.
func decodeContent(text, declaredSize string) []byte {
	if content, err := base64.StdEncoding.DecodeString(text); err == nil {
		return content
	}
	size, undeclared := strconv.ParseFloat(declaredSize, 64)
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		content, err := encoding.Strict().DecodeString(strings.TrimRight(text, "=\r\n"))
		if err == nil && (undeclared != nil || size == float64(len(content))) {
			return content
		}
	}
	return nil
}

// withoutRepeats gives JSON as JavaScript reads it: a repeated key keeps its first place and its last value.
func withoutRepeats(value []byte) ([]byte, bool) {
	if len(value) > maxEntryBytes || !jsontext.Value(value).IsValid(lenient, allowRepeats) ||
		jsontext.Value(value).IsValid(lenient) {
		return nil, false
	}
	return readTree(jsontext.NewDecoder(bytes.NewBuffer(value), lenient, allowRepeats)).appendTo(nil), true
}

// tree is a JSON value whose names, strings and numbers keep their spelling.
type tree struct {
	name       string // quoted; empty outside an object
	start, end string // the brackets, or the whole of a scalar and nothing
	items      []tree
}

// readTree needs valid JSON, and so meets no error.
func readTree(in *jsontext.Decoder) tree {
	kind := in.PeekKind()
	if kind != '{' && kind != '[' {
		raw, _ := in.ReadValue()
		return tree{start: string(raw)}
	}
	_, _ = in.ReadToken()
	t, places := tree{start: kind.String()}, map[string]int{}
	for in.PeekKind() != '}' && in.PeekKind() != ']' {
		if kind == '[' {
			t.items = append(t.items, readTree(in))
			continue
		}
		name := readTree(in).start
		member := readTree(in)
		member.name = name
		// Lone surrogates all unquote alike, so such names go by their spelling.
		if plain, err := jsontext.AppendUnquote([]byte{'='}, name); err == nil {
			name = string(plain)
		}
		if at, repeated := places[name]; repeated {
			t.items[at] = member
		} else {
			places[name], t.items = len(t.items), append(t.items, member)
		}
	}
	end, _ := in.ReadToken()
	t.end = end.Kind().String()
	return t
}

func (t tree) appendTo(out []byte) []byte {
	if t.name != "" {
		out = append(append(out, t.name...), ':')
	}
	out = append(out, t.start...)
	for i, item := range t.items {
		if i > 0 {
			out = append(out, ',')
		}
		out = item.appendTo(out)
	}
	return append(out, t.end...)
}

// lenient lets a lone surrogate through, which JavaScript writes and SQLite stores as U+FFFD.
var lenient = jsontext.AllowInvalidUTF8(true)
