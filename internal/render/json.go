package render

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// publicJSON encodes as encoding/json does, which the types of the Go API are tagged for.
var publicJSON = json.JoinOptions(jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false))

// JSON writes one of remit's own results, indented.
func JSON(w io.Writer, result any) error {
	return encode(w, result, publicJSON, jsontext.WithIndent("  "))
}

// encode streams, since a result may hold a whole board, and ends the line.
func encode(w io.Writer, value any, options ...json.Options) error {
	return json.MarshalEncode(jsontext.NewEncoder(w, options...), value)
}
