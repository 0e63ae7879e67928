package policy

import "github.com/open-policy-agent/opa/v1/ast"

// A selection gathers the built-in rules on which some documents depend. Compiling takes most of the time of one
// verdict, so nothing else is compiled. It errs towards too many: a variable with a rule's name selects that rule.
type selection struct {
	followed map[string]bool
	rules    map[*ast.Rule]bool
	sources  map[string]*ast.Module // of those rules
	schemas  []string
	err      error
}

func newSelection() *selection {
	return &selection{followed: map[string]bool{}, rules: map[*ast.Rule]bool{}, sources: map[string]*ast.Module{}}
}

// add selects the rules that define a document or a part of it, and those on which they depend.
func (s *selection) add(document ast.Ref) {
	key := document.String()
	if s.followed[key] {
		return
	}
	s.followed[key] = true
	for _, kind := range inputKinds {
		if overlap(document, dataRef("remit", "schema", kind)) {
			s.schemas = append(s.schemas, kind)
		}
	}
	for _, pkg := range builtInPackages() {
		if overlap(document, pkg.path) {
			s.addFrom(pkg, document)
		}
	}
}

func (s *selection) addFrom(pkg *builtInPackage, document ast.Ref) {
	files, name := pkg.files, ast.String("")
	if len(document) > len(pkg.path) {
		name, _ = document[len(pkg.path)].Value.(ast.String)
		files = pkg.defining()[string(name)]
	}
	for _, file := range files {
		module, err := file.module()
		if err != nil {
			s.err = err
			return
		}
		for _, rule := range module.Rules {
			if !s.rules[rule] && (name == "" || rule.Head.Ref()[0].Value == ast.Var(name)) {
				s.rules[rule], s.sources[file.Name] = true, module
				s.addUsedBy(rule, module, pkg.defining())
				for _, key := range rule.Head.Ref()[1:] { // OPA's walk leaves these out
					s.addUsedBy(key, module, pkg.defining())
				}
			}
		}
	}
}

// addUsedBy selects what a node of a module refers to. The siblings are the built-in rules of its package.
func (s *selection) addUsedBy(node any, module *ast.Module, siblings map[string][]builtInFile) {
	ast.WalkTerms(node, func(term *ast.Term) bool {
		ref, isRef := term.Value.(ast.Ref)
		if !isRef {
			ref = ast.Ref{term}
		}
		name, isNamed := ref[0].Value.(ast.Var)
		if !isNamed {
			return false
		}
		if head := resolve(name, module, siblings); head != nil {
			s.add(head.Concat(ref[1:]).StringPrefix())
		}
		// Walking on would take the head of a reference for the whole of an imported package.
		for _, key := range ref[1:] {
			s.addUsedBy(key, module, siblings)
		}
		return true
	})
}

// resolve gives the document that a name stands for in a module, or nil.
func resolve(name ast.Var, module *ast.Module, siblings map[string][]builtInFile) ast.Ref {
	if name == ast.DefaultRootDocument.Value {
		return ast.DefaultRootRef
	}
	for _, imported := range module.Imports {
		if path, isRef := imported.Path.Value.(ast.Ref); isRef && imported.Name() == name {
			return path
		}
	}
	if siblings[string(name)] != nil {
		return module.Package.Path.Append(ast.StringTerm(string(name)))
	}
	return nil
}

func overlap(a, b ast.Ref) bool { return a.HasPrefix(b) || b.HasPrefix(a) }

// modules gives the selected rules, each with its metadata.
func (s *selection) modules() (map[string]*ast.Module, error) {
	modules := map[string]*ast.Module{}
	for file, source := range s.sources {
		module := *source
		module.Rules, module.Annotations, module.Comments = nil, nil, nil
		for _, rule := range source.Rules {
			if !s.rules[rule] {
				continue
			}
			module.Rules = append(module.Rules, rule)
			for _, note := range rule.Annotations {
				if note.Scope == "rule" {
					module.Annotations = append(module.Annotations, note)
				}
			}
		}
		modules[file] = &module
	}
	return modules, s.err
}
