package policy

import (
	"fmt"
	"slices"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
)

// A rule that was left out would be undefined, and whatever rests on it would not fire.
func TestSelectionHasAllThatOPAFindsAQuestionToNeed(t *testing.T) {
	modules, err := parseAll(builtInSources())
	if err != nil {
		t.Fatal(err)
	}
	all := ast.NewCompiler()
	all.Compile(modules)
	if all.Failed() {
		t.Fatal(all.Errors)
	}
	place := func(rule *ast.Rule) string { return fmt.Sprint(rule.Location.File, ":", rule.Location.Row) }
	for _, pkg := range builtInPackages() {
		selected := map[string]bool{}
		needed := newSelection()
		needed.add(pkg.path)
		for rule := range needed.rules {
			for ; rule != nil; rule = rule.Else {
				selected[place(rule)] = true
			}
		}
		for _, module := range all.Modules {
			ast.WalkRules(module, func(rule *ast.Rule) bool {
				if module.Package.Path.Equal(pkg.path) && !selected[place(rule)] {
					t.Errorf("%s lacks its own %s", pkg.path, place(rule))
				}
				for used := range all.Graph.Dependencies(rule) {
					if used := place(used.(*ast.Rule)); selected[place(rule)] && !selected[used] {
						t.Errorf("%s lacks %s, which %s uses", pkg.path, used, place(rule))
					}
				}
				return false
			})
		}
	}
}

func TestQuestionCompilesNoRuleThatItCannotReach(t *testing.T) {
	rules, err := programFor("gate.standing.caller_authority")
	if err != nil {
		t.Fatal(err)
	}
	for question, want := range map[string]bool{
		"access.caller_authority": true, "access.intersect": false, "gate.standing.deny": false, "audit": false,
	} {
		if got := len(rules.compiler.GetRules(builtInRef(question))) > 0; got != want {
			t.Errorf("%s is compiled: %t", question, got)
		}
	}
	if _, err := Ask[any](t.Context(), "gate.misspelt", nil); err == nil {
		t.Error("a question that no rule defines has an answer")
	}
}

func TestConversionsAgreeWithOPA(t *testing.T) {
	const text = `{"a":[1,-2.5,1e3,9007199254740993,true,false,null,[],{}],"b":"\"\u0000é\\","":{"c":""}}`
	ours, err := parseInput([]byte(text))
	if err != nil || !ours.Equal(ast.MustParseTerm(text)) {
		t.Errorf("read %v, error %v", ours, err)
	}
	again, err := parseInput(appendJSON(nil, ours))
	if err != nil || !again.Equal(ours) {
		t.Errorf("wrote %v, error %v", again, err)
	}
	if got := string(appendJSON(nil, ast.MustParseTerm(`[{3, 1}, set()]`))); got != "[[1,3],[]]" {
		t.Errorf("sets are %s", got)
	}
}

func TestIndexHasEachRuleThatTheParserFinds(t *testing.T) {
	for _, pkg := range builtInPackages() {
		for _, file := range pkg.files {
			module, err := file.module()
			if err != nil || !module.Package.Path.Equal(pkg.path) {
				t.Fatalf("%s is not of the package %s, error %v", file.Name, pkg.path, err)
			}
			for _, rule := range module.Rules {
				name := rule.Head.Ref()[0].String()
				if !slices.ContainsFunc(pkg.defining()[name], func(other builtInFile) bool { return other.Name == file.Name }) {
					t.Errorf("%s: %s is not found", file.Name, name)
				}
			}
		}
	}
}
