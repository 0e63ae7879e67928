package param

import (
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Audience is those to whom parameters are described.
type Audience string

// The values of the tag only.
const (
	Operators Audience = "operators" // the command line, RPC and the manual
	Tools     Audience = "tools"     // an agent's MCP tools, which accept nothing else
)

// Param describes one field of a parameter struct, by its tags:
//
//	json      its name
//	help      what it means; a field without help is read, as OpenClaw reads it, but not described
//	required  "yes" if it must be given
//	enum      the values that it, or each of its items, may have
//	only      the one [Audience] that is told of it
//	flag      its flag, if that is not its name in lower case with dashes and without Id; "-" for none
//	names     "card" or "board" if it holds the id of one
//
// On a field that is a struct, requires and without list the inner fields that are required, or left out.
type Param struct {
	Name, Help, Flag, Names string
	// Type is as in JSON Schema: string, integer, boolean, array or object.
	Type     string
	Required bool
	Enum     []string
	// Fields are those of an object, or of each object of an array. An object without them is
	// open, and an array without them holds strings.
	Fields []Param
	// Lenient is true if a wrong value may pass for an absent one, and Raw for JSON that is kept as it is.
	Lenient, Raw bool
}

// Describe lists the parameters of a struct.
func Describe(params reflect.Type, audience Audience) (described []Param) {
	for field := range params.Fields() {
		tag := field.Tag.Get
		if only := Audience(tag("only")); only != "" && only != audience || tag("help") == "" && !embedded(field) {
			continue
		}
		p := Param{
			Name: tag("json"), Help: tag("help"), Flag: tag("flag"), Names: tag("names"),
			Required: tag("required") != "", Enum: strings.Fields(tag("enum")),
		}
		p.setType(field.Type, audience)
		p.Fields = Without(p.Fields, strings.Fields(tag("without"))...)
		for i := range p.Fields {
			p.Fields[i].Required = p.Fields[i].Required || slices.Contains(strings.Fields(tag("requires")), p.Fields[i].Name)
		}
		if embedded(field) {
			described = append(described, p.Fields...)
		} else {
			described = append(described, p)
		}
	}
	return described
}

// Without removes the named parameters.
func Without(params []Param, names ...string) []Param {
	return slices.DeleteFunc(params, func(p Param) bool { return slices.Contains(names, p.Name) })
}

func (p *Param) setType(t reflect.Type, audience Audience) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	value := reflect.New(t).Interface()
	_, p.Lenient = value.(reader)
	switch value := value.(type) {
	case interface{ inner() reflect.Type }:
		p.setType(value.inner(), audience)
	case *string, *Verbatim, *Moment:
		p.Type = "string"
	case *Number, *int64, *uint32:
		p.Type = "integer"
	case *Switch, *bool:
		p.Type = "boolean"
	case *List:
		p.Type = "array"
	case *jsontext.Value:
		p.Type, p.Raw = "object", true
	default:
		if t.Kind() == reflect.Slice {
			p.setType(t.Elem(), audience)
			p.Type = "array"
			return
		}
		p.Type, p.Fields = "object", Describe(t, audience)
	}
}

// Schema is the JSON Schema of an object that has these parameters and no others.
func Schema(params []Param) Object {
	properties, required := Object{}, []string{}
	for _, p := range params {
		properties[p.Name] = p.schema()
		if p.Required {
			required = append(required, p.Name)
		}
	}
	return Object{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

func (p Param) schema() Object {
	schema := Object{"type": p.Type}
	switch {
	case len(p.Fields) > 0:
		schema = Schema(p.Fields)
	case p.Type == "array":
		schema["type"] = "string"
	}
	if len(p.Enum) > 0 {
		schema["enum"] = p.Enum
	}
	if p.Type == "array" {
		schema = Object{"type": "array", "items": schema}
	}
	schema["description"] = p.Help
	return schema
}
