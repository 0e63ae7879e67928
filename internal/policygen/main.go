// Command policygen writes the files that derive from the policy: the inputs' JSON schemas, from
// the Go types, and docs/rules.md, from the Rego metadata. It runs in the policy directory.
package main

import (
	"fmt"
	"os"

	"github.com/remit/remit/internal/input"
)

var generated = map[string]func() ([]byte, error){
	"rego/remit/schema/gate/data.json":   func() ([]byte, error) { return inputSchema("gate", input.Gate{}) },
	"rego/remit/schema/audit/data.json":  func() ([]byte, error) { return inputSchema("audit", input.Audit{}) },
	"rego/remit/schema/call/data.json":   func() ([]byte, error) { return inputSchema("call", input.Call{}) },
	"rego/remit/schema/access/data.json": func() ([]byte, error) { return inputSchema("access", input.WallFacts{}) },
	"rego/remit/schema/gaps/data.json":   func() ([]byte, error) { return inputSchema("gaps", input.Gaps{}) },
	"../docs/rules.md":                   ruleReference,
}

func main() {
	for path, generate := range generated {
		content, err := generate()
		if err == nil {
			err = os.WriteFile(path, content, 0o600)
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "policygen: %s: %v\n", path, err)
			os.Exit(1)
		}
	}
}
