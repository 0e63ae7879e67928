package audit

import (
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/internal/hostpath"
)

// addAliases gives the path that the review is about to each node that has it, or a file in it, under another name.
func (r *review) addAliases(nodes []graph.Node) {
	asked := r.evidence.Path
	if asked == "" || asked == "/" {
		return
	}
	linked := map[hostpath.FileID]string{}
	r.walk(asked, func(name string, id hostpath.FileID) { linked[id] = filepath.ToSlash(name) })
	table, _ := hostpath.ReadMounts() // only Linux tells what a mount shows
	mounted := table.Aliases(filepath.FromSlash(asked))
	search := func(folder string) (found []alias) {
		for _, name := range mounted {
			if hostpath.Overlap(folder, filepath.ToSlash(name)) {
				found = append(found, alias{filepath.ToSlash(name), asked, "the mount at " + name})
			}
		}
		if len(linked) > 0 {
			r.walk(folder, func(name string, id hostpath.FileID) {
				if linked[id] != "" {
					found = append(found, alias{filepath.ToSlash(name), linked[id], "the hard link " + name})
				}
			})
		}
		return found
	}
	searched := map[string][]alias{}
	for i, n := range nodes {
		for _, given := range n.Paths {
			if graph.Touches(given, asked) {
				continue
			}
			if _, done := searched[given.Path]; !done {
				searched[given.Path] = search(given.Path)
			}
			aliases := searched[given.Path]
			at := slices.IndexFunc(aliases, func(a alias) bool { return graph.Touches(given, a.name) })
			if at >= 0 {
				nodes[i].Paths = append(nodes[i].Paths, graph.HeldPath{
					Kind: aliasKind, Path: aliases[at].of, Via: aliases[at].via, Writable: given.Writable, Setting: given.Setting,
				})
			}
		}
	}
}

// alias is another name of a path.
type alias struct{ name, of, via string }

func (r *review) walk(folder string, visit func(string, hostpath.FileID)) {
	if err := hostpath.WalkHardLinks(filepath.FromSlash(folder), hostpath.MaxWalked, visit); err != nil {
		r.unseen("hard links in all of %s: %v", folder, err)
	}
}
