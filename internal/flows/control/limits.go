package control

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// The limits of what a controller stores.
const (
	maxNameBytes = 1 << 10   // a controller id, owner key, step, label or task id
	maxTextBytes = 64 << 10  // a goal, task text, summary or error
	maxJSONBytes = 256 << 10 // a state, wait or origin
	maxJSONDepth = 64
)

// ErrInvalid is returned, before anything is opened, for a value that cannot be stored.
var ErrInvalid = errors.New("invalid input")

// checks tidies values, and collects all that is wrong with them.
type checks struct{ problems []string }

func (c *checks) add(format string, args ...any) {
	c.problems = append(c.problems, fmt.Sprintf(format, args...))
}

func (c *checks) err() error {
	if c.problems == nil {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrInvalid, strings.Join(c.problems, "; "))
}

func (c *checks) text(name string, text *string, limit int) {
	if text == nil {
		return
	}
	switch *text = strings.TrimSpace(*text); {
	case len(*text) > limit:
		c.add("the %s has %d bytes, and the limit is %d", name, len(*text), limit)
	case !utf8.ValidString(*text) || strings.ContainsRune(*text, 0):
		c.add("the %s is not UTF-8 text", name)
	}
}

func (c *checks) required(name string, text *string, limit int) {
	c.text(name, text, limit)
	if *text == "" {
		c.add("the %s is missing or blank", name)
	}
}

func (c *checks) oneOf(name, value string, allowed ...string) {
	if !slices.Contains(allowed, value) {
		c.add("the %s must be one of %s, not %.40q", name, strings.Join(allowed, ", "), value)
	}
}

func (c *checks) json(name string, value *jsontext.Value) {
	if *value == nil {
		return
	}
	if len(*value) > maxJSONBytes {
		c.add("the %s has %d bytes, and the limit is %d", name, len(*value), maxJSONBytes)
		return
	}
	*value = bytes.Clone(bytes.TrimPrefix(*value, []byte("\ufeff")))
	if err := value.Compact(jsontext.AllowDuplicateNames(false), jsontext.AllowInvalidUTF8(false)); err != nil {
		c.add("the %s is not valid JSON: %s", name, strings.TrimPrefix(err.Error(), "jsontext: "))
		return
	}
	for tokens := jsontext.NewDecoder(bytes.NewReader(*value)); tokens.StackDepth() <= maxJSONDepth; {
		if _, err := tokens.ReadToken(); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			c.add("the %s is not valid JSON: %v", name, err)
			return
		}
	}
	c.add("the %s is nested more than %d deep", name, maxJSONDepth)
}
