package policy

import (
	"embed"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/open-policy-agent/opa/v1/ast"
)

//go:embed rego
var embedded embed.FS

// A builtInPackage is a folder of Rego. It is parsed when a question first reaches it.
type builtInPackage struct {
	path    ast.Ref // such as data.remit.gate
	sources []Source
	modules func() (map[string]*ast.Module, error)
}

// builtInPackages leaves out the tests.
var builtInPackages = sync.OnceValue(func() (packages []*builtInPackage) {
	byFolder := map[string]*builtInPackage{}
	// Embedded files always read.
	_ = fs.WalkDir(embedded, "rego", func(file string, _ fs.DirEntry, _ error) error {
		if path.Ext(file) != ".rego" || isTest(file) {
			return nil
		}
		name := strings.TrimPrefix(file, "rego/")
		folder := path.Dir(name)
		pkg := byFolder[folder]
		if pkg == nil {
			pkg = &builtInPackage{path: dataRef(strings.Split(folder, "/")...)}
			pkg.modules = sync.OnceValues(func() (map[string]*ast.Module, error) { return parseAll(pkg.sources) })
			byFolder[folder], packages = pkg, append(packages, pkg)
		}
		text, _ := embedded.ReadFile(file)
		pkg.sources = append(pkg.sources, Source{Name: name, Content: text})
		return nil
	})
	return packages
})

func builtInSources() (sources []Source) {
	for _, pkg := range builtInPackages() {
		sources = append(sources, pkg.sources...)
	}
	return sources
}

func dataRef(names ...string) ast.Ref {
	ref := ast.Ref{ast.DefaultRootDocument}
	for _, name := range names {
		ref = append(ref, ast.StringTerm(name))
	}
	return ref
}

// builtInRef is the document of a question such as "gate.decision".
func builtInRef(question string) ast.Ref { return dataRef(strings.Split("remit."+question, ".")...) }

func parseAll(sources []Source) (map[string]*ast.Module, error) {
	options := ast.ParserOptions{ProcessAnnotation: true, Capabilities: ast.CapabilitiesForThisVersion()}
	modules := map[string]*ast.Module{}
	for _, source := range sources {
		module, err := ast.ParseModuleWithOpts(source.Name, string(source.Content), options)
		if err != nil {
			return nil, err
		}
		modules[source.Name] = module
	}
	return modules, nil
}

// inputKinds names the inputs that have a schema under data.remit.schema.
var inputKinds = []string{"gate", "call", "audit"}

// schemaData is the data that holds the schemas of some inputs.
func schemaData(kinds ...string) map[string]any {
	schemas := map[string]any{}
	for _, kind := range kinds {
		schemas[kind] = embeddedJSON("schema/" + kind)
	}
	return map[string]any{"remit": map[string]any{"schema": schemas}}
}

func embeddedJSON(folder string) (document any) {
	text, _ := embedded.ReadFile("rego/remit/" + folder + "/data.json")
	_ = json.Unmarshal(text, &document) // a schema that is absent matches nothing
	return document
}
