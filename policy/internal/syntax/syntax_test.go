package syntax

import (
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
)

func TestEveryKindOfNodeReadsBack(t *testing.T) {
	compiled := ast.MustCompileModules(map[string]string{"a.rego": `package a
		default flag := false
		flag if every key, value in input.all { key != value }
		pick(x, 1.5) := null if not input[x] else := {x, "a"} if x > 2 else := [x, {"k": true}]
		names contains name if some name in {n | some n in [m | some m in input.names]}
		by[key] contains value if some key, value in {k: v | some k, v in input}`}).Modules
	text, err := Encode(compiled)
	if err != nil {
		t.Fatal(err)
	}
	read, err := Decode(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, module := range compiled {
		ast.WalkRules(module, func(rule *ast.Rule) bool { rule.Head.Assign = false; return false })
	}
	if !read["a.rego"].Equal(compiled["a.rego"]) {
		t.Errorf("got %v, want %v", read["a.rego"], compiled["a.rego"])
	}
}

func TestWhatCannotBeStoredIsRefused(t *testing.T) {
	_, err := Encode(ast.MustCompileModules(map[string]string{"a.rego": "package a\nx if input.a with input.a as true"}).Modules)
	if err == nil || !strings.Contains(err.Error(), "cannot store") {
		t.Errorf("error %v", err)
	}
}
