package policy

import (
	"errors"
	"io"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/bundle"
)

// Bundle writes the built-in rules and the operator's as an OPA bundle, without their tests.
// In a stock OPA, data.remit.verdict.decision is then the verdict on the facts of a card.
func (e *Evaluator) Bundle(w io.Writer) error {
	if problem := e.Problem(); problem != "" {
		return errors.New(problem)
	}
	out := bundle.Bundle{Data: schemaData(inputKinds...)}
	add := func(path string, content []byte) {
		out.Modules = append(out.Modules, bundle.ModuleFile{URL: "/" + path, Path: "/" + path, Raw: content})
	}
	var builtIn []string
	for _, file := range builtInSources() {
		add(file.Name, file.Content)
		builtIn = append(builtIn, file.Name)
	}
	// Without rules of its own, the bundle leaves data.custom to another one.
	roots := []string{"remit"}
	if own := e.own(); own != nil {
		roots, out.Data = append(roots, "custom"), own.dataWith(inputKinds)
		for _, file := range withoutTests(own.files) {
			add("own/"+file.Name, file.Content)
		}
	}
	out.Manifest = bundle.Manifest{Revision: e.Digest(), Roots: &roots, Metadata: map[string]any{builtInKey: builtIn}}
	out.Manifest.SetRegoVersion(ast.RegoV1)
	return bundle.NewWriter(w).DisableFormat(true).Write(out)
}
