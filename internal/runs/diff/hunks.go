package diff

import (
	"iter"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	contextLines = 3
	// maxCompared bounds the lines, of both sides together, among which common ones are looked for. Past it, all from
	// the first difference to the last shows as replaced.
	maxCompared = 500_000
)

// Hunk is one of a unified diff. A side with no lines starts at the line before it.
type Hunk struct {
	OldStart int   `json:"oldStart"`
	OldLines int   `json:"oldLines"`
	NewStart int   `json:"newStart"`
	NewLines int   `json:"newLines"`
	Lines    Lines `json:"lines"`
}

// Lines are held as stretches of the two files, so that they take no memory of their own.
type Lines []stretch

// stretch is whole lines with one sign.
type stretch struct {
	sign byte
	text string
}

// All yields each line's sign and text. Only the last line of a file may lack its end.
func (l Lines) All() iter.Seq2[byte, string] {
	return func(yield func(byte, string) bool) {
		for _, part := range l {
			for line := range strings.Lines(part.text) {
				if !yield(part.sign, line) {
					return
				}
			}
		}
	}
}

// MarshalJSONTo writes each line behind its sign.
func (l Lines) MarshalJSONTo(out *jsontext.Encoder) error {
	return encodeList(out, func(yield func(string) bool) {
		for sign, line := range l.All() {
			if !yield(string(sign) + line) {
				return
			}
		}
	})
}

func encodeList[T any](out *jsontext.Encoder, items iter.Seq[T]) error {
	if err := out.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	for item := range items {
		if err := json.MarshalEncode(out, item); err != nil {
			return err
		}
	}
	return out.WriteToken(jsontext.EndArray)
}

func (h *Hunk) add(sign byte, text string) {
	if text == "" {
		return
	}
	h.Lines = append(h.Lines, stretch{sign, text})
	if sign != '+' {
		h.OldLines += countLines(text)
	}
	if sign != '-' {
		h.NewLines += countLines(text)
	}
}

// replacement is a difference, as byte offsets at the ends of lines.
type replacement struct{ oldFrom, oldTo, newFrom, newTo int }

func hunksOf(before, after string) []Hunk {
	hunks, changes := []Hunk{}, replacements(before, after)
	done, oldLine, newLine := 0, 0, 0
	for len(changes) > 0 {
		lead := lastLines(before[done:changes[0].oldFrom], contextLines)
		skipped := countLines(before[done : changes[0].oldFrom-len(lead)])
		oldLine, newLine = oldLine+skipped, newLine+skipped
		var hunk Hunk
		hunk.add(' ', lead)
		for goesOn := true; goesOn; {
			change, next := changes[0], len(before)
			changes = changes[1:]
			if len(changes) > 0 {
				next = changes[0].oldFrom
			}
			same := before[change.oldTo:next]
			goesOn = len(changes) > 0 && firstLines(same, 2*contextLines) == same
			if !goesOn {
				same = firstLines(same, contextLines)
			}
			hunk.add('-', before[change.oldFrom:change.oldTo])
			hunk.add('+', after[change.newFrom:change.newTo])
			hunk.add(' ', same)
			done = change.oldTo + len(same)
		}
		hunk.OldStart, hunk.NewStart = oldLine+min(hunk.OldLines, 1), newLine+min(hunk.NewLines, 1)
		oldLine, newLine = oldLine+hunk.OldLines, newLine+hunk.NewLines
		hunks = append(hunks, hunk)
	}
	return hunks
}

func replacements(before, after string) (changes []replacement) {
	if before == after {
		return nil
	}
	all := differingPart(before, after)
	before, after = before[all.oldFrom:all.oldTo], after[all.newFrom:all.newTo]
	if before == "" || after == "" || countLines(before)+countLines(after) > maxCompared {
		return []replacement{all}
	}
	old, fresh := linesAlsoIn(before, after, all.oldFrom), linesAlsoIn(after, before, all.newFrom)
	oldAt, newAt := all.oldFrom, all.newFrom
	reach := func(oldTo, newTo int) {
		if oldTo > oldAt || newTo > newAt {
			changes = append(changes, replacement{oldAt, oldTo, newAt, newTo})
		}
	}
	eachCommon(old, fresh, func(oldOffset, newOffset, length int) {
		reach(oldOffset, newOffset)
		oldAt, newAt = oldOffset+length, newOffset+length
	})
	reach(all.oldTo, all.newTo)
	return changes
}

// differingPart leaves out the lines with which both texts begin and end.
func differingPart(before, after string) replacement {
	from := 0
	for line := range strings.Lines(before) {
		if line != firstLines(after[from:], 1) {
			break
		}
		from += len(line)
	}
	part := replacement{from, len(before), from, len(after)}
	for {
		line := lastLines(before[from:part.oldTo], 1)
		if line == "" || line != lastLines(after[from:part.newTo], 1) {
			return part
		}
		part.oldTo, part.newTo = part.oldTo-len(line), part.newTo-len(line)
	}
}

// placed has lines, and the offset of each.
type placed struct {
	lines   []string
	offsets []int
}

func (p placed) slice(from, to int) placed { return placed{p.lines[from:to], p.offsets[from:to]} }

// linesAlsoIn drops the lines that cannot be common. The search gives up after few differences, and most are such.
func linesAlsoIn(text, other string, offset int) (kept placed) {
	known := map[string]struct{}{}
	for line := range strings.Lines(other) {
		known[line] = struct{}{}
	}
	for line := range strings.Lines(text) {
		if _, common := known[line]; common {
			kept.lines, kept.offsets = append(kept.lines, line), append(kept.offsets, offset)
		}
		offset += len(line)
	}
	return kept
}

// eachCommon visits the lines that stay, in order. Where the search gave up, it searches what was left.
func eachCommon(old, fresh placed, visit func(oldOffset, newOffset, length int)) {
	end := lcs.Diff{Start: len(old.lines), End: len(old.lines), ReplStart: len(fresh.lines), ReplEnd: len(fresh.lines)}
	i, j := 0, 0
	for _, gap := range slices.Concat(lcs.DiffLines(old.lines, fresh.lines), []lcs.Diff{end}) {
		for ; i < gap.Start; i, j = i+1, j+1 {
			visit(old.offsets[i], fresh.offsets[j], len(old.lines[i]))
		}
		removed, added := gap.End-gap.Start, gap.ReplEnd-gap.ReplStart
		if removed > 0 && added > 0 && removed+added < len(old.lines)+len(fresh.lines) {
			eachCommon(old.slice(gap.Start, gap.End), fresh.slice(gap.ReplStart, gap.ReplEnd), visit)
		}
		i, j = gap.End, gap.ReplEnd
	}
}

func countLines(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(text[:len(text)-1], "\n") + 1
}

func firstLines(text string, n int) string {
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		n--
		if n == 0 {
			break
		}
	}
	return text[:end]
}

func lastLines(text string, n int) string {
	start := len(text)
	for ; n > 0 && start > 0; n-- {
		start = strings.LastIndexByte(text[:start-1], '\n') + 1
	}
	return text[start:]
}
