package render

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/term"
)

const (
	shownHolders       = 3  // of those that reach a path in the same way
	shownHoldersOfPath = 20 // the same, in a review of one path
	shownCardPaths     = 30 // of the paths that only cards hold
	foldedSiblings     = 20
	shownSpellings     = 3
)

var seenLabels = map[string]string{"running": "seen running", "stopped": "seen stopped"}

func direct(access []audit.Access) []*audit.Access {
	return slices.DeleteFunc(pointers(access), func(a *audit.Access) bool { return len(a.Route) > 0 })
}

func totalLine(t audit.Total) string {
	holders := term.Count(t.Holders, "holder")
	if t.AtLeast && t.Writers == 0 {
		return "At least " + holders + "."
	}
	if t.AtLeast {
		return fmt.Sprintf("At least %s: %d or more can write.", holders, t.Writers)
	}
	return fmt.Sprintf("%s: %d can write, %d can only read.", holders, t.Writers, t.Holders-t.Writers)
}

// holdersLine counts the holders of all that a review is about.
func holdersLine(result audit.Result) string {
	line := "No holder that this review saw."
	if len(result.Access) > 0 {
		line = totalLine(result.Total())
	}
	if result.Evidence.Partial {
		line += " The review is partial, so there may be more."
	}
	return line
}

func whoCanTouch(w io.Writer, result audit.Result) {
	e, path := result.Evidence, result.Evidence.Path
	var at, above, inside []*audit.Access
	for _, a := range direct(result.Access) {
		switch {
		case len(a.Path) < len(path):
			above = append(above, a)
		case len(a.Path) > len(path):
			inside = append(inside, a)
		default:
			at = append(at, a)
		}
	}
	fmt.Fprintf(w, "%s\n  %s\n", bold("Who can touch "+term.Clean(path)+"?"), holdersLine(result))
	accessMap(w, e, "The path itself", at, shownHoldersOfPath)
	accessMap(w, e, "Through a folder above it", above, shownHoldersOfPath)
	accessMap(w, e, "Something inside it", inside, shownHoldersOfPath)
}

func wholeMap(w io.Writer, result audit.Result) {
	if len(result.Access) > 0 {
		fmt.Fprintf(w, "\n%s\n  %s\n", bold("Access map"), holdersLine(result))
		placeList(w, result.Evidence, direct(result.Access), shownHolders)
	}
}

func accessMap(w io.Writer, e audit.Evidence, heading string, access []*audit.Access, holders int) {
	if len(access) > 0 {
		fmt.Fprintf(w, "\n%s\n", bold(heading))
		placeList(w, e, access, holders)
	}
}

func placeList(w io.Writer, e audit.Evidence, access []*audit.Access, holders int) {
	places := placesOf(access)
	cardPlaces := 0
	for _, label := range slices.Sorted(maps.Keys(places)) {
		if onlyCards(places[label]) {
			cardPlaces++
			if cardPlaces > shownCardPaths {
				continue
			}
		}
		fmt.Fprintf(w, "  %s\n", term.Clean(label))
		holdersOfPath(w, e, places[label], holders)
	}
	if more := cardPlaces - shownCardPaths; more > 0 {
		fmt.Fprintf(w, "  and %s that only cards hold; --json has them all, and --path narrows\n",
			term.Count(more, "more path"))
	}
}

// placesOf labels access by its path. Many neighbouring paths that only cards hold share a label.
func placesOf(access []*audit.Access) map[string][]*audit.Access {
	places := map[string][]*audit.Access{}
	paths := groupBy(access, func(a *audit.Access) string { return a.Path })
	type folder struct {
		path      string
		onlyCards bool
	}
	for _, siblings := range groupBy(paths, func(same []*audit.Access) folder {
		return folder{filepath.Dir(same[0].Path), onlyCards(same)}
	}) {
		if len(siblings) > foldedSiblings && onlyCards(siblings[0]) {
			label := fmt.Sprintf("%s (%d paths)", filepath.Join(filepath.Dir(siblings[0][0].Path), "…"), len(siblings))
			places[label] = append(places[label], slices.Concat(siblings...)...)
			continue
		}
		for _, same := range siblings {
			label := same[0].Path
			if slices.ContainsFunc(same, givesEverything) {
				label += " (everything)"
			}
			places[label] = append(places[label], same...)
		}
	}
	return places
}

func givesEverything(a *audit.Access) bool {
	return len(a.Except) == 0 && filepath.Dir(a.Path) == a.Path
}

func onlyCards(access []*audit.Access) bool {
	return !slices.ContainsFunc(access, func(a *audit.Access) bool { return a.Holder.Kind != "card" })
}

func holdersOfPath(w io.Writer, e audit.Evidence, access []*audit.Access, shown int) {
	type way struct {
		seen, kind, via, except string
		writable, below         bool
	}
	ways := groupBy(access, func(a *audit.Access) way {
		return way{a.Seen, a.Holder.Kind, a.Via, exceptionsAsked(a, e), a.Writable, a.WritableBelow}
	})
	slices.SortStableFunc(ways, func(x, y []*audit.Access) int {
		return cmp.Or(cmp.Compare(audit.PowerOf(*x[0]), audit.PowerOf(*y[0])), cmp.Compare(x[0].Seen, y[0].Seen))
	})
	for _, same := range ways {
		first, mode := same[0], "read "
		if first.Writable {
			mode = warn("write")
		}
		via := "via " + term.Clean(first.Via) + remarks(first, e)
		line := func(who string, of []*audit.Access) {
			fmt.Fprintf(w, "    %-12s  %s  %s %s%s\n",
				cmp.Or(seenLabels[first.Seen], first.Seen), mode, who, dim(via), spellings(of))
		}
		if len(same) > shown && first.Holder.Kind == "card" {
			cards := groupBy(same, func(a *audit.Access) string { return a.Holder.ID })
			line(term.Count(len(cards), "card"), same)
			continue
		}
		for i, a := range same {
			line(subjectLabel(a.Holder), same[i:i+1])
		}
	}
}

// remarks follows the way in with what the entry does not give, and what its holder has besides.
func remarks(a *audit.Access, e audit.Evidence) (words string) {
	except := exceptionsAsked(a, e)
	if except != "" {
		words = "," + except
	}
	if a.WritableBelow {
		words += ", and can write inside it through others"
	}
	return words
}

func spellings(access []*audit.Access) string {
	var stored []string
	for _, same := range groupBy(access, func(a *audit.Access) string { return a.Stored }) {
		if same[0].Stored != "" {
			stored = append(stored, same[0].Stored)
		}
	}
	if len(stored) == 0 {
		return ""
	}
	if len(stored) > shownSpellings {
		stored = append(stored[:shownSpellings], fmt.Sprintf("and %d more", len(stored)-shownSpellings))
	}
	return ", stored as " + term.Clean(strings.Join(stored, ", "))
}
