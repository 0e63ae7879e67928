// Package syntax stores compiled Rego as JSON, which reads back several times faster than OPA parses
// and compiles the source. A scalar stands for itself, and anything else is a list that starts with its kind.
package syntax

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Encode writes a line for each module's package and for each rule. It leaves out places, comments and metadata.
func Encode(modules map[string]*ast.Module) ([]byte, error) {
	var text bytes.Buffer
	encoder := jsontext.NewEncoder(&text)
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		lines := []any{[]any{"package", name, encode(modules[name].Package.Path)}}
		for _, rule := range modules[name].Rules {
			lines = append(lines, encode(rule))
		}
		for _, line := range lines {
			if err := json.MarshalEncode(encoder, line); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return text.Bytes(), nil
}

func encode(node any) any {
	switch node := node.(type) {
	case *ast.Rule:
		if node == nil {
			return nil
		}
		head := node.Head
		return list[any]("rule", node.Default, head.Ref(), ast.Call(head.Args), head.Key, head.Value, node.Body, node.Else)
	case ast.Body:
		return list("body", node...)
	case *ast.Expr:
		if len(node.With) > 0 {
			return unsupported{node}
		}
		return list[any]("expr", node.Negated, node.Terms)
	case []*ast.Term:
		return list("call", node...)
	case *ast.Every:
		return list[any]("every", node.Key, node.Value, node.Domain, node.Body)
	case *ast.Term:
		if node == nil {
			return nil
		}
		return encode(node.Value)
	case bool:
		return node
	case ast.Boolean:
		return bool(node)
	case ast.String:
		return string(node)
	case ast.Number:
		return []any{"number", string(node)}
	case ast.Null:
		return []any{"null"}
	case ast.Var:
		return []any{"var", string(node)}
	case ast.Ref:
		return list("ref", node...)
	case ast.Call:
		return list("call", node...)
	case *ast.Array:
		var items []*ast.Term
		node.Foreach(func(item *ast.Term) { items = append(items, item) })
		return list("array", items...)
	case ast.Set:
		return list("set", node.Slice()...)
	case ast.Object:
		var pairs []*ast.Term
		node.Foreach(func(key, value *ast.Term) { pairs = append(pairs, key, value) })
		return list("object", pairs...)
	case *ast.ArrayComprehension:
		return list[any]("array of", node.Term, node.Body)
	case *ast.SetComprehension:
		return list[any]("set of", node.Term, node.Body)
	case *ast.ObjectComprehension:
		return list[any]("object of", node.Key, node.Value, node.Body)
	}
	return unsupported{node}
}

func list[T any](kind string, parts ...T) []any {
	encoded := []any{kind}
	for _, part := range parts {
		encoded = append(encoded, encode(part))
	}
	return encoded
}

type unsupported struct{ node any }

func (u unsupported) MarshalJSON() ([]byte, error) {
	return nil, fmt.Errorf("cannot store the %T %v", u.node, u.node)
}
