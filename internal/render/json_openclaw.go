package render

import (
	"bytes"
	"cmp"
	"io"
	"reflect"
	"runtime"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var openClawJSON = json.JoinOptions(json.Deterministic(true), jsontext.AllowDuplicateNames(true),
	jsontext.AllowInvalidUTF8(true), jsontext.WithIndent("  "))

// partLength is how many items of a long list are encoded in one piece.
const partLength = 64

// OpenClawJSON writes a result that holds cards, flows or tasks as OpenClaw does: an empty list is
// never null, and whatever JavaScript stored gets through. A long list at its end is encoded on every core.
func OpenClawJSON(w io.Writer, result any) error {
	head, list, found := cutLongList(reflect.ValueOf(result))
	if !found {
		return encode(w, result, openClawJSON)
	}
	if _, err := w.Write(head); err != nil {
		return err
	}
	if err := writeItems(w, list); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n  ]\n}\n")
	return err
}

// cutLongList splits a struct whose last field is a long list. The head is its JSON up to that list's first item.
func cutLongList(result reflect.Value) (head []byte, list reflect.Value, found bool) {
	if result.Kind() != reflect.Struct || result.NumField() == 0 {
		return nil, list, false
	}
	last := result.NumField() - 1
	list = result.Field(last)
	if list.Kind() != reflect.Slice || list.Len() <= partLength || !list.CanInterface() {
		return nil, list, false
	}
	emptied := reflect.New(result.Type()).Elem()
	emptied.Set(result)
	emptied.Field(last).SetLen(0)
	text, err := json.Marshal(emptied.Interface(), openClawJSON)
	name := result.Type().Field(last).Tag.Get("json") // with an option such as omitempty, it matches nothing
	if err != nil || !bytes.HasSuffix(text, []byte(`"`+name+"\": []\n}")) {
		return nil, list, false
	}
	return bytes.TrimSuffix(text, []byte("]\n}")), list, true
}

// writeItems has workers take turns: each encodes its part, waits for the one before to be written, and writes.
func writeItems(w io.Writer, list reflect.Value) error {
	parts := (list.Len() + partLength - 1) / partLength
	// The turn to write a part brings the first failure so far.
	turns := make([]chan error, parts+1)
	for i := range turns {
		turns[i] = make(chan error, 1)
	}
	turns[0] <- nil
	workers := min(parts, 2*runtime.GOMAXPROCS(0)) // so that no core idles while its worker waits
	for worker := range workers {
		go func() {
			var buffer bytes.Buffer
			for part := worker; part < parts; part += workers {
				text, err := encodePart(&buffer, list, part*partLength)
				err = cmp.Or(<-turns[part], err)
				if err == nil {
					_, err = w.Write(text)
				}
				turns[part+1] <- err
			}
		}()
	}
	return <-turns[parts]
}

// encodePart gives the items from start on as they stand in the whole list.
func encodePart(buffer *bytes.Buffer, list reflect.Value, start int) ([]byte, error) {
	buffer.Reset()
	items := list.Slice(start, min(start+partLength, list.Len()))
	if err := json.MarshalWrite(buffer, items.Interface(), openClawJSON, jsontext.WithIndentPrefix("  ")); err != nil {
		return nil, err
	}
	text := bytes.TrimSuffix(buffer.Bytes(), []byte("\n  ]"))
	if start == 0 {
		return text[1:], nil
	}
	text[0] = ',' // in place of the bracket
	return text, nil
}
