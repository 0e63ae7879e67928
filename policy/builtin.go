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

// A builtInFile is parsed when a question first reaches one of its rules.
type builtInFile struct {
	Source
	module func() (*ast.Module, error)
}

// A builtInPackage is a folder of Rego, without its tests.
type builtInPackage struct {
	path  ast.Ref // such as data.remit.gate
	files []builtInFile
	// defining gives the files that have a rule, by its name.
	defining func() map[string][]builtInFile
}

var builtInPackages = sync.OnceValue(func() (packages []*builtInPackage) {
	byFolder := map[string]*builtInPackage{}
	// Embedded files always read.
	_ = fs.WalkDir(embedded, "rego", func(file string, _ fs.DirEntry, _ error) error {
		if path.Ext(file) != ".rego" || isTest(file) {
			return nil
		}
		text, _ := embedded.ReadFile(file)
		source := Source{Name: strings.TrimPrefix(file, "rego/"), Content: text}
		folder := path.Dir(source.Name)
		pkg := byFolder[folder]
		if pkg == nil {
			pkg = &builtInPackage{path: dataRef(strings.Split(folder, "/")...)}
			pkg.defining = sync.OnceValue(pkg.indexRules)
			byFolder[folder], packages = pkg, append(packages, pkg)
		}
		module := sync.OnceValues(func() (*ast.Module, error) { return parse(source) })
		pkg.files = append(pkg.files, builtInFile{source, module})
		return nil
	})
	return packages
})

// indexRules needs no parser, since in formatted Rego each rule begins a line with its name.
func (pkg *builtInPackage) indexRules() map[string][]builtInFile {
	defining := map[string][]builtInFile{}
	for _, file := range pkg.files {
		for line := range strings.Lines(string(file.Content)) {
			line = strings.TrimPrefix(line, "default ")
			if end := strings.IndexAny(line, " ([.#\t\n"); end > 0 {
				defining[line[:end]] = append(defining[line[:end]], file)
			}
		}
	}
	return defining
}

func builtInSources() (sources []Source) {
	for _, pkg := range builtInPackages() {
		for _, file := range pkg.files {
			sources = append(sources, file.Source)
		}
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

func parse(source Source) (*ast.Module, error) {
	options := ast.ParserOptions{ProcessAnnotation: true, Capabilities: ast.CapabilitiesForThisVersion()}
	return ast.ParseModuleWithOpts(source.Name, string(source.Content), options)
}

func parseAll(sources []Source) (map[string]*ast.Module, error) {
	modules := map[string]*ast.Module{}
	for _, source := range sources {
		module, err := parse(source)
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
