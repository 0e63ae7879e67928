// Package hostfiles lists the files that the host loads or runs for OpenClaw, and those that hold secrets.
package hostfiles

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// HostFile is a file or folder, existing or not, that the host loads or runs or that holds secrets.
type HostFile struct {
	Path string // absolute, with its symlinks kept
	Kind string
	What string
	// Skills is true for a folder from which every agent takes skills.
	Skills bool
	// Program is true for a program or a folder of them, which must not be changed and is no secret.
	Program bool
	// Except lists folders at or below Path, inside which a workspace is an ordinary one.
	Except []string
	// Depth is how many levels are worth a search for links: 1 is the path itself, 2 a folder's entries.
	Depth int
	// General is true for secrets and the system's folders, which no setting names.
	General bool
}

// The values of [HostFile.Kind].
const (
	OpenClaw    = "openclaw" // what the Gateway loads, runs or keeps
	Credentials = "credentials"
	Home        = "home"
	System      = "system"
	Socket      = "socket"
)

// The values of [HostFile.Depth].
const (
	itself   = 1
	topLevel = 2
	deep     = 5
)

// List gives what no worker may write, the databases that decide how it is confined among them.
// Without a config, it gives what no setting names.
func List(state statedir.State, c *config.Config, env map[string]string, databases []string) []HostFile {
	loaded := c != nil
	if !loaded {
		c = &config.Config{Document: &configdoc.Document{Files: []string{state.ConfigPath}}}
	}
	list := hostFileList{Config: c, state: state, env: env, rules: hostFileRules()}
	list.agents = []*configdoc.Node{c.Root.Get("agents", "defaults")}
	for _, path := range c.Files {
		list.add(path, "OpenClaw's config", itself)
	}
	for _, path := range databases {
		list.add(path, "a state database", itself)
	}
	list.addAgents()
	for _, rule := range list.rules {
		list.follow(rule)
	}
	list.addOtherProfiles()
	list.addHomes()
	if !loaded {
		return list.files
	}
	list.addTransforms()
	list.addBundles()
	list.addWorkspaceCode()
	list.addLoaderPaths(func(name string) string { return list.env[name] }, state.WorkDir, "code that the Gateway loads")
	return list.files
}

// addAgents covers those that have left the roster too: their logins stay behind.
func (l *hostFileList) addAgents() {
	ids := lenient.NamesIn(l.state.Path("agents"))
	for _, agent := range l.Roster {
		l.agents, ids = append(l.agents, l.EntryOf(agent)), append(ids, agent.ID)
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		l.add(l.state.Path("agents", id, "agent"), "an agent's folder", topLevel)
		l.add(l.state.Path("agents", id, "sessions"), "an agent's sessions", 0)
	}
	l.addTop(l.state.Path("sandboxes"), "the folders of other sandboxes", 0)
}

// OtherProfile describes what [OtherProfiles] lists.
const OtherProfile = "another OpenClaw profile's state"

// OtherProfiles lists the user's other state directories, in which ordinary workspaces lie too.
func OtherProfiles(state statedir.State) (folders []string) {
	for _, name := range lenient.NamesIn(state.Home) {
		other := filepath.Join(state.Home, name)
		if other != state.Dir && (name == ".clawdbot" || strings.HasPrefix(name+"-", ".openclaw-")) {
			folders = append(folders, other)
		}
	}
	return folders
}

func (l *hostFileList) addOtherProfiles() {
	for _, other := range OtherProfiles(l.state) {
		l.addGeneral(filepath.Join(other, "openclaw.json"), Credentials, OtherProfile, 0)
		for _, rule := range l.rules {
			if among(" state store secret ", rule.kind) {
				l.addGeneral(filepath.Join(other, rule.pattern), Credentials, OtherProfile, 0)
			}
		}
	}
}

// addBundles adds the MCP servers that a plugin brings with it.
func (l *hostFileList) addBundles() {
	for _, root := range l.Plugins.Folders() {
		for _, name := range []string{".mcp.json", "mcp.json"} {
			servers, err := configdoc.ReadForeign(filepath.Join(root, name), configdoc.MaxBytes)
			if err != nil {
				continue // OpenClaw runs nothing from a file that it cannot read or parse
			}
			servers = cmp.Or(servers.Get("mcpServers"), servers.Get("servers"), servers)
			for _, server := range servers.Keys() {
				if command := servers.Get(server, "command"); !ident.Blank(command.Text()) {
					l.addCommand(command, "an MCP server's program")
				}
			}
		}
	}
}

type hostFileList struct {
	*config.Config
	state  statedir.State
	env    map[string]string
	rules  []hostFileRule
	agents []*configdoc.Node // the defaults and each agent's entry
	files  []HostFile
}

func (l *hostFileList) add(path, what string, depth int) {
	l.files = append(l.files, HostFile{Path: path, Kind: OpenClaw, What: what, Depth: depth})
}

// asPrograms marks all that a function adds.
func (l *hostFileList) asPrograms(add func()) {
	from := len(l.files)
	add()
	for i := range l.files[from:] {
		l.files[from+i].Program = true
	}
}

// addTop protects a folder but not its subfolders.
func (l *hostFileList) addTop(path, what string, depth int) {
	l.files = append(l.files, HostFile{Path: path, Kind: OpenClaw, What: what, Depth: depth, Except: []string{path}})
}

