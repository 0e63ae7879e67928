package json5edit

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Add returns the text with one more item at the end of v: a member of an object or, with no key,
// an element of a list. It follows v's layout, and strict JSON stays strict.
func (v *Value) Add(key string, value jsontext.Value) string {
	label := ""
	if v.IsObject() {
		label = Quote(key) + ": "
	}
	return v.insert(label+compact(value), func(indent, step string) string {
		laidOut := value.Clone()
		_ = laidOut.Indent(jsontext.WithIndent(step), jsontext.WithIndentPrefix(indent)) // the caller gives JSON
		return label + laidOut.String()
	})
}

// AddSource is [Value.Add] for an item, with its key if it needs one, that is written as it is given.
func (v *Value) AddSource(item string) string {
	return v.insert(item, func(indent, _ string) string { return strings.ReplaceAll(item, "\n", "\n"+indent) })
}

// Quote spells a text as a JSON string.
func Quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // a string always has a spelling
	return string(quoted)
}

// EndsOnOwnLine reports whether an item that is added to v would start a line.
func (v *Value) EndsOnOwnLine() bool {
	_, after := v.lastItem()
	s := scanner{text: v.text, at: after}
	return s.skip() >= 0
}

// lastItem is nil if there is none. After is where the next one would go.
func (v *Value) lastItem() (last *Value, after int) {
	if len(v.Items) == 0 {
		return nil, v.start + 1
	}
	last = v.Items[len(v.Items)-1]
	return last, max(last.end, last.comma+1)
}

// insert writes inline where v ends on the line of its last item, and else gives the item lines of its own.
func (v *Value) insert(inline string, onLines func(indent, step string) string) string {
	text := v.text
	last, after := v.lastItem()
	before, trailing := "", ""
	switch {
	case last == nil:
	case last.comma > 0:
		trailing = ","
	default:
		before = ","
	}

	s := scanner{text: text, at: after}
	at := s.skip()
	if at < 0 {
		if last != nil {
			before += " "
		}
		return text[:after] + before + inline + trailing + text[after:]
	}
	eol := text[at : at+1]
	if strings.HasPrefix(text[at:], "\r\n") {
		eol = "\r\n"
	}
	outer, step := indentAt(text, v.end-1), "  "
	if strings.HasSuffix(outer, "\t") {
		step = "\t"
	}
	if last != nil {
		if deeper, ok := strings.CutPrefix(indentAt(text, last.lead), outer); ok && deeper != "" {
			step = deeper
		}
	}
	item := strings.ReplaceAll("\n"+outer+step+onLines(outer+step, step), "\n", eol)
	return text[:after] + before + text[after:at] + item + trailing + text[at:]
}

// Replace returns the text with another value in v's place.
func (v *Value) Replace(value jsontext.Value) string { return v.Rewrite(compact(value)) }

// Rewrite is [Value.Replace] for a value that [Value.Source] gave.
func (v *Value) Rewrite(source string) string { return v.text[:v.start] + source + v.text[v.end:] }

// Remove returns the text without v, which is an item of an object or a list. Comments beside it stay.
func (v *Value) Remove() string {
	head, tail := v.text[:v.lead], v.text[v.end:]
	if v.comma > 0 {
		tail = v.text[v.end:v.comma] + v.text[v.comma+1:]
	}
	siblings := v.parent.Items
	line := strings.TrimRight(head, " \t")
	rest := strings.TrimLeft(tail, " \t")
	switch ownLine := strings.HasSuffix(line, "\n") || strings.HasSuffix(line, "\r"); {
	case ownLine && strings.IndexAny(rest, "\r\n") == 0:
		head = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
	case ownLine || siblings[0] == v && v.comma > 0:
		tail = rest
	case siblings[0] != v:
		head = strings.TrimSuffix(head, " ")
	}
	if v.comma == 0 && len(siblings) > 1 {
		comma := siblings[len(siblings)-2].comma
		head = head[:comma] + head[comma+1:]
	}
	return head + tail
}

// Blank reports whether v is an object or a list with nothing in it, not even a comment.
func (v *Value) Blank() bool {
	return (v.IsObject() || v.IsList()) && strings.TrimFunc(v.text[v.start+1:v.end-1], isSpace) == ""
}

func compact(value jsontext.Value) string {
	out := value.Clone()
	_ = out.Compact() // the caller gives JSON
	return out.String()
}

// indentAt returns the white space that starts the line of an offset.
func indentAt(text string, offset int) string {
	line := text[strings.LastIndexAny(text[:offset], "\r\n")+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
