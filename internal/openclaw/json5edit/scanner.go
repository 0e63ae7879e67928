package json5edit

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alchemy/json5"
)

type scanner struct {
	text string
	at   int

	breaks, counted int // the line breaks before the offset counted
}

// line is the one that the scanner has reached.
func (s *scanner) line() int {
	passed := s.text[s.counted:s.at]
	s.breaks += strings.Count(passed, "\n") + strings.Count(passed, "\r") - strings.Count(passed, "\r\n")
	s.counted = s.at
	return s.breaks + 1
}

// passFault passes a character that starts no key, or the line of a string that is not closed.
func (s *scanner) passFault() {
	quoted := isQuote(s.text[s.at])
	s.at++
	for quoted && s.at < len(s.text) && s.text[s.at] != '\n' && s.text[s.at] != '\r' {
		s.at++
	}
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

// skip passes white space and comments. It returns where the last line break outside a comment starts, or -1.
func (s *scanner) skip() (lastBreak int) {
	for lastBreak = -1; ; {
		rest := s.text[s.at:]
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case strings.HasPrefix(rest, "//"):
			size = strings.IndexAny(rest, lineBreaks)
			if size < 0 {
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
	s.skip()
	if s.at == len(s.text) || s.text[s.at] != c {
		return false
	}
	s.at++
	return true
}

func (s *scanner) value(depth int) *Value {
	s.skip()
	v := &Value{text: s.text, lead: s.at, line: s.line(), start: s.at}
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
		lead, line, key, ok := s.at, s.line(), "", true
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
		item.Key, item.lead, item.line, item.parent = key, lead, line, v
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
	if !isQuote(key[0]) {
		key = `"` + key + `"`
	}
	if !strings.Contains(key, `\`) {
		return key[1 : len(key)-1], s.take(':')
	}
	err := json5.Unmarshal([]byte(JoinSurrogates(key)), &key)
	return key, err == nil && s.take(':')
}

// scalar passes a string, a number or a word.
func (s *scanner) scalar() bool {
	rest := s.text[s.at:]
	if rest != "" && isQuote(rest[0]) {
		for i := 1; i < len(rest); i++ {
			switch rest[i] {
			case '\\':
				i++
				if strings.HasPrefix(rest[i:], "\r\n") {
					i++
				}
			case '\n', '\r':
				return false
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
