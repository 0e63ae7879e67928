package cell

import (
	"path"
	"slices"
	"strings"
)

// walkers take a link that they are given for a mere file, and succeed.
var walkers = []string{"find", "du", "tar"}

// homeNote tells where the links in ~ have made a command do something else than it would on the host, with no error.
func (r running) homeNote() (lines []string) {
	for _, moved := range r.home.setAside {
		lines = append(lines, "~/"+moved[0]+" leads to the user's, so the session's own is now ~/"+moved[1])
	}
	for _, name := range r.cell.brokenLinks(r.home.links) {
		lines = append(lines, "the command removed or replaced only the link ~/"+name+". To change the user's, "+
			"write to it in place, as "+path.Join(r.cell.userHome, name))
	}
	if name, ok := r.walkedLink(); ok {
		lines = append(lines, "~/"+name+" is a link, which find, du and tar do not enter by themselves. "+
			"Its real path is "+path.Join(r.cell.userHome, name))
	}
	return lines[:min(len(lines), maxExplanations)]
}

// walkedLink gives a link at which a walker was told to start, or one in ~ if it was told to start there.
func (r running) walkedLink() (string, bool) {
	script := strings.NewReplacer(`"`, "", "'", "", "$HOME", "~").Replace(strings.Join(r.cmd.Argv, " "))
	for command := range strings.FieldsFuncSeq(script, func(c rune) bool { return strings.ContainsRune("\n;&|()", c) }) {
		words := strings.Fields(command)
		if !slices.ContainsFunc(walkers, func(name string) bool { return slices.Contains(words, name) }) ||
			slices.Contains(words, "-L") || slices.Contains(words, "-C") {
			continue
		}
		whole := slices.Contains(words, "~") || slices.Contains(words, "~/")
		for _, name := range r.home.links {
			if slices.Contains(words, "~/"+name) || whole && !strings.HasPrefix(name, ".") {
				return name, true
			}
		}
	}
	return "", false
}
