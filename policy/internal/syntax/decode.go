package syntax

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/open-policy-agent/opa/v1/ast"
)

// Decode reads what [Encode] wrote, and nothing else: it does not check the shape.
func Decode(text []byte) (map[string]*ast.Module, error) {
	modules := map[string]*ast.Module{}
	var module *ast.Module
	for line := range bytes.Lines(text) {
		var node any
		if err := json.Unmarshal(line, &node); err != nil {
			return nil, err
		}
		if kind, parts := split(node); kind == "package" {
			module = &ast.Module{Package: &ast.Package{Path: term(parts[1]).Value.(ast.Ref)}}
			modules[parts[0].(string)] = module
		} else {
			module.Rules = append(module.Rules, rule(node, module))
		}
	}
	return modules, nil
}

func split(node any) (kind string, parts []any) {
	list, ok := node.([]any)
	if !ok {
		return "", nil
	}
	return list[0].(string), list[1:]
}

func rule(node any, module *ast.Module) *ast.Rule {
	if node == nil {
		return nil
	}
	_, parts := split(node)
	head := ast.RefHead(terms(parts[1]))
	head.Args, head.Key, head.Value = terms(parts[2]), term(parts[3]), term(parts[4])
	return &ast.Rule{Default: parts[0].(bool), Head: head, Body: body(parts[5]), Else: rule(parts[6], module), Module: module}
}

func body(node any) ast.Body {
	_, lines := split(node)
	exprs := make(ast.Body, len(lines))
	for i, line := range lines {
		_, parts := split(line)
		exprs[i] = &ast.Expr{Index: i, Negated: parts[0].(bool)}
		switch kind, inner := split(parts[1]); kind {
		case "call":
			exprs[i].Terms = terms(parts[1])
		case "every":
			exprs[i].Terms = &ast.Every{Key: term(inner[0]), Value: term(inner[1]), Domain: term(inner[2]), Body: body(inner[3])}
		default:
			exprs[i].Terms = term(parts[1])
		}
	}
	return exprs
}

func terms(node any) (all []*ast.Term) {
	_, parts := split(node)
	all = slices.Grow(all, len(parts))
	for _, part := range parts {
		all = append(all, term(part))
	}
	return all
}

func term(node any) *ast.Term {
	switch scalar := node.(type) {
	case bool:
		return ast.BooleanTerm(scalar)
	case string:
		return ast.StringTerm(scalar)
	}
	switch kind, parts := split(node); kind {
	case "number":
		return ast.NewTerm(ast.Number(parts[0].(string)))
	case "null":
		return ast.NullTerm()
	case "var":
		return ast.VarTerm(parts[0].(string))
	case "ref":
		return ast.RefTerm(terms(node)...)
	case "array":
		return ast.ArrayTerm(terms(node)...)
	case "set":
		return ast.SetTerm(terms(node)...)
	case "object":
		object := ast.NewObjectWithCapacity(len(parts) / 2)
		for pair := range slices.Chunk(terms(node), 2) {
			object.Insert(pair[0], pair[1])
		}
		return ast.NewTerm(object)
	case "array of":
		return ast.ArrayComprehensionTerm(term(parts[0]), body(parts[1]))
	case "set of":
		return ast.SetComprehensionTerm(term(parts[0]), body(parts[1]))
	case "object of":
		return ast.ObjectComprehensionTerm(term(parts[0]), term(parts[1]), body(parts[2]))
	}
	return nil
}
