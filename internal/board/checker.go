package board

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/remit/remit/internal/param"
)

// checker applies the limits of parameters, and keeps the first refusal.
type checker struct{ err error }

func (c *checker) keep(refusal error) { c.err = cmp.Or(c.err, refusal) }

func (c *checker) fail(format string, args ...any) { c.keep(refuse(format, args...)) }

func (c *checker) text(name, text string, limit int) string {
	if n := length(text); n > limit {
		c.keep(refuseParameter(CodeInvalid, name, "has %d characters, and may have %d", n, limit))
	}
	return text
}

func (c *checker) required(name, text string, limit int) string {
	if text == "" {
		c.keep(missing(name))
	}
	return c.text(name, text, limit)
}

// choice is [param.Verbatim.Or] for a field whose wrong value is an error.
func (c *checker) choice(name string, word *param.Verbatim, allowed []string, fallback string) string {
	value := word.Or("", allowed...)
	if value == "" && !word.Blank() {
		c.fail("%s must be one of %s", name, strings.Join(allowed, ", "))
	}
	return cmp.Or(value, fallback)
}

func (c *checker) status(in WithStatus, fallback string) string {
	return c.choice("status", in.Status, Statuses, fallback)
}

// positive stores a given number as at least 1, and a cleared one as 0.
func (c *checker) positive(name string, n param.Number, field *int64) {
	switch {
	case n.Valid:
		*field = max(n.Or(0), 1)
	case n.Cleared:
		*field = 0
	case n.Given:
		c.fail("%s must be a number", name)
	}
}

func (c *checker) items(name string, list param.List) []string {
	if list.Malformed {
		c.fail("%s must be a list, or a text with commas", name)
	}
	return list.Items
}

// names gives up to 20 different texts.
func (c *checker) names(name string, list param.List, limit int) (names []string) {
	if list.Mixed {
		c.fail("%s may hold only text", name)
	}
	for _, item := range c.items(name, list) {
		if c.text(name, item, limit) != "" && !slices.Contains(names, item) {
			names = append(names, item)
		}
		if len(names) > 20 {
			c.fail("%s may have 20 entries", name)
			break
		}
	}
	return names
}

var boardID = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,79}$`)

// board gives a board's id in lower case, or "" when there is none.
func (c *checker) board(id string) string {
	id = strings.ToLower(strings.TrimSpace(id))
	if id != "" && !boardID.MatchString(id) {
		c.fail("a board's id has up to 80 letters, digits, dots, dashes and underscores, and starts with a letter or digit")
	}
	return id
}

// length counts UTF-16 units, as OpenClaw's limits do.
func length(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// shorten cuts a text that is too long, and marks the cut.
func shorten(text string, limit int) string {
	if length(text) <= limit {
		return text
	}
	units := 0
	for at, r := range text {
		units += utf16.RuneLen(r)
		if units > limit-1 {
			return text[:at] + "…"
		}
	}
	return text
}
