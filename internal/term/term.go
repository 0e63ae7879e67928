// Package term makes text safe and readable on a terminal.
package term

import (
	"strconv"
	"strings"
	"unicode"

	"al.essio.dev/pkg/shellescape"
	"github.com/fatih/color"
)

// Styles for text on stdout. They add nothing in a pipe or under NO_COLOR.
var (
	Good = color.New(color.FgGreen).SprintFunc()
	Bad  = color.New(color.FgRed).SprintFunc()
	Warn = color.New(color.FgYellow).SprintFunc()
	Bold = color.New(color.Bold).SprintFunc()
	Dim  = color.New(color.Faint).SprintFunc()
)

// Clean makes text from a user, a file or a server into one line that cannot steer the terminal.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\t', r == '\u2028', r == '\u2029':
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text)
}

// Count gives a number with its noun, whose plural must be regular: "1 card", "2 cards".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// ShellWord is [Clean] for one word of a command that the user may paste.
func ShellWord(text string) string { return Clean(shellescape.Quote(text)) }
