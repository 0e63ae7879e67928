package main

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/invopop/jsonschema"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/lenient"
)

func inputSchema(name string, facts any) ([]byte, error) {
	reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true}
	// The comments are filed under the base joined with the folder.
	for _, folder := range []string{".", "../internal/input", "../internal/openclaw/release"} {
		if err := reflector.AddGoComments("github.com/remit/remit/policy", folder); err != nil {
			return nil, err
		}
	}
	schema := reflector.Reflect(facts)
	schema.Version = "http://json-schema.org/draft-07/schema#" // the newest draft that OPA reads
	schema.Title = fmt.Sprintf("remit %s input, version %d", name, input.GateVersion)
	text, err := json.Marshal(schema, lenient.JSON, jsontext.WithIndent("  "))
	return append(text, '\n'), err
}
