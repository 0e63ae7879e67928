package policy

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
)

// Facts and answers cross between Go and OPA as JSON. OPA's own conversions go by way of maps, which takes several
// times as long.

// marshal writes a nil list as [], which the input's schema requires.
func marshal(value any) ([]byte, error) {
	return json.Marshal(value, jsontext.AllowInvalidUTF8(true))
}

func toInput(facts any) (*ast.Term, error) {
	text, err := marshal(facts)
	if err != nil {
		return nil, fmt.Errorf("policy input: %w", err)
	}
	return parseInput(text)
}

func parseInput(text []byte) (*ast.Term, error) {
	// The text comes from marshal, which has looked for duplicates already.
	return readTerm(jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true)))
}

func readTerm(in *jsontext.Decoder) (*ast.Term, error) {
	token, err := in.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '"':
		return ast.InternedTerm(token.String()), nil
	case '0':
		return ast.NewTerm(ast.Number(token.String())), nil
	case 't', 'f':
		return ast.InternedTerm(token.Bool()), nil
	case '[':
		items, err := readTermsUntil(in, ']')
		return ast.ArrayTerm(items...), err
	case '{':
		items, err := readTermsUntil(in, '}')
		members := make([][2]*ast.Term, len(items)/2)
		for i := range members {
			members[i] = ast.Item(items[2*i], items[2*i+1])
		}
		return ast.ObjectTerm(members...), err
	}
	return ast.NullTerm(), nil
}

func readTermsUntil(in *jsontext.Decoder, end jsontext.Kind) (terms []*ast.Term, err error) {
	for in.PeekKind() != end {
		term, err := readTerm(in)
		if err != nil {
			return nil, err
		}
		terms = append(terms, term)
	}
	_, err = in.ReadToken()
	return terms, err
}

func decode[T any](term *ast.Term) (answer T, err error) {
	if err := json.Unmarshal(appendJSON(nil, term), &answer); err != nil {
		return *new(T), fmt.Errorf("policy answer: %w", err)
	}
	return answer, nil
}

// appendJSON writes a set as a sorted array.
func appendJSON(text []byte, term *ast.Term) []byte {
	count := 0
	appendItem := func(item *ast.Term) {
		if count > 0 {
			text = append(text, ',')
		}
		count++
		text = appendJSON(text, item)
	}
	switch value := term.Value.(type) {
	case ast.String:
		text, _ = jsontext.AppendQuote(text, string(value)) // invalid UTF-8 is replaced
		return text
	case interface{ Foreach(func(*ast.Term)) }: // an array or a set
		text = append(text, '[')
		value.Foreach(appendItem)
		return append(text, ']')
	case ast.Object:
		text = append(text, '{')
		value.Foreach(func(key, member *ast.Term) {
			appendItem(key)
			text = appendJSON(append(text, ':'), member)
		})
		return append(text, '}')
	}
	return append(text, term.String()...)
}
