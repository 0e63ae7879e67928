package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/ops"
	"github.com/remit/remit/internal/workboard"
)

// shorterFlags holds the names that [flagName] would otherwise give awkwardly.
var shorterFlags = map[string]string{
	"workspace.path": "workspace", "defaultWorkspace.path": "default-workspace",
	"children": "child", "artifacts": "artifact", "proofId": "proof-id", "createdCardIds": "created-cards",
}

// flagName turns boardId into board, and proof.status into proof-status.
func flagName(param string) string {
	var name strings.Builder
	for _, r := range strings.TrimSuffix(strings.TrimPrefix(param, "orchestration."), "Id") {
		if unicode.IsUpper(r) {
			name.WriteByte('-')
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return cmp.Or(shorterFlags[param], strings.ReplaceAll(name.String(), ".", "-"))
}

// paramFlag is a flag that writes one parameter, or one field of a parameter that is an object.
type paramFlag struct {
	command *operationCommand
	object  string
	ops.Param
	choices []string
	records bool // a list of objects
}

// addFlag gives an object with known fields a flag for each, and any other parameter one flag.
func (c *operationCommand) addFlag(object string, param ops.Param) {
	if fields, known := param.Schema["properties"].(map[string]any); known {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			field := ops.Param{Name: name}
			field.Schema, _ = fields[name].(map[string]any)
			field.Type, _ = field.Schema["type"].(string)
			field.Help, _ = field.Schema["description"].(string)
			c.addFlag(param.Name, field)
		}
		return
	}
	f, item := &paramFlag{command: c, object: object, Param: param}, param.Schema
	if items, isList := param.Schema["items"].(map[string]any); isList {
		item, f.records = items, items["type"] == "object"
	}
	f.choices, _ = item["enum"].([]string)
	flag := c.Flags().VarPF(f, f.flag(), "", f.usage())
	if param.Type == "boolean" {
		flag.NoOptDefVal = "true"
	}
	if param.Required {
		_ = c.MarkFlagRequired(flag.Name)
	}
	if complete := f.completion(); complete != nil {
		_ = c.RegisterFlagCompletionFunc(flag.Name, complete)
	}
}

func (f *paramFlag) flag() string { return flagName(strings.TrimPrefix(f.object+"."+f.Name, ".")) }

func (f *paramFlag) isTime() bool {
	return f.Param.Type == "integer" && strings.HasSuffix(f.Name, "At")
}

func (f *paramFlag) isWorkspace() bool { return f.object != "" && f.Name == "path" }

func (f *paramFlag) usage() string {
	switch {
	case f.choices != nil:
		return f.Help + ": " + strings.Join(f.choices, ", ")
	case f.Name == "children":
		return "a new card's title, or its fields as JSON; once for each"
	case f.Name == "artifacts":
		return "a path or URL that the work made, or its fields as JSON; once for each"
	case f.isWorkspace():
		return "the folder or checkout in which a worker runs"
	case f.isTime() && f.Name != "expectedUpdatedAt":
		return f.Help + " or as 2026-10-01T08:00:00Z"
	}
	return f.Help
}

func (f *paramFlag) completion() cobra.CompletionFunc {
	switch {
	case f.choices != nil:
		return completeWords(f.choices...)
	case f.Name == "boardId":
		return f.command.app.completeBoards
	case f.command.namesCard(f.Name):
		return f.command.app.completeCards
	}
	return nil
}

func (f *paramFlag) String() string { return "" }

// Type names the value in the help.
func (f *paramFlag) Type() string {
	switch {
	case f.isTime():
		return "time"
	case f.isWorkspace():
		return "path"
	case f.records:
		return "text"
	}
	return map[string]string{"string": "text", "integer": "number", "boolean": "bool", "array": "a,b", "object": "json"}[f.Param.Type]
}

func (f *paramFlag) Set(text string) (err error) {
	in := f.command.input
	if f.object != "" {
		if !in.Has(f.object) {
			in[f.object] = map[string]any{}
		}
		in = in.Object(f.object)
	}
	earlier, _ := in[f.Name].([]any)
	switch kind := f.Param.Type; {
	case kind == "boolean":
		in[f.Name], err = strconv.ParseBool(text)
	case kind == "integer":
		in[f.Name], err = f.number(text)
	case kind == "object":
		in[f.Name], err = parseObject(text)
	case f.records:
		var record map[string]any
		record, err = f.record(text)
		in[f.Name] = append(earlier, record)
	case kind == "array":
		items := append([]any{}, earlier...)
		for item := range strings.SplitSeq(text, ",") {
			if item = strings.TrimSpace(item); item != "" {
				items = append(items, f.chosen(item))
			}
		}
		in[f.Name] = items
	case f.isWorkspace() && text != "":
		in[f.Name], err = filepath.Abs(text)
	default:
		in[f.Name] = f.chosen(text)
	}
	return err
}

// chosen refuses a value outside a closed list, which the store would often replace by a default.
func (f *paramFlag) chosen(text string) string {
	if f.choices != nil && !slices.Contains(f.choices, text) && (text != "" || f.Required) {
		f.command.refusal = &workboard.Refusal{Message: fmt.Sprintf("--%s must be one of %s", f.flag(), strings.Join(f.choices, ", "))}
	}
	return text
}

// number gives nil, which clears the field, for an empty text.
func (f *paramFlag) number(text string) (any, error) {
	if text == "" {
		return nil, nil
	}
	if n, err := strconv.ParseUint(text, 10, 53); err == nil {
		return float64(n), nil
	}
	if !f.isTime() {
		return nil, errors.New("it is not a whole number")
	}
	// The dashes of a date tell it from an age, which parseSince would count backwards.
	if at, err := parseSince(text, time.Now()); err == nil && strings.Contains(text[1:], "-") {
		return float64(at.UnixMilli()), nil
	}
	return nil, errors.New("it is neither Unix milliseconds nor a time such as 2026-10-01T08:00:00Z")
}

func (f *paramFlag) record(text string) (map[string]any, error) {
	switch {
	case strings.HasPrefix(strings.TrimSpace(text), "{"):
		return parseObject(text)
	case f.Name == "children":
		return map[string]any{"title": text}, nil
	case strings.Contains(text, "://"):
		return map[string]any{"url": text}, nil
	}
	return map[string]any{"path": text}, nil
}

func parseObject(text string) (object map[string]any, err error) {
	if json.Unmarshal([]byte(text), &object) != nil || object == nil {
		return nil, errors.New("it is not a JSON object")
	}
	return object, nil
}
