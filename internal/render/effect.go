package render

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/term"
)

// shownMoves is how many paths of one agent's losses, or gains, a plan lists.
const shownMoves = 12

// effects has the lines that say what a change does to each agent, losses first.
type effects map[string][]string

func effectOf(effect audit.Effect) effects {
	all := effects{}
	all.addPaths("can no longer", effect.Lost, effect.Protected)
	all.addTools("loses", effect.LostTools)
	all.addPaths("can then", effect.Gained, effect.Protected)
	all.addTools("gains", effect.GainedTools)
	return all
}

func (e effects) add(agent, format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if !slices.Contains(e[agent], line) {
		e[agent] = append(e[agent], line)
	}
}

func (e effects) addPaths(what string, access []audit.Access, protected audit.Protected) {
	access = slices.DeleteFunc(slices.Clone(access), func(a audit.Access) bool { return isProgramInGrant(a.Kind) })
	for _, own := range groupBy(access, func(a audit.Access) string { return a.Holder.ID }) {
		agent := own[0].Holder.ID
		for _, a := range own[:min(len(own), shownMoves)] {
			e.add(agent, "%s %s %s (via %s)", what, verb(a.Writable), pathLabel(a, protected), a.Via)
		}
		if len(own) > shownMoves {
			e.add(agent, "%s reach %s, which --json lists", what, term.Count(len(own)-shownMoves, "further path"))
		}
	}
}

// isProgramInGrant is true of the many places on PATH, most of them empty, that come and go with the grant around them.
func isProgramInGrant(kind string) bool { return kind == input.MountProgram }

func (e effects) addTools(what string, tools map[string][]string) {
	for agent, names := range tools {
		e.add(agent, "%s the tools %s", what, strings.Join(names, ", "))
	}
}

func (e effects) write(w io.Writer) {
	for _, agent := range slices.Sorted(maps.Keys(e)) {
		fmt.Fprintf(w, "\n%s\n", bold("Agent "+term.Clean(agent)))
		for _, line := range e[agent] {
			cleanLine(w, "  %s", line)
		}
	}
}
