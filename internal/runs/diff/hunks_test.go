package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// applied holds each hunk to its own line numbers.
func applied(t *testing.T, before string, hunks []Hunk) (after string, changed int) {
	t.Helper()
	old := slices.Collect(strings.Lines(before))
	var fresh []string
	at := 0
	for _, hunk := range hunks {
		start := hunk.OldStart - min(hunk.OldLines, 1)
		fresh, at = append(fresh, old[at:start]...), start
		newStart := len(fresh)
		for sign, line := range hunk.Lines.All() {
			if sign != '+' && old[at] != line {
				t.Fatalf("line %d is %q, and the hunk has %q", at+1, old[at], line)
			}
			if sign != '+' {
				at++
			}
			if sign != '-' {
				fresh = append(fresh, line)
			}
			if sign != ' ' {
				changed++
			}
		}
		if hunk.NewStart != newStart+min(hunk.NewLines, 1) || hunk.NewLines != len(fresh)-newStart ||
			hunk.OldLines != at-start {
			t.Fatalf("wrong numbers in %+v", hunk)
		}
	}
	return strings.Join(append(fresh, old[at:]...), ""), changed
}

func TestHunksTurnOneTextIntoTheOther(t *testing.T) {
	for seed := range uint64(600) {
		r := rand.New(rand.NewPCG(seed, 0))
		kinds, odds := 1+r.IntN(1<<r.IntN(9)), 2+r.IntN(20)
		var before, after strings.Builder
		for range r.IntN(1 << r.IntN(11)) {
			line := fmt.Sprintln(r.IntN(kinds))
			for _, side := range []*strings.Builder{&before, &after} {
				if r.IntN(odds) > 0 {
					side.WriteString(line)
				}
			}
		}
		old, fresh := before.String()+strings.Repeat("0", r.IntN(2)), after.String()+strings.Repeat("0", r.IntN(2))
		if got, _ := applied(t, old, hunksOf(old, fresh)); got != fresh {
			t.Fatalf("seed %d: %q, want %q", seed, got, fresh)
		}
	}
}

func TestManySmallChangesStaySmall(t *testing.T) {
	for name, change := range map[string]func(i int) string{
		"to new lines":   func(i int) string { return fmt.Sprintln("new", i) },
		"to known lines": func(i int) string { return fmt.Sprintln("line", (i+2505)%5000) },
	} {
		var before, after strings.Builder
		for i := range 5000 {
			line := fmt.Sprintln("line", i)
			before.WriteString(line)
			if i%10 == 0 {
				line = change(i)
			}
			after.WriteString(line)
		}
		got, changed := applied(t, before.String(), hunksOf(before.String(), after.String()))
		if got != after.String() || changed != 1000 {
			t.Errorf("%s: %d lines show as changed, want 1000", name, changed)
		}
	}
}

func TestAHugeDifferenceIsOneReplacement(t *testing.T) {
	before, after := strings.Repeat("a\nb\n", maxCompared), strings.Repeat("b\n\n", maxCompared)
	if hunks := hunksOf(before, after); len(hunks) != 1 || len(hunks[0].Lines) != 2 {
		t.Errorf("%d hunks", len(hunks))
	}
	if hunks := hunksOf(before+"x\n"+before, before+"y\n"+before); len(hunks) != 1 || hunks[0].OldLines != 7 {
		t.Errorf("one line in the middle gave %d hunks", len(hunks))
	}
}
