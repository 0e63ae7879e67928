package render

import (
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/audit"
)

// spanOrQuote finds code between backticks, in which a shell's quoted word may have more of them. It also finds a
// quoted value, so that the backticks in one are passed over.
var spanOrQuote = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|(?:^|[\s(])` +
	"(`[^`\\s](?:[ =]'[^']*'(?:\"'\"'[^']*')*|[^`])*`)\\B")

// splitAtCode cuts a text at the backticks that set code apart, so that every second part is code. Those within one
// of the user's texts are no such marks.
func splitAtCode(text string, users []string) (parts []string) {
	masked := []byte(text)
	for _, own := range users {
		for from := 0; strings.Contains(own, "`"); from++ {
			at := strings.Index(text[from:], own)
			if at < 0 {
				break
			}
			from += at
			copy(masked[from:], strings.ReplaceAll(own, "`", "_"))
		}
	}
	from := 0
	for _, match := range spanOrQuote.FindAllSubmatchIndex(masked, -1) {
		start, end := match[2], match[3]
		if start >= 0 {
			parts, from = append(parts, text[from:start], text[start+1:end-1]), end
		}
	}
	return append(parts, text[from:])
}

// codeSpans has the parts of each message, fix and note of a review that has code in it.
type codeSpans map[string][]string

func codeSpansOf(result audit.Result) codeSpans {
	spans, paths := codeSpans{}, pathsWithBackticks(result)
	add := func(text string, users []string) {
		if !strings.Contains(text, "`") || spans[text] != nil {
			return
		}
		parts := splitAtCode(text, slices.Concat(paths, users))
		if len(parts) > 1 {
			spans[text] = parts
		}
	}
	for _, f := range result.Findings {
		// Some facts are the message itself. A fix quotes neither them nor a name, so a title cannot disturb its code.
		facts := slices.DeleteFunc(slices.Clone(f.Facts), func(fact string) bool { return fact == f.Message })
		add(f.Message, append(facts, f.Subject.Name))
		add(f.Fix, nil)
	}
	for _, note := range result.Evidence.NotSeen {
		add(note, nil)
	}
	return spans
}

func pathsWithBackticks(result audit.Result) (paths []string) {
	add := func(some ...string) {
		for _, path := range some {
			if strings.Contains(path, "`") {
				paths = append(paths, path)
			}
		}
	}
	e := result.Evidence
	add(e.StateDir, e.Home, e.Path, e.Proposed)
	if e.Grants != nil {
		add(e.Grants.Never...)
	}
	for _, a := range result.Access {
		add(a.Path, a.Stored)
	}
	for f := range audit.Singles(result.Findings) {
		add(f.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// of gives the parts of a text, which is one part if it has no code.
func (spans codeSpans) of(text string) []string {
	if spans[text] == nil {
		return []string{text}
	}
	return spans[text]
}
