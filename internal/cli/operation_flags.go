package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/param"
)

// paramFlag is a flag that writes one parameter, or one field of a parameter that is an object.
type paramFlag struct {
	param.Param
	command *operationCommand
	object  string
}

// addFlag gives an object with known fields a flag for each, and any other parameter one flag.
func (c *operationCommand) addFlag(object string, p param.Param) {
	if p.Flag == "-" {
		return
	}
	if p.Type == "object" && len(p.Fields) > 0 {
		for _, field := range p.Fields {
			field.Required = false // as the object is not
			c.addFlag(p.Name, field)
		}
		return
	}
	f := &paramFlag{p, c, object}
	flag := c.Flags().VarPF(f, f.name(), "", f.usage())
	if p.Type == "boolean" {
		flag.NoOptDefVal = "true"
	}
	if p.Required {
		_ = c.MarkFlagRequired(flag.Name)
	}
	if complete := c.app.completion(p); complete != nil {
		_ = c.RegisterFlagCompletionFunc(flag.Name, complete)
	}
}

// name turns boardId into board, and the status of a proof into proof-status.
func (f *paramFlag) name() string {
	words := strings.TrimSuffix(f.Name, "Id")
	switch {
	case f.isWorkspace():
		words = f.object
	case f.object != "" && f.object != "orchestration":
		words = f.object + "-" + words
	}
	var name strings.Builder
	for _, r := range words {
		if unicode.IsUpper(r) {
			name.WriteByte('-')
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return cmp.Or(f.Flag, name.String())
}

func (f *paramFlag) isTime() bool {
	return f.Param.Type == "integer" && strings.HasSuffix(f.Name, "At")
}

func (f *paramFlag) isWorkspace() bool { return f.object != "" && f.Name == "path" }

func (f *paramFlag) usage() string {
	switch {
	case len(f.Enum) > 0:
		return f.Help + ": " + strings.Join(f.Enum, ", ")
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

func (f *paramFlag) String() string { return "" }

// Type names the value in the help.
func (f *paramFlag) Type() string {
	switch {
	case f.isTime():
		return "time"
	case f.isWorkspace():
		return "path"
	case len(f.Fields) > 0:
		return "text"
	}
	return map[string]string{
		"string": "text", "integer": "number", "boolean": "bool", "array": "a,b", "object": "json",
	}[f.Param.Type]
}

func (f *paramFlag) Set(text string) (err error) {
	in := f.command.input
	if f.object != "" {
		if in[f.object] == nil {
			in[f.object] = param.Object{}
		}
		in = in[f.object].(param.Object)
	}
	earlier, _ := in[f.Name].([]any)
	switch kind := f.Param.Type; {
	case kind == "boolean":
		in[f.Name], err = strconv.ParseBool(text)
	case kind == "integer":
		in[f.Name], err = f.number(text)
	case f.Raw:
		in[f.Name] = f.rawJSON(text)
	case kind == "object":
		in[f.Name], err = parseObject(text)
	case len(f.Fields) > 0:
		var record param.Object
		record, err = f.record(text)
		in[f.Name] = append(earlier, record)
	case kind == "array":
		items := append([]any{}, earlier...)
		for item := range strings.SplitSeq(text, ",") {
			item = strings.TrimSpace(item)
			if item != "" {
				items = append(items, f.chosen(item))
			}
		}
		in[f.Name] = items
	case f.isWorkspace() && text != "":
		in["kind"] = cmp.Or[any](in["kind"], "dir")
		in[f.Name], err = filepath.Abs(text)
	default:
		in[f.Name] = f.chosen(text)
	}
	return err
}

// chosen refuses a value outside a closed list, where the operation might replace it by a default.
func (f *paramFlag) chosen(text string) string {
	if f.Lenient && len(f.Enum) > 0 && !slices.Contains(f.Enum, text) && (text != "" || f.Required) {
		f.command.refusal = &board.Refusal{
			Message: fmt.Sprintf("--%s must be one of %s", f.name(), strings.Join(f.Enum, ", ")),
		}
	}
	return text
}

// rawJSON stays text, so that large numbers keep their digits. Its fault is not returned, since
// the parser of flags would repeat the whole value.
func (f *paramFlag) rawJSON(text string) jsontext.Value {
	value := jsontext.Value(strings.TrimPrefix(text, "\ufeff"))
	strict := json.JoinOptions(jsontext.AllowDuplicateNames(false), jsontext.AllowInvalidUTF8(false))
	if err := new(value.Clone()).Compact(strict); err != nil {
		f.command.refusal = fmt.Errorf("--%s is not valid JSON: %s", f.name(), strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	return value
}

// number gives nil for an empty text, where that clears the field.
func (f *paramFlag) number(text string) (any, error) {
	if text == "" && f.Lenient {
		return nil, nil
	}
	if n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 53); err == nil {
		return float64(n), nil
	}
	if !f.isTime() {
		return nil, errors.New("it is not a whole number")
	}
	if at, ok := param.ParseTime(text, time.Local); ok {
		return float64(at.UnixMilli()), nil
	}
	return nil, errors.New("it is neither Unix milliseconds nor a time such as 2026-10-01T08:00:00Z")
}

func (f *paramFlag) record(text string) (param.Object, error) {
	switch {
	case strings.HasPrefix(strings.TrimSpace(text), "{"):
		return parseObject(text)
	case f.Name == "children":
		return param.Object{"title": text}, nil
	case strings.Contains(text, "://"):
		return param.Object{"url": text}, nil
	}
	return param.Object{"path": text}, nil
}

func parseObject(text string) (object param.Object, err error) {
	if json.Unmarshal([]byte(text), &object) != nil || object == nil {
		return nil, errors.New("it is not a JSON object")
	}
	return object, nil
}
