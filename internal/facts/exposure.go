package facts

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/hostfiles"
)

type mountTable struct {
	hostpath.Mounts
	err error
}

// Exposure selects what a confined worker's folder and writable binds touch.
func (g *Guard) Exposure(folder string, binds []input.Bind) input.Exposure {
	g.Host()
	all := g.exposure(folder)
	for _, bind := range binds {
		if bind.Writable && !hostpath.ContainsSlashed(folder, bind.Resolved) {
			more := g.exposure(bind.Resolved)
			all.Protected, all.Aliases = slices.Concat(all.Protected, more.Protected), slices.Concat(all.Aliases, more.Aliases)
		}
	}
	return all
}

func (g *Guard) exposure(mount string) input.Exposure {
	return g.touched.get(mount, func() input.Exposure {
		native := filepath.FromSlash(mount)
		found := input.Exposure{Selected: true, Protected: append(g.overlapping(mount), g.hardLinksIn(native)...)}
		table := g.mounts.get(struct{}{}, func() (table mountTable) {
			table.Mounts, table.err = hostpath.ReadMounts()
			return table
		})
		if table.err != nil {
			found.Protected = append(found.Protected, input.ProtectedPath{
				Path: mount, What: "whatever is mounted below it, since " + table.err.Error(),
			})
		}
		for _, foreign := range table.Foreign(native) {
			what := fmt.Sprintf("a mount that brings in %s of a %s file system", path.Join("/", foreign.Root), foreign.FSType)
			found.Protected = append(found.Protected, input.ProtectedPath{Path: foreign.Mountpoint, What: what})
		}
		for _, alias := range table.Aliases(native) {
			if touched := g.overlapping(alias); len(touched) > 0 {
				found.Protected, found.Aliases = append(found.Protected, touched...), append(found.Aliases, alias)
			}
		}
		return found
	})
}

// Around lists the protected paths at, above and below a canonical folder, and the hard links in it to any other.
func (g *Guard) Around(folder string) []input.AuditSensitivePath {
	g.Host()
	below := g.below(folder)
	found := append(g.over(folder), below...)
	if len(below) > 0 {
		return found // a folder such as / is too large to search, and protected anyway
	}
	for _, link := range g.hardLinksIn(filepath.FromSlash(folder)) {
		found = append(found, input.AuditSensitivePath{Path: link.Path, Kind: hostfiles.OpenClaw, What: link.What})
	}
	return found
}

// listedAround is [Guard.Around] with no search of the folder.
func (g *Guard) listedAround(folder string) []input.AuditSensitivePath {
	g.Host()
	return append(g.over(folder), g.below(folder)...)
}

func (g *Guard) overlapping(folder string) (found []input.ProtectedPath) {
	for _, item := range g.listedAround(folder) {
		// A home above a folder does not concern it, and another user's is not among the gate's exceptions.
		if item.Kind != hostfiles.Home || len(item.Path) >= len(folder) {
			found = append(found, input.ProtectedPath{Path: item.Path, What: item.What})
		}
	}
	return found
}

func (g *Guard) over(folder string) (found []input.AuditSensitivePath) {
	for above := range upwards(folder) {
		if item, listed := g.byPath[above]; listed {
			found = append(found, item)
		} else if file, named := hostfiles.ByName(above); named && !isPlainFolder(file) {
			found = append(found, input.AuditSensitivePath{Path: above, Kind: file.Kind, What: file.What, Except: file.Except})
		}
	}
	return found
}

// isPlainFolder reports whether what lies beside the users' homes, as /Users/Shared does, is seen to hold no
// credentials.
func isPlainFolder(file hostfiles.HostFile) bool {
	if file.Kind != hostfiles.Home {
		return false
	}
	found, err := credentialsIn(file.Path)
	return err == nil && len(found) == 0
}

// credentialsIn lists those at the top of a folder.
func credentialsIn(folder string) (found []hostfiles.HostFile, err error) {
	entries, err := os.ReadDir(filepath.FromSlash(folder))
	for _, entry := range entries {
		file, named := hostfiles.ByName(folder + "/" + entry.Name())
		if named && file.Kind == hostfiles.Credentials {
			found = append(found, file)
		}
	}
	return found, err
}

func (g *Guard) below(folder string) (found []input.AuditSensitivePath) {
	prefix := strings.TrimSuffix(folder, "/") + "/"
	at, _ := slices.BinarySearch(g.paths, prefix)
	for ; at < len(g.paths) && strings.HasPrefix(g.paths[at], prefix); at++ {
		found = append(found, g.byPath[g.paths[at]])
	}
	return found
}

// hardLinksIn walks a mount only if a protected file on its device has a second name.
func (g *Guard) hardLinksIn(mount string) []input.ProtectedPath {
	var suspects []string
	for id, what := range g.linked {
		if id.MayHold(g.resolver.Resolve(mount)) {
			suspects = append(suspects, what)
		}
	}
	if suspects == nil {
		return nil
	}
	var found []input.ProtectedPath
	err := hostpath.WalkHardLinks(mount, hostpath.MaxWalked, func(name string, id hostpath.FileID) {
		if what := g.linked[id]; what != "" {
			found = append(found, input.ProtectedPath{Path: filepath.ToSlash(name), What: "a hard link to " + what})
		}
	})
	if err != nil {
		what := fmt.Sprintf("perhaps a hard link to %s, which has a second name somewhere: %v", slices.Min(suspects), err)
		found = append(found, input.ProtectedPath{Path: filepath.ToSlash(mount), What: what})
	}
	return found
}
