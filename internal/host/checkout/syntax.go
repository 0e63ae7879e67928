package checkout

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	format "github.com/go-git/go-git/v5/plumbing/format/config"
)

// parse reads a config with go-git.
func (s *scan) parse(text string) (*format.Config, error) {
	settings := format.New()
	text, err := s.respell(text)
	if err != nil {
		return settings, err
	}
	return settings, parsing(func() error { return format.NewDecoder(strings.NewReader(text)).Decode(settings) })
}

var sectionHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\[([\w-]+)(\.[\w.-]+)?(?:[ \t]+"((?:[^"\\\n]|\\.)*)")?\]`)
})

// respell writes a config so that go-git reads it as Git does. go-git refuses a BOM, text that is
// not UTF-8, [section.subsection] and a key on its section's line, and misreads a continued line.
func (s *scan) respell(text string) (string, error) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	if strings.Contains(text, "\r") {
		return "", errors.New("holds a carriage return that ends no line")
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	var out strings.Builder
	for {
		text = strings.TrimLeft(text, " \t\n")
		if text == "" {
			return out.String(), nil
		}
		if text[0] != '[' {
			text = copyEntry(&out, text)
			out.WriteByte('\n')
			continue
		}
		// go-git's time grows with the square of this number.
		s.sections++
		if s.sections > maxSections {
			return "", fmt.Errorf("more than %d sections of config", maxSections)
		}
		line, _, _ := strings.Cut(text[:min(len(text), maxPathBytes)], "\n")
		header := sectionHeader().FindStringSubmatch(line)
		if header == nil || header[3] == "" && strings.HasSuffix(header[0], `"]`) { // go-git takes [a ""] for [a]
			return "", errUnparsed
		}
		subsection := strings.ToLower(header[2])
		if header[3] != "" {
			subsection += "." + header[3]
		}
		out.WriteString("[" + header[1])
		if subsection != "" {
			out.WriteString(` "` + subsection[1:] + `"`)
		}
		out.WriteString("]\n")
		text = text[len(header[0]):]
	}
}

// copyEntry copies the first entry onto one line, without its comment, and returns what follows.
func copyEntry(out *strings.Builder, text string) (rest string) {
	var assigned, begun, quoted bool
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n', !quoted && (c == '#' || c == ';'):
			_, rest, _ = strings.Cut(text[i:], "\n")
			return rest
		case assigned && c == '\\' && (i+1 == len(text) || text[i+1] == '\n'):
			i++
			if begun {
				out.WriteString(`""`) // Git keeps the spaces before the break.
			}
		case c == '\\' && i+1 < len(text):
			out.WriteString(text[i : i+2])
			i, begun = i+1, assigned
		default:
			out.WriteByte(c)
			begun = begun || assigned && c != ' ' && c != '\t'
			assigned, quoted = assigned || c == '=', quoted != (c == '"')
		}
	}
	return ""
}
