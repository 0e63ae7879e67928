package workboard

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// checker reads fields that can be refused, and keeps the first refusal.
type checker struct{ err error }

func (c *checker) fail(format string, args ...any) {
	if c.err == nil {
		c.err = refuse(format, args...)
	}
}

func (c *checker) text(in Input, key string, limit int) string {
	text := in.Text(key)
	if n := length(text); n > limit {
		c.fail("%s has %d characters, and may have %d", key, n, limit)
	}
	return text
}

func (c *checker) required(in Input, key string, limit int) string {
	text := c.text(in, key, limit)
	if text == "" {
		c.fail("%s is required", key)
	}
	return text
}

// choice is [Input.OneOf] for a field whose wrong value is an error.
func (c *checker) choice(in Input, key string, allowed []string, fallback string) string {
	value := in.oneOf(key, allowed, "")
	if value == "" && in.Text(key) != "" {
		c.fail("%s must be one of %s", key, strings.Join(allowed, ", "))
	}
	return cmp.Or(value, fallback)
}

// positive gives 0 for an absent number, and else at least 1.
func (c *checker) positive(in Input, key string) int64 {
	if in[key] == nil || in[key] == "" {
		return 0
	}
	if _, ok := in[key].(float64); !ok {
		c.fail("%s must be a number", key)
	}
	return max(in.Whole(key, 0), 1)
}

// entries gives the items of a list or of a text with commas.
func (c *checker) entries(in Input, key string) []any {
	switch value := in[key].(type) {
	case nil:
	case []any:
		return value
	case string:
		var items []any
		for item := range strings.SplitSeq(value, ",") {
			items = append(items, item)
		}
		return items
	default:
		c.fail("%s must be a list, or a text with commas", key)
	}
	return nil
}

// names gives up to 20 different texts.
func (c *checker) names(in Input, key string, limit int) (names []string) {
	for _, item := range c.entries(in, key) {
		if _, ok := item.(string); !ok {
			c.fail("%s may hold only text", key)
		}
		if name := c.text(Input{key: item}, key, limit); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
		if len(names) > 20 {
			c.fail("%s may have 20 entries", key)
			break
		}
	}
	return names
}

func (c *checker) labels(in Input) (labels []string) {
	for _, item := range c.entries(in, "labels") {
		if label := c.text(Input{"a label": item}, "a label", 40); label != "" && !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
		if len(labels) == 12 {
			break
		}
	}
	return labels
}

var boardID = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,79}$`)

// board gives a board's id in lower case, or "" when there is none.
func (c *checker) board(in Input, key string) string {
	id := strings.ToLower(in.Text(key))
	if id != "" && !boardID.MatchString(id) {
		c.fail("a board's id has up to 80 letters, digits, dots, dashes and underscores, and starts with a letter or digit")
	}
	return id
}
