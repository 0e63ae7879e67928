package board

import (
	"bufio"
	"cmp"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Marshal encodes cards, and results that hold them, as OpenClaw does. Package encoding/json
// cannot: it knows nothing of the fields that are kept unread.
func Marshal(value any, options ...json.Options) ([]byte, error) {
	return json.Marshal(value, append(options, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))...)
}

var revealTokens = json.WithMarshalers(json.MarshalToFunc(func(out *jsontext.Encoder, token Token) error {
	return out.WriteToken(jsontext.String(string(token)))
}))

// WriteIndented is [Marshal] for a whole board: it indents, ends the line and holds little in memory.
func WriteIndented(w io.Writer, value any) error {
	out := bufio.NewWriterSize(w, 64<<10)
	encoder := jsontext.NewEncoder(out, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true),
		jsontext.AllowDuplicateNames(true)) // reading a card has ruled them out, and looking again is slow
	return cmp.Or(json.MarshalEncode(encoder, value, json.Deterministic(true)), out.Flush())
}
