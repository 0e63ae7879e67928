package facts

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/hostfiles"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/rulefiles"
)

// maxNestedEntries bounds the search for links in one subfolder of a protected folder.
const maxNestedEntries = 500

// Guard holds what no worker may write. It is gathered on first use.
type Guard struct {
	look     *Look
	host     *input.Host
	resolver *hostpath.Resolver
	byPath   map[string]input.AuditSensitivePath
	paths    []string // the keys of byPath, sorted
	skills   []string
	cells    string                     // the folder of the confined sessions' own files
	programs map[string]bool            // false for a path that holds secrets too
	searched map[string]bool            // folders in which links have been looked for
	linked   map[hostpath.FileID]string // what each protected file with a second name is

	mounts  memo[struct{}, mountTable]
	touched memo[string, input.Exposure]
}

// Host names the paths that a worker must not reach.
func (g *Guard) Host() input.Host {
	if g.host != nil {
		return *g.host
	}
	look, state := g.look, g.look.inst.State
	g.host = &input.Host{}
	g.byPath = map[string]input.AuditSensitivePath{}
	g.searched, g.programs = map[string]bool{}, map[string]bool{}
	g.linked = map[hostpath.FileID]string{}
	for _, path := range hostpath.Blocked(state.UserHome, state.Home) {
		g.host.Blocked = append(g.host.Blocked, filepath.ToSlash(path))
	}
	for _, socket := range look.Containers.Sockets() {
		g.protect(hostfiles.HostFile{Path: state.Resolve(socket), Kind: hostfiles.Socket, What: "the engine's socket"})
	}
	ownFiles := look.Canon(state.Path(statedir.RemitDir))
	g.cells = g.resolver.Resolve(state.Path(statedir.CellsDir)).Path
	for _, rule := range look.options.RuleFiles {
		// A rule may be a symlink to anywhere.
		if path := state.Path(rulefiles.Dir, rule); !hostpath.Contains(ownFiles, look.Canon(path)) {
			g.protect(hostfiles.HostFile{Path: path, Kind: hostfiles.OpenClaw, What: "a rule of the operator's", Depth: 1})
		}
	}
	for _, file := range append(look.inst.HostFiles(), look.Checkouts.UserFiles()...) {
		g.protect(file)
	}
	slices.Sort(g.paths)
	for _, path := range g.paths {
		for _, folder := range g.byPath[path].Except {
			g.host.Except = append(g.host.Except, input.Exception{Path: path, Folder: folder})
		}
	}
	return *g.host
}

// SkillFolders lists the folders from which every agent takes skills.
func (g *Guard) SkillFolders() []string {
	g.Host()
	return g.skills
}

// Programs lists the protected paths that are programs, or folders of them.
func (g *Guard) Programs() []string {
	g.Host()
	return slices.DeleteFunc(slices.Clone(g.paths), func(path string) bool { return !g.programs[path] })
}

// protect records where a file really is, the symlinks on the way there, and the links in it.
func (g *Guard) protect(file hostfiles.HostFile) {
	if !filepath.IsAbs(file.Path) {
		return // a path of another operating system
	}
	place := g.resolver.Resolve(file.Path)
	item := input.AuditSensitivePath{Path: filepath.ToSlash(place.Path), Kind: file.Kind, What: file.What}
	for _, folder := range file.Except {
		folder = g.resolver.Resolve(folder).Path
		if hostpath.Contains(place.Path, folder) {
			item.Except = append(item.Except, filepath.ToSlash(folder))
		}
	}
	g.record(item, file)
	for _, link := range place.Symlinks {
		what := "a symlink to " + file.What
		g.record(input.AuditSensitivePath{Path: filepath.ToSlash(link), Kind: file.Kind, What: what}, file)
	}
	if file.Depth > 0 {
		g.noteHardLink(place.Path, place.Info, file.What)
	}
	if file.Depth > 1 && place.Info != nil && place.Info.IsDir() && !g.searched[place.Path] {
		g.searched[place.Path] = true
		g.searchForLinks(place.Path, file)
	}
}

// record keeps the first entry for a path, unless a later one has no exceptions where that has some.
func (g *Guard) record(item input.AuditSensitivePath, file hostfiles.HostFile) {
	if _, known := g.programs[item.Path]; file.Program && !known || !file.Program && file.Kind == hostfiles.Credentials {
		g.programs[item.Path] = file.Program
	}
	first, seen := g.byPath[item.Path]
	if seen && (first.Except == nil || slices.Contains(item.Except, item.Path)) {
		return
	}
	if !seen {
		g.paths = append(g.paths, item.Path)
	}
	g.byPath[item.Path] = item
	if file.Skills {
		g.skills = append(g.skills, item.Path)
	}
	if !file.General {
		g.host.Protected = append(g.host.Protected, input.ProtectedPath{Path: item.Path, What: item.What})
	}
}

func (g *Guard) noteHardLink(path string, info fs.FileInfo, what string) {
	if id, ok := hostpath.HardLinked(path, info); ok && g.linked[id] == "" {
		g.linked[id] = what
	}
}

// searchForLinks goes through a protected folder. Each of its subfolders, such as a plugin, has a bound of its own.
func (g *Guard) searchForLinks(root string, file hostfiles.HostFile) {
	tops, _ := g.linksIn(root, file, file.Depth-1)
	for _, top := range tops {
		level, budget := []string{top}, maxNestedEntries
		for depth := file.Depth - 2; depth > 0; depth-- {
			var next []string
			for i := 0; i < len(level) && budget > 0; i++ {
				folders, entries := g.linksIn(level[i], file, depth)
				next, budget = append(next, folders...), budget-entries
			}
			level = next
		}
	}
}

// linksIn leaves out prose, and what package managers and Git hard-link as a matter of course.
func (g *Guard) linksIn(folder string, file hostfiles.HostFile, depth int) (subfolders []string, count int) {
	entries, _ := os.ReadDir(folder) // the folder stays protected, readable or not
	for _, entry := range entries {
		switch path := filepath.Join(folder, entry.Name()); {
		case entry.Name() == ".git" || filepath.Ext(path) == ".md":
		case entry.Name() == "node_modules":
			g.linkedPackages(path, file)
		case entry.IsDir() && path == g.cells: // a link that an agent makes there must protect nothing
		case entry.IsDir():
			subfolders = append(subfolders, path)
		case entry.Type()&fs.ModeSymlink != 0:
			target := file
			target.Path, target.Except, target.Depth = path, nil, depth
			g.protect(target)
		default:
			info, _ := entry.Info()
			g.noteHardLink(path, info, file.What)
		}
	}
	return subfolders, len(entries)
}

// linkedPackages follows what npm link and a file: dependency leave in node_modules.
func (g *Guard) linkedPackages(folder string, of hostfiles.HostFile) {
	g.protect(hostfiles.HostFile{Path: folder, Kind: of.Kind, What: of.What})
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); entry.Type()&fs.ModeSymlink != 0 {
			g.protect(hostfiles.HostFile{Path: path, Kind: of.Kind, What: of.What})
		} else if entry.Name()[0] == '@' {
			g.linkedPackages(path, of)
		}
	}
}
