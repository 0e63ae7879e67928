// Package json5edit changes JSON5 text in place, and leaves every other byte as it was.
// Removing what was just added gives the original text back.
package json5edit

import (
	"fmt"
	"iter"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/alchemy/json5"
)

const (
	maxNesting = 200
	lineBreaks = "\n\r\u2028\u2029"
)

// SyntaxError is returned by [Parse]. It quotes nothing, since the text may hold secrets.
type SyntaxError struct {
	Line  int
	Empty bool // the text has only white space and comments
	Cut   bool // the text ends before its value does
}

func (*SyntaxError) Error() string { return "it is not JSON5 in UTF-8" }

// Value is a value's place in a text. An edit returns a new text, which has to be parsed again.
type Value struct {
	Key   string   // in an object
	Items []*Value // of an object or a list

	text       string
	parent     *Value
	lead       int // where its key starts, or else the value
	line       int // of lead
	start, end int
	comma      int // the offset of the comma after it, or 0
}

// Parse finds the structure of a text. It does not check how numbers and words are spelt.
func Parse(text string) (*Value, error) {
	s := scanner{text: text}
	s.skip()
	empty := s.at == len(text)
	v := s.value(0)
	s.skip()
	if v != nil && s.at == len(text) {
		return v, nil
	}
	if s.at < len(text) {
		return nil, &SyntaxError{Line: s.line()}
	}
	end := scanner{text: text, at: len(strings.TrimRightFunc(text, isSpace))}
	return nil, &SyntaxError{Line: end.line(), Empty: empty, Cut: !empty}
}

// Salvage yields the members, at any depth, of a text that does not parse. The value is nil for one that is itself
// broken, or that nests more than depth levels.
func Salvage(text string, depth int) iter.Seq2[string, *Value] {
	return func(yield func(string, *Value) bool) {
		s := scanner{text: text}
		for s.skip(); s.at < len(text) && !strings.HasPrefix(text[s.at:], "/*"); s.skip() {
			start := s.at
			s.line()
			key, isKey := s.key()
			if isKey {
				ahead := s
				if !yield(key, ahead.value(maxNesting-depth)) {
					return
				}
			}
			if s.at == start {
				s.passFault()
			}
		}
	}
}

// Line is the line, from 1, on which v or its key starts.
func (v *Value) Line() int { return v.line }

// IsObject reports whether v is an object.
func (v *Value) IsObject() bool { return v.text[v.start] == '{' }

// IsList reports whether v is a list.
func (v *Value) IsList() bool { return v.text[v.start] == '[' }

// IsText reports whether v is a string.
func (v *Value) IsText() bool { return isQuote(v.text[v.start]) }

// KeyIsQuoted reports whether a member's key is written as a string.
func (v *Value) KeyIsQuoted() bool { return isQuote(v.text[v.lead]) }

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
	if v.IsText() && !strings.Contains(v.Source(), `\`) {
		return v.text[v.start+1 : v.end-1]
	}
	_ = json5.Unmarshal([]byte(JoinSurrogates(v.Source())), &text)
	return text
}

// Source returns v as it is written, with the comments inside it.
func (v *Value) Source() string { return v.text[v.start:v.end] }

// Decode gives what a [Value.Source] means, as encoding/json would, or nil.
func Decode(source string) (value any) {
	if json5.Unmarshal([]byte(JoinSurrogates(source)), &value) != nil {
		return nil
	}
	return value
}

var escape = regexp.MustCompile(`(?s)\\(u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|.)`)

// JoinSurrogates writes each escaped surrogate pair as its character. The library would read two broken ones.
func JoinSurrogates(text string) string {
	return escape.ReplaceAllStringFunc(text, func(found string) string {
		var high, low rune
		if _, err := fmt.Sscanf(found, `\u%4x\u%4x`, &high, &low); err != nil {
			return found
		}
		return string(utf16.DecodeRune(high, low))
	})
}
