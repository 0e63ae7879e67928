package workboard

import (
	"bufio"
	"cmp"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// WriteIndented is [Marshal] for a whole board: it indents, ends the line and holds little in memory.
func WriteIndented(w io.Writer, value any) error {
	out := bufio.NewWriterSize(w, 64<<10)
	encoder := jsontext.NewEncoder(out, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true),
		jsontext.AllowDuplicateNames(true)) // reading a card has ruled them out, and looking again is slow
	return cmp.Or(json.MarshalEncode(encoder, value, json.Deterministic(true)), out.Flush())
}
