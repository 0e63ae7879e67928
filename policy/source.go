package policy

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/open-policy-agent/opa/v1/bundle"
)

// Source is one file of the operator's rules.
type Source struct {
	// Name is its path with slashes. It ends in .rego, in .tar.gz or .tgz for an OPA bundle, or in
	// data.json for data, which is placed by its folder as in a bundle.
	Name    string
	Content []byte
	// Problem says why the file cannot be used, such as that it is missing.
	Problem string
}

const (
	maxBundleFileBytes = 8 << 20
	// builtInKey lists, in a bundle's manifest, the modules that are remit's own.
	builtInKey = "remitBuiltIn"
)

// unpack gives the Rego files among the sources and in their bundles, and the data beside them.
func unpack(sources []Source) (files []Source, data map[string]any, err error) {
	data = map[string]any{}
	for _, source := range sources {
		var document any
		switch name := strings.ToLower(source.Name); {
		case source.Problem != "":
			err = errors.New(source.Problem)
		case strings.HasSuffix(name, ".rego"):
			files = append(files, source)
		case path.Base(name) == "data.json":
			err = json.Unmarshal(source.Content, &document)
			for folder := path.Dir(source.Name); folder != "."; folder = path.Dir(folder) {
				document = map[string]any{path.Base(folder): document}
			}
		default:
			var modules []Source
			modules, document, err = readBundle(source)
			files = append(files, modules...)
		}
		if err == nil && document != nil {
			err = addData(data, document, "data")
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", source.Name, err)
		}
	}
	return files, data, nil
}

// readBundle leaves out the copy of the built-in policy that [Evaluator.Bundle] puts in a bundle.
func readBundle(source Source) (files []Source, data map[string]any, err error) {
	read, err := bundle.NewReader(bytes.NewReader(source.Content)).
		WithSizeLimitBytes(maxBundleFileBytes).WithSkipBundleVerification(true).Read()
	if err != nil {
		return nil, nil, err
	}
	if len(read.WasmModules)+len(read.PlanModules) > 0 || read.Type() == bundle.DeltaBundleType {
		return nil, nil, errors.New("only a snapshot bundle of Rego can be used")
	}
	builtIn, _ := read.Manifest.Metadata[builtInKey].([]any)
	if builtIn != nil {
		delete(read.Data, "remit")
	}
	for _, module := range read.Modules {
		if name := strings.TrimPrefix(module.Path, "/"); !slices.Contains(builtIn, any(name)) {
			files = append(files, Source{Name: source.Name + "/" + name, Content: module.Raw})
		}
	}
	return files, read.Data, nil
}

func addData(into map[string]any, document any, at string) error {
	fields, ok := document.(map[string]any)
	if !ok {
		return fmt.Errorf("%s must be an object, or is given twice", at)
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		present, taken := into[key]
		below, isObject := present.(map[string]any)
		switch {
		case at == "data" && key != "custom":
			return fmt.Errorf("data.%s is not under data.custom", key)
		case !taken:
			into[key] = fields[key]
		case !isObject:
			return fmt.Errorf("%s.%s is given twice", at, key)
		default:
			if err := addData(below, fields[key], at+"."+key); err != nil {
				return err
			}
		}
	}
	return nil
}

// withoutTests gives the files that are rules.
func withoutTests(files []Source) []Source {
	return slices.DeleteFunc(slices.Clone(files), func(file Source) bool { return isTest(file.Name) })
}

func isTest(name string) bool { return strings.HasSuffix(strings.ToLower(name), "_test.rego") }
