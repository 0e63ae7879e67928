package container

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// stringify writes decoded JSON as JavaScript's JSON.stringify does once each object has been
// rebuilt in localeCompare order, under an English or C locale.
func stringify(value any) string {
	w := jsWriter{collator: collate.New(language.AmericanEnglish)}
	w.value(value)
	return w.String()
}

type jsWriter struct {
	strings.Builder
	collator *collate.Collator
}

func (w *jsWriter) value(value any) {
	switch v := value.(type) {
	case map[string]any:
		w.WriteByte('{')
		for i, key := range slices.SortedFunc(maps.Keys(v), w.compareKeys) {
			w.comma(i)
			w.text(key)
			w.WriteByte(':')
			w.value(v[key])
		}
		w.WriteByte('}')
	case []any:
		w.WriteByte('[')
		for i, item := range v {
			w.comma(i)
			w.value(item)
		}
		w.WriteByte(']')
	case string:
		w.text(v)
	default:
		// Go writes null, booleans and numbers as JavaScript does, but for the sign of zero.
		if v == 0.0 {
			v = 0
		}
		data, _ := json.Marshal(v)
		w.Write(data)
	}
}

func (w *jsWriter) comma(index int) {
	if index > 0 {
		w.WriteByte(',')
	}
}

// text escapes less than encoding/json can be made to: U+2028 and U+2029 stay as they are.
func (w *jsWriter) text(s string) {
	const special, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	w.WriteByte('"')
	for _, r := range s {
		switch i := strings.IndexRune(special, r); {
		case i >= 0:
			w.WriteByte('\\')
			w.WriteByte(letters[i])
		case r < ' ':
			fmt.Fprintf(w, `\u%04x`, r)
		default:
			w.WriteRune(r)
		}
	}
	w.WriteByte('"')
}

// compareKeys puts array indexes first, by value, as every JavaScript object does.
func (w *jsWriter) compareKeys(a, b string) int {
	return cmp.Or(cmp.Compare(arrayIndex(a), arrayIndex(b)), w.collator.CompareString(a, b), strings.Compare(a, b))
}

// arrayIndex gives a key's value as an index, or one past the largest index if it is none.
func arrayIndex(key string) uint64 {
	if n, err := strconv.ParseUint(key, 10, 32); err == nil && strconv.FormatUint(n, 10) == key {
		return n
	}
	return math.MaxUint32
}