// addGeneral leaves out the ordinary places in a folder: the state directory and a home may lie anywhere.
func (l *hostFileList) addGeneral(path, kind, what string, depth int) {
	except := []string{l.state.Dir, l.state.UserHome, l.state.Home}
	except = slices.DeleteFunc(except, func(folder string) bool { return folder == path })
	for _, rule := range l.rules {
		if rule.kind == "ordinary" {
			except = append(except, filepath.Clean(rule.pattern))
		}
	}
	l.files = append(l.files, HostFile{Path: path, Kind: kind, What: what, Depth: depth, Except: except, General: true})
}

func (l *hostFileList) addSkills(path string, depth int) {
	const what = "a folder of skills for every agent"
	l.files = append(l.files, HostFile{Path: path, Kind: OpenClaw, What: what, Skills: true, Depth: depth})
}

func (l *hostFileList) homes() []string {
	return slices.Compact([]string{l.state.UserHome, l.state.Home, filepath.Clean("/root")})
}

func (l *hostFileList) addHomes() {
	for _, home := range l.homes() {
		l.addHome(home, "a home folder")
	}
}

func (l *hostFileList) addHome(path, what string) {
	l.files = append(l.files, HostFile{Path: path, Kind: Home, What: what, Except: []string{path}, General: true})
}

func (l *hostFileList) addInHomes(rule hostFileRule, depth int) {
	for _, home := range l.homes() {
		l.addGeneral(filepath.Join(home, rule.pattern), Credentials, rule.what, depth)
	}
}

func (l *hostFileList) follow(rule hostFileRule) {
	switch rule.kind {
	case "state":
		l.add(l.state.Path(rule.pattern), rule.what, deep)
	case "store":
		l.add(l.state.Path(rule.pattern), rule.what, 0)
	case "shelf":
		l.addSkills(l.resolveIn(l.state.Dir, rule.pattern), topLevel)
	case "variable":
		if path := l.env[rule.pattern]; !ident.Blank(path) {
			l.addGeneral(l.state.Resolve(path), Credentials, rule.what, deep)
		}
	case "secret":
		l.addGeneral(l.state.Path(rule.pattern), Credentials, rule.what, deep)
	case "secretstore":
		l.addGeneral(l.state.Path(rule.pattern), OpenClaw, rule.what, 0)
	case "home":
		l.addInHomes(rule, topLevel)
	case "homestore":
		l.addInHomes(rule, 0)
	case "homes":
		l.addHome(filepath.Clean(rule.pattern), rule.what)
	case "system":
		l.addGeneral(filepath.Clean(rule.pattern), System, rule.what, 0)
	case "socket":
		l.addGeneral(filepath.Clean(rule.pattern), Socket, rule.what, 0)
	case "program":
		l.asPrograms(func() { l.addProgram(rule.pattern, rule.what) })
	case "homebin":
		l.asPrograms(func() { l.addInHomes(rule, 0) })
	case "ordinary", "anywhere":
	default:
		for _, value := range l.values(rule.pattern) {
			l.addSetting(rule, value)
		}
	}
}

func (l *hostFileList) addSetting(rule hostFileRule, value *configdoc.Node) {
	switch path := l.state.Resolve(value.Text()); rule.kind {
	case "command":
		l.addCommand(value, rule.what)
	case "agent":
		l.addTop(path, rule.what, topLevel)
		l.add(filepath.Join(path, "codex-home"), rule.what, 0)
	case "bin":
		l.asPrograms(func() { l.addTop(path, rule.what, 0) })
	case "skills":
		if !slices.ContainsFunc(l.Roster, func(a config.Agent) bool { return path == filepath.Join(a.Workspace, "skills") }) {
			l.addSkills(path, 0)
		}
	default:
		l.add(path, rule.what, deep)
		l.addProjectOf(path, rule.what)
	}
}

// values finds the texts that a key pattern names.
func (l *hostFileList) values(pattern string) []*configdoc.Node {
	found := []*configdoc.Node{l.Root}
	if rest, ok := strings.CutPrefix(pattern, "AGENT."); ok {
		found, pattern = l.agents, rest
	}
	for step := range strings.SplitSeq(pattern, ".") {
		var next []*configdoc.Node
		suffix, wild := strings.CutPrefix(step, "*")
		for _, n := range found {
			if !wild {
				if child := n.Get(step); child != nil {
					next = append(next, child)
				}
				continue
			}
			for _, name := range n.Keys() {
				if strings.HasSuffix(name, suffix) {
					next = append(next, n.Get(name))
				}
			}
			if suffix == "" {
				next = append(next, n.Items()...)
			}
		}
		found = next
	}
	return slices.DeleteFunc(found, func(n *configdoc.Node) bool { return ident.Blank(n.Text()) })
}

// addTransforms adds the modules of webhook mappings, which lie beside the config.
func (l *hostFileList) addTransforms() {
	const what = "a hook transform"
	folder := filepath.Join(filepath.Dir(l.state.ConfigPath), "hooks", "transforms")
	l.add(folder, what, deep)
	folder = l.resolveIn(folder, cmp.Or(l.Root.Get("hooks", "transformsDir").Text(), "."))
	l.add(folder, what, deep)
	for _, module := range l.values("hooks.mappings.*.transform.module") {
		l.add(l.resolveIn(folder, module.Text()), what, itself)
	}
}

func (l *hostFileList) resolveIn(folder, path string) string {
	state := l.state
	state.WorkDir = folder
	return state.Resolve(path)
}
