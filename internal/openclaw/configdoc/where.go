package configdoc

import (
	"cmp"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/json5edit"
)

// Line is a line of a config file.
type Line struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Where finds the line of the fault, as nearly as it can be told.
func (e *Error) Where() Line {
	return Line{e.File, cmp.Or(e.Line, lineOf(parsePlaces(e.File), e.written))}
}

// parsePlaces gives nil for a file that is absent or has changed for the worse.
func parsePlaces(file string) *json5edit.Value {
	text, _ := lenient.ReadText(file, MaxBytes)
	value, _ := json5edit.Parse(text)
	return value
}

// lineOf follows as much of a key as is written.
func lineOf(value *json5edit.Value, key Key) int {
	if value == nil {
		return 1
	}
	for _, step := range key {
		name, _ := step.(string)
		next := value.Get(name)
		if index, ok := step.(int); ok && index < len(value.Items) {
			next = value.Items[index]
		}
		if next == nil {
			break
		}
		value = next
	}
	return value.Line()
}

// LineOf finds the line on which a value is written.
func (d *Document) LineOf(value *Node) Line {
	if d.parsed == nil {
		d.parsed = map[string]*json5edit.Value{}
	}
	if _, tried := d.parsed[value.file]; !tried {
		d.parsed[value.file] = parsePlaces(value.file)
	}
	return Line{value.file, lineOf(d.parsed[value.file], value.writtenKey())}
}
