package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

// resultRules names the set that a package of each kind must define.
var resultRules = map[string]string{"gate": "deny", "call": "deny", "audit": "findings"}

// offered is what the operator's rules may use of the built-in policy. It stays compatible.
var offered = []string{
	"data.remit.gate.authority", "data.remit.gate.confined", "data.remit.gate.target",
	"data.remit.lib.within", "data.remit.lib.within_any", "data.remit.lib.overlap",
}

// faultList collects mistakes in the form in which OPA's compiler reports its own.
type faultList ast.Errors

func (l *faultList) add(at *ast.Location, format string, args ...any) {
	*l = append(*l, ast.NewError(ast.CompileErr, at, format, args...))
}

func (l *faultList) err() error {
	if len(*l) == 0 {
		return nil
	}
	return ast.Errors(*l)
}

// checkLayout refuses a rule that nothing would evaluate, since that would be a silent pass.
func checkLayout(modules map[string]*ast.Module, files []Source) error {
	var faults faultList
	defined := map[string]bool{}
	var expected []*ast.Package
	for _, file := range files {
		module := modules[file.Name]
		name := strings.TrimPrefix(module.Package.Path.String(), "data.")
		kind := ""
		if path := module.Package.Path; len(path) > 2 && path[1].Equal(ast.StringTerm("custom")) {
			kind = strings.Trim(path[2].String(), `"`)
		}
		result := resultRules[kind]
		if kind != "lib" && (result == "" || len(module.Package.Path) != 4) {
			faults.add(module.Package.Location,
				"package %s is none of custom.gate.NAME, custom.call.NAME, custom.audit.NAME and custom.lib", name)
			continue
		}
		if result != "" {
			expected = append(expected, module.Package)
		}
		for _, rule := range module.Rules {
			switch head := rule.Head.Ref(); {
			case head[0].String() == "allow":
				faults.add(rule.Location, "a rule can only add denials, so it cannot define allow")
			case head[0].String() == result && len(head) == 1 && rule.Head.RuleKind() == ast.MultiValue:
				defined[module.Package.Path.String()] = true
			case slices.Contains([]string{"deny", "findings"}, head[0].String()):
				faults.add(rule.Location, "nothing would read this rule: "+
					"write `deny contains …` in custom.gate.NAME or custom.call.NAME, "+
					"or `findings contains …` in custom.audit.NAME")
			}
		}
	}
	for _, pkg := range expected {
		if len(faults) == 0 && !defined[pkg.Path.String()] {
			faults.add(pkg.Location, "the package has no rule `%s contains …`",
				resultRules[strings.Trim(pkg.Path[2].String(), `"`)])
		}
	}
	return faults.err()
}

// checkReferences refuses a name under data that means nothing, which the type checker lets pass,
// and anything of the built-in policy that is not offered.
func checkReferences(compiler *ast.Compiler, files []Source, data map[string]any) error {
	var faults faultList
	keys := knownKeys(compiler, files, data)
	for _, file := range files {
		for _, rule := range compiler.Modules[file.Name].Rules {
			ast.WalkTerms(rule, func(term *ast.Term) bool {
				ref, ok := term.Value.(ast.Ref)
				if !ok {
					return false
				}
				at := cmp.Or(term.Location, rule.Location)
				switch key := unknownKey(ref, keys); {
				case key != nil:
					faults.add(at, "no input, rule or data has the key %s; if it is meant, use object.get", key)
				case ref.String() == ast.JSONMatchSchema.Name:
					faults.add(at, "%s can reach the network", ref)
				case !ref.HasPrefix(ast.DefaultRootRef):
				case slices.ContainsFunc(offered, func(name string) bool { return ref.HasPrefix(ast.MustParseRef(name)) }):
				case !ref.HasPrefix(ast.MustParseRef("data.custom")):
					faults.add(at, "%s is none of data.custom, %s", ref.GroundPrefix(), strings.Join(offered, ", "))
				case len(compiler.GetRules(ref.GroundPrefix())) == 0 && !hasData(data, ref.GroundPrefix()):
					faults.add(at, "no rule or data defines %s", ref.GroundPrefix())
				}
				return false
			})
		}
	}
	return faults.err()
}

func hasData(data map[string]any, ref ast.Ref) bool {
	document, err := ast.InterfaceToValue(data)
	if err == nil {
		_, err = document.Find(ref[1:])
	}
	return err == nil
}

// unknownKey finds a misspelt key where the type checker cannot: on a function's argument, on a
// variable, and on the authority.
func unknownKey(ref ast.Ref, known map[ast.String]bool) *ast.Term {
	authority := ast.MustParseRef("data.remit.gate.authority")
	var keys ast.Ref
	if head, ok := ref[0].Value.(ast.Var); ok && head.IsGenerated() {
		keys = ref[1:]
	} else if ref.HasPrefix(authority) {
		keys = ref[len(authority):]
	}
	for _, key := range keys {
		if name, ok := key.Value.(ast.String); ok && !known[name] {
			return key
		}
	}
	return nil
}

// knownKeys gathers every text in the schemas and the data, and those in the rules that are not part of a reference.
func knownKeys(compiler *ast.Compiler, files []Source, data map[string]any) map[ast.String]bool {
	known := map[ast.String]bool{"unrestricted": true}
	gather := func(term *ast.Term) bool {
		if text, ok := term.Value.(ast.String); ok {
			known[text] = true
		}
		_, isRef := term.Value.(ast.Ref)
		return isRef
	}
	if documents, err := ast.InterfaceToValue([]any{schemaData(inputKinds...), data}); err == nil {
		ast.WalkTerms(documents, gather)
	}
	for _, file := range files {
		for _, rule := range compiler.Modules[file.Name].Rules {
			ast.WalkTerms(rule, gather)
			for _, part := range rule.Head.Ref() {
				known[ast.String(strings.Trim(part.String(), `"`))] = true
			}
		}
	}
	return known
}
