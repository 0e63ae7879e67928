package policy

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/util"
)

// marshal writes a nil list as [], which the input's schema requires.
func marshal(value any) ([]byte, error) {
	return json.Marshal(value, jsontext.AllowInvalidUTF8(true))
}

func toValue(facts any) (ast.Value, error) {
	text, err := marshal(facts)
	if err != nil {
		return nil, fmt.Errorf("policy input: %w", err)
	}
	return ast.ValueFromReader(bytes.NewReader(text))
}

func decode[T any](value ast.Value) (answer T, err error) {
	document, err := ast.JSON(value)
	if err == nil {
		// OPA's numbers are of a type that only its own encoder writes as numbers.
		err = json.Unmarshal(util.MustMarshalJSON(document), &answer)
	}
	if err != nil {
		return *new(T), fmt.Errorf("policy answer: %w", err)
	}
	return answer, nil
}
