package policy

import (
	"fmt"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/util"
)

func decode[T any](value ast.Value) (answer T, err error) {
	err = decodeInto(&answer, value)
	return answer, err
}

func decodeInto(answer any, value ast.Value) error {
	document, err := ast.JSON(value)
	if err != nil {
		return fmt.Errorf("policy answer: %w", err)
	}
	// OPA's numbers are of a type that only its own encoder writes as numbers.
	if err := json.Unmarshal(util.MustMarshalJSON(document), answer); err != nil {
		return fmt.Errorf("policy answer: %w", err)
	}
	return nil
}

type decodedKey struct {
	kind  reflect.Type
	value ast.Value
}

// decodeOnce reads an object into a struct. What several answers share, such as the caller's
// authority with a root for every agent, is read only once.
func decodeOnce[T any](m *memory, value ast.Value) (answer T, err error) {
	into := reflect.ValueOf(&answer).Elem()
	for i, name := range jsonKeys(into.Type()) {
		part, err := value.Find(ast.Ref{name})
		if err != nil {
			return *new(T), fmt.Errorf("policy answer: %s: %w", name, err)
		}
		key := decodedKey{into.Field(i).Type(), part}
		if _, known := m.decoded[key]; !known {
			field := reflect.New(key.kind)
			if err := decodeInto(field.Interface(), part); err != nil {
				return *new(T), err
			}
			m.decoded[key] = field.Elem()
		}
		into.Field(i).Set(m.decoded[key])
	}
	return answer, nil
}
