package main

import (
	"fmt"

	"github.com/invopop/jsonschema"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/policy"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func inputSchema(name string, input any) ([]byte, error) {
	reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true}
	if err := reflector.AddGoComments("github.com/remit/remit/policy", "."); err != nil {
		return nil, err
	}
	schema := reflector.Reflect(input)
	schema.Version = "http://json-schema.org/draft-07/schema#" // the newest draft that OPA reads
	schema.Title = fmt.Sprintf("remit %s input, version %d", name, policy.InputVersion)
	text, err := json.Marshal(schema, openclaw.LenientJSON, jsontext.WithIndent("  "))
	return append(text, '\n'), err
}
