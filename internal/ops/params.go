package ops

import (
	"cmp"
	"slices"
	"strings"
)

// Param is one parameter of an operation.
type Param struct {
	Name     string
	Type     string // as in JSON Schema: string, integer, boolean, array or object
	Required bool
	Help     string
	// Schema is the parameter's JSON Schema, and the caller's to change.
	Schema map[string]any
}

// meaning is an entry of the dictionary of parameters.
type meaning struct {
	key, kind, help string
	// values are those that a string, or each string of an array, may have.
	values string
	// fields are those of an object, or of each object of an array, written as [Operation.Params].
	// An object without them is open, and an array without them holds strings.
	fields string
}

// Parameters explains the operation's Params. Each word there is a key of the dictionary, or
// NAME=KEY where a name means something else than it usually does. An unknown key has no Help.
func (op Operation) Parameters() []Param {
	var params []Param
	for word := range strings.FieldsSeq(op.Params) {
		word, required := strings.CutSuffix(word, "!")
		name, key, _ := strings.Cut(word, "=")
		m := lookUp(cmp.Or(key, name))
		params = append(params, Param{Name: name, Type: m.kind, Required: required, Help: m.help, Schema: m.schema()})
	}
	return params
}

// Schema is the JSON Schema of an object that has the operation's parameters and no others.
func (op Operation) Schema() map[string]any {
	properties, required := map[string]any{}, []string{}
	for _, param := range op.Parameters() {
		if properties[param.Name] = param.Schema; param.Required {
			required = append(required, param.Name)
		}
	}
	return map[string]any{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

func lookUp(key string) meaning {
	if at := slices.IndexFunc(dictionary, func(m meaning) bool { return m.key == key }); at >= 0 {
		return dictionary[at]
	}
	return meaning{kind: "string"}
}

func (m meaning) schema() map[string]any {
	schema := map[string]any{"type": m.kind}
	if m.kind == "array" {
		schema["type"] = "string"
	}
	if m.fields != "" {
		schema = Operation{Params: m.fields}.Schema()
	}
	if m.values != "" {
		schema["enum"] = strings.Fields(m.values)
	}
	if m.kind == "array" {
		schema = map[string]any{"type": "array", "items": schema}
	}
	schema["description"] = m.help
	return schema
}
