package policy

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// readings works out which parts of the input each rule of a program can read. No built-in sees
// the clock or the network, so those parts alone decide a rule's value.
type readings struct {
	compiler *ast.Compiler
	cutoffs  []ast.Ref // rules whose values count as parts, in place of what they read
	parts    []ast.Ref
	ofRule   map[*ast.Rule][]int
	ofName   map[*ast.TreeNode][]int
}

func newReadings(compiler *ast.Compiler, cutoffs ...ast.Ref) *readings {
	return &readings{compiler: compiler, cutoffs: cutoffs, ofRule: map[*ast.Rule][]int{}, ofName: map[*ast.TreeNode][]int{}}
}

// of gives indexes into parts for the rules of one name.
func (r *readings) of(name *ast.TreeNode) []int {
	parts, known := r.ofName[name]
	if !known {
		name.DepthFirst(func(node *ast.TreeNode) bool {
			parts = r.add(parts, node.Values)
			return false
		})
		r.ofName[name] = parts
	}
	return parts
}

func (r *readings) add(parts []int, rules []*ast.Rule) []int {
	for _, rule := range rules {
		if _, known := r.ofRule[rule]; !known {
			r.ofRule[rule] = r.walk(rule)
		}
		parts = append(parts, r.ofRule[rule]...)
	}
	slices.Sort(parts)
	return slices.Compact(parts)
}

func (r *readings) walk(rule *ast.Rule) (parts []int) {
	ast.NewGenericVisitor(func(node any) bool {
		switch node := node.(type) {
		case *ast.With: // under it, a cutoff has another value than the one that stands for it
			parts = append(parts, r.index(ast.InputRootRef))
		case *ast.Term:
			if ref, ok := node.Value.(ast.Ref); ok {
				parts = append(parts, r.through(ref)...)
			}
		}
		return false
	}).Walk(rule)
	return parts
}

func (r *readings) through(ref ast.Ref) []int {
	if ref.HasPrefix(ast.InputRootRef) {
		return []int{r.index(ref.StringPrefix())}
	}
	if !ref.HasPrefix(ast.DefaultRootRef) {
		return nil
	}
	if at := slices.IndexFunc(r.cutoffs, ref.HasPrefix); at >= 0 {
		return []int{r.index(r.cutoffs[at])}
	}
	if name := r.compiler.RuleTree.Find(ref.StringPrefix()); name != nil && len(name.Values) > 0 && len(name.Children) == 0 {
		return r.of(name)
	}
	return r.add(nil, r.compiler.GetRulesDynamicWithOpts(ref, ast.RulesOptions{IncludeHiddenModules: true}))
}

func (r *readings) index(part ast.Ref) int {
	at := slices.IndexFunc(r.parts, func(known ast.Ref) bool { return ast.RefEqual(known, part) })
	if at < 0 {
		at, r.parts = len(r.parts), append(r.parts, part)
	}
	return at
}
