// Package json5edit changes JSON5 text in place, and leaves every other byte as it was.
// Removing what was just added gives the original text back.
package json5edit

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alchemy/json5"
)

const (
	maxNesting = 200
	lineBreaks = "\n\r\u2028\u2029"
)

// ErrSyntax is returned by [Parse]. It quotes nothing, since the text may hold secrets.
var ErrSyntax = errors.New("it is not JSON5 in UTF-8")

// Value is a value's place in a text. An edit returns a new text, which has to be parsed again.
type Value struct {
	Key   string   // in an object
	Items []*Value // of an object or a list

	text       string
	parent     *Value
	lead       int // where its key starts, or else the value
	start, end int
	comma      int // the offset of the comma after it, or 0
}

// Parse finds the structure of a text. It does not check how numbers and words are spelt.
func Parse(text string) (*Value, error) {
	s := scanner{text: text}
	v := s.value(0)
	if s.skip(); v == nil || s.at != len(text) {
		return nil, ErrSyntax
	}
	return v, nil
}

// IsObject reports whether v is an object.
func (v *Value) IsObject() bool { return v.text[v.start] == '{' }

// IsList reports whether v is a list.
func (v *Value) IsList() bool { return v.text[v.start] == '[' }

// Get returns an object's member, or nil. Of two with one key the last counts.
func (v *Value) Get(key string) (member *Value) {
	for _, item := range v.Items {
		if v.IsObject() && item.Key == key {
			member = item
		}
	}
	return member
}

// Text returns the content of a string, and "" for any other value.
func (v *Value) Text() (text string) {
	_ = json5.Unmarshal([]byte(v.text[v.start:v.end]), &text)
	return text
}

type scanner struct {
	text string
	at   int
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

// skip passes white space and comments. It returns where the last line break outside a comment starts, or -1.
func (s *scanner) skip() (lastBreak int) {
	for lastBreak = -1; ; {
		rest := s.text[s.at:]
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case strings.HasPrefix(rest, "//"):
			if size = strings.IndexAny(rest, lineBreaks); size < 0 {
				size = len(rest)
			}
		case strings.HasPrefix(rest, "/*"):
			end := strings.Index(rest[2:], "*/")
			if end < 0 {
				return lastBreak
			}
			size = end + len("/**/")
		case strings.HasPrefix(rest, "\r\n"):
			lastBreak, size = s.at, 2
		case r == '\n' || r == '\r':
			lastBreak = s.at
		case !isSpace(r):
			return lastBreak
		}
		s.at += size
	}
}

func (s *scanner) take(c byte) bool {
	if s.skip(); s.at == len(s.text) || s.text[s.at] != c {
		return false
	}
	s.at++
	return true
}

func (s *scanner) value(depth int) *Value {
	s.skip()
	v := &Value{text: s.text, lead: s.at, start: s.at}
	var ok bool
	switch {
	case depth > maxNesting:
	case s.take('{'):
		ok = s.items(v, '}', depth)
	case s.take('['):
		ok = s.items(v, ']', depth)
	default:
		ok = s.scalar()
	}
	if !ok {
		return nil
	}
	v.end = s.at
	return v
}

func (s *scanner) items(v *Value, closer byte, depth int) bool {
	for !s.take(closer) {
		lead, key, ok := s.at, "", true
		if closer == '}' {
			key, ok = s.key()
		}
		if !ok {
			return false
		}
		item := s.value(depth + 1)
		if item == nil {
			return false
		}
		item.Key, item.lead, item.parent = key, lead, v
		v.Items = append(v.Items, item)
		if !s.take(',') {
			return s.take(closer)
		}
		item.comma = s.at - 1
	}
	return true
}

func (s *scanner) key() (key string, ok bool) {
	start := s.at
	if !s.scalar() {
		return "", false
	}
	key = s.text[start:s.at]
	if key[0] != '"' && key[0] != '\'' {
		key = `"` + key + `"`
	}
	if !strings.Contains(key, `\`) {
		return key[1 : len(key)-1], s.take(':')
	}
	err := json5.Unmarshal([]byte(key), &key)
	return key, err == nil && s.take(':')
}

// scalar passes a string, a number or a word.
func (s *scanner) scalar() bool {
	rest := s.text[s.at:]
	if rest != "" && (rest[0] == '"' || rest[0] == '\'') {
		for i := 1; i < len(rest); i++ {
			switch rest[i] {
			case '\\':
				i++
			case rest[0]:
				s.at += i + 1
				return true
			}
		}
		return false
	}
	size := strings.IndexFunc(rest, func(r rune) bool { return isSpace(r) || strings.ContainsRune(`{}[]:,/"'`, r) })
	if size < 0 {
		size = len(rest)
	}
	s.at += size
	return size > 0
}
