package audit

import (
	"path/filepath"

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
	search := func(folder string) (found graph.HeldPath) {
		for _, alias := range mounted {
			if hostpath.Overlap(folder, filepath.ToSlash(alias)) {
				return graph.HeldPath{Kind: aliasKind, Path: asked, Via: "the mount at " + alias}
			}
		}
		if len(linked) > 0 {
			r.walk(folder, func(name string, id hostpath.FileID) {
				if found.Path == "" && linked[id] != "" {
					found = graph.HeldPath{Kind: aliasKind, Path: linked[id], Via: "the hard link " + name}
				}
			})
		}
		return found
	}
	searched := map[string]graph.HeldPath{}
	for i, n := range nodes {
		for _, given := range n.Paths {
			if _, done := searched[given.Path]; !done && !hostpath.Overlap(given.Path, asked) {
				searched[given.Path] = search(given.Path)
			}
			if alias := searched[given.Path]; alias.Path != "" {
				alias.Writable, alias.Setting = given.Writable, given.Setting
				nodes[i].Paths = append(nodes[i].Paths, alias)
			}
		}
	}
}

func (r *review) walk(folder string, visit func(string, hostpath.FileID)) {
	if err := hostpath.WalkHardLinks(filepath.FromSlash(folder), hostpath.MaxWalked, visit); err != nil {
		r.unseen("hard links in all of %s: %v", folder, err)
	}
}
