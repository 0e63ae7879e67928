package board

import (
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
