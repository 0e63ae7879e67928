// Package term makes text safe and readable on a terminal.
package term

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"al.essio.dev/pkg/shellescape"
	"github.com/jedib0t/go-pretty/v6/text"
	"golang.org/x/term"
)

// Attached reports whether a stream is a terminal.
func Attached(stream *os.File) bool { return term.IsTerminal(int(stream.Fd())) }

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

// Visible is for one line of a file. It spells out what [Clean] would drop, and bytes that are no text, and keeps tabs.
func Visible(line string) string {
	var shown strings.Builder
	for line != "" {
		r, size := utf8.DecodeRuneInString(line)
		character := line[:size]
		if r != '\t' && Clean(character) != character {
			quoted := strconv.QuoteToASCII(character)
			character = quoted[1 : len(quoted)-1]
		}
		shown.WriteString(character)
		line = line[size:]
	}
	return shown.String()
}

// Indented is [Clean] for text of several lines. It indents all but the first, so that none passes for a new message.
func Indented(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Clean(strings.TrimPrefix(line, "  "))
	}
	return strings.Join(lines, "\n  ")
}

// Count gives a number with its noun, whose plural must be regular: "1 card", "2 cards".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Some lists the first few names, and counts the rest.
func Some(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// ShellWord is [Clean] for one word of a command that the user may paste.
func ShellWord(text string) string { return Clean(shellescape.Quote(text)) }

// Cut shortens text to a width in terminal cells.
func Cut(s string, width int) string { return text.Snip(s, width, "…") }

// Brief is [Clean] and [Cut].
func Brief(s string, width int) string { return Cut(Clean(s), width) }
