package openclaw

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/json5edit"
)

// Line is a line of a config file.
type Line struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Where finds the line that gives a dotted setting its value for an agent: in the agent's entry, in the
// defaults or at the top. For one that is not written it finds the block in which it would be.
func (c *Config) Where(agentID, setting string) Line {
	path, block := strings.Split(setting, "."), c.doc
	var own *node
	if agentID != "" {
		own = c.entryOf(c.Agent(agentID))
		block = cmp.Or(own, c.doc.get("agents"), block)
	}
	found := cmp.Or(own.get(path...), c.doc.get("agents", "defaults").get(path...), c.doc.get(path...))
	for ; found == nil; path = path[:max(len(path)-1, 0)] {
		found = block.get(path...)
	}
	if c.parsed == nil {
		c.parsed = map[string]*json5edit.Value{}
	}
	if _, tried := c.parsed[found.file]; !tried {
		c.parsed[found.file] = parsePlaces(found.file)
	}
	return Line{found.file, lineOf(c.parsed[found.file], found.writtenKey())}
}

// writtenKey is a value's place in its own file.
func (n *node) writtenKey() (key Key) {
	for ; n.written.parent != nil; n = n.written.parent {
		key = append(key, n.written.step)
	}
	slices.Reverse(key)
	return key
}

// Where finds the line of the fault, as nearly as it can be told.
func (e *ConfigError) Where() Line {
	return Line{e.File, cmp.Or(e.Line, lineOf(parsePlaces(e.File), e.written))}
}

// parsePlaces gives nil for a file that is absent or has changed for the worse.
func parsePlaces(file string) *json5edit.Value {
	text, _ := ReadText(file, maxConfigBytes)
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
