package container

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/configdoc"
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
		data, _ := json.Marshal(v, lenient.JSON)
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
	quoted, _ := jsontext.AppendQuote(nil, s) // decoded JSON is valid UTF-8
	w.Write(quoted)
}

// compareKeys puts array indexes first, by value, as every JavaScript object does.
func (w *jsWriter) compareKeys(a, b string) int {
	return cmp.Or(
		cmp.Compare(configdoc.KeyRank(a), configdoc.KeyRank(b)), w.collator.CompareString(a, b), strings.Compare(a, b),
	)
}
