package openclaw

import (
	"cmp"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed hostfiles.txt
var hostFilesText string

// HostFile is a file or folder, existing or not, that the host loads or runs or that holds secrets.
type HostFile struct {
	Path string // absolute, with its symlinks kept
	What string
	// Except lists folders at or below Path, inside which a workspace is an ordinary one.
	Except []string
	// Depth is how many levels are worth a search for links: 1 is the path itself, 2 a folder's entries.
	Depth int
	// General is true for secrets and the system's folders, which no setting names.
	General bool
}

// SharedSkills is the [HostFile.What] of a folder from which every agent takes skills.
const SharedSkills = "a folder of skills for every agent"

// The values of [HostFile.Depth].
const (
	itself   = 1
	topLevel = 2
	deep     = 5
)

// hostFileRule is one line of hostfiles.txt, which explains the kinds.
type hostFileRule struct{ kind, pattern, what string }

func hostFileRules() []hostFileRule {
	var rules []hostFileRule
	for line := range strings.Lines(hostFilesText) {
		if words := strings.Fields(line); len(words) > 1 && words[0] != "#" {
			rules = append(rules, hostFileRule{words[0], words[1], strings.Join(words[2:], " ")})
		}
	}
	return rules
}

// HostFiles lists what no worker may write. The config must have loaded.
func (in *Installation) HostFiles() []HostFile {
	c := in.Config
	list := hostFileList{Config: c, env: in.Env(), rules: hostFileRules()}
	list.agents = []*node{c.doc.get("agents", "defaults")}
	for _, path := range c.Files {
		list.add(path, "OpenClaw's config", itself)
	}
	for _, path := range in.Databases() {
		list.add(path, "a state database", itself)
	}
	list.addAgents()
	for _, rule := range list.rules {
		list.follow(rule)
	}
	list.addOtherProfiles()
	list.addTransforms()
	list.addBundles()
	list.addWorkspaceCode()
	list.addLoaderPaths(func(name string) string { return list.env[name] }, c.state.WorkDir, "code that the Gateway loads")
	return list.files
}

// addAgents covers those that have left the roster too: their logins stay behind.
func (l *hostFileList) addAgents() {
	ids := namesIn(l.state.Path("agents"))
	for _, agent := range l.Roster {
		l.agents, ids = append(l.agents, l.entryOf(agent)), append(ids, agent.ID)
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		l.add(l.state.Path("agents", id, "agent"), "an agent's folder", topLevel)
		l.add(l.state.Path("agents", id, "sessions"), "an agent's sessions", 0)
	}
	l.addTop(l.state.Path("sandboxes"), "the folders of other sandboxes", 0)
}

// addOtherProfiles covers the user's other state directories, in which ordinary workspaces lie too.
func (l *hostFileList) addOtherProfiles() {
	const what = "another OpenClaw profile's state"
	for _, name := range namesIn(l.state.Home) {
		other := filepath.Join(l.state.Home, name)
		if other == l.state.Dir || !strings.HasPrefix(name+"-", ".openclaw-") {
			continue
		}
		l.addGeneral(filepath.Join(other, "openclaw.json"), what, 0)
		for _, rule := range l.rules {
			if among(" state store secret ", rule.kind) {
				l.addGeneral(filepath.Join(other, rule.pattern), what, 0)
			}
		}
	}
}

// addBundles adds the MCP servers that a plugin brings with it.
func (l *hostFileList) addBundles() {
	for _, root := range l.pluginFolders() {
		for _, name := range []string{".mcp.json", "mcp.json"} {
			text, err := ReadText(filepath.Join(root, name), maxConfigBytes)
			if err != nil {
				continue // OpenClaw runs nothing from a file that it cannot read or parse
			}
			value, _ := parseJSON5(name, text)
			servers := newNode(value, name, 0)
			servers = cmp.Or(servers.get("mcpServers"), servers.get("servers"), servers)
			for _, server := range servers.keys() {
				if command := servers.get(server, "command"); !blank(command.text()) {
					l.addCommand(command, "an MCP server's program")
				}
			}
		}
	}
}

func namesIn(folder string) (names []string) {
	entries, _ := os.ReadDir(folder) // one that is absent has none
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

type hostFileList struct {
	*Config
	env    map[string]string
	rules  []hostFileRule
	agents []*node // the defaults and each agent's entry
	files  []HostFile
}

func (l *hostFileList) add(path, what string, depth int) {
	l.files = append(l.files, HostFile{Path: path, What: what, Depth: depth})
}

// addTop protects a folder but not its subfolders.
func (l *hostFileList) addTop(path, what string, depth int) {
	l.files = append(l.files, HostFile{Path: path, What: what, Depth: depth, Except: []string{path}})
}

// addGeneral leaves out the ordinary places in a folder: the state directory and a home may lie anywhere.
func (l *hostFileList) addGeneral(path, what string, depth int) {
	except := []string{l.state.Dir, l.state.UserHome, l.state.Home}
	except = slices.DeleteFunc(except, func(folder string) bool { return folder == path })
	for _, rule := range l.rules {
		if rule.kind == "ordinary" {
			except = append(except, filepath.Clean(rule.pattern))
		}
	}
	l.files = append(l.files, HostFile{Path: path, What: what, Depth: depth, Except: except, General: true})
}

func (l *hostFileList) follow(rule hostFileRule) {
	switch rule.kind {
	case "state":
		l.add(l.state.Path(rule.pattern), rule.what, deep)
	case "store":
		l.add(l.state.Path(rule.pattern), rule.what, 0)
	case "shelf":
		l.add(l.resolveIn(l.state.Dir, rule.pattern), SharedSkills, topLevel)
	case "variable":
		if path := l.env[rule.pattern]; !blank(path) {
			l.addGeneral(l.state.Resolve(path), rule.what, deep)
		}
	case "secret":
		l.addGeneral(l.state.Path(rule.pattern), rule.what, deep)
	case "secretstore":
		l.addGeneral(l.state.Path(rule.pattern), rule.what, 0)
	case "home", "homestore":
		for _, home := range slices.Compact([]string{l.state.UserHome, l.state.Home, filepath.Clean("/root")}) {
			l.addGeneral(filepath.Join(home, rule.pattern), rule.what, map[string]int{"home": topLevel}[rule.kind])
		}
	case "system":
		l.addGeneral(filepath.Clean(rule.pattern), rule.what, 0)
	case "program":
		l.addProgram(rule.pattern, rule.what)
	case "ordinary":
	default:
		for _, value := range l.values(rule.pattern) {
			l.addSetting(rule, value)
		}
	}
}

func (l *hostFileList) addSetting(rule hostFileRule, value *node) {
	switch path := l.state.Resolve(value.text()); rule.kind {
	case "command":
		l.addCommand(value, rule.what)
	case "agent":
		l.addTop(path, rule.what, topLevel)
		l.add(filepath.Join(path, "codex-home"), rule.what, 0)
	case "bin":
		l.addTop(path, rule.what, 0)
	case "skills":
		if !slices.ContainsFunc(l.Roster, func(a Agent) bool { return path == filepath.Join(a.Workspace, "skills") }) {
			l.add(path, SharedSkills, 0)
		}
	default:
		l.add(path, rule.what, deep)
		l.addProjectOf(path, rule.what)
	}
}

// values finds the texts that a key pattern names.
func (l *hostFileList) values(pattern string) []*node {
	found := []*node{l.doc}
	if rest, ok := strings.CutPrefix(pattern, "AGENT."); ok {
		found, pattern = l.agents, rest
	}
	for step := range strings.SplitSeq(pattern, ".") {
		var next []*node
		suffix, wild := strings.CutPrefix(step, "*")
		for _, n := range found {
			if !wild {
				if child := n.get(step); child != nil {
					next = append(next, child)
				}
				continue
			}
			for _, name := range n.keys() {
				if strings.HasSuffix(name, suffix) {
					next = append(next, n.get(name))
				}
			}
			if suffix == "" {
				next = append(next, n.items()...)
			}
		}
		found = next
	}
	return slices.DeleteFunc(found, func(n *node) bool { return blank(n.text()) })
}

// addTransforms adds the modules of webhook mappings, which lie beside the config.
func (l *hostFileList) addTransforms() {
	const what = "a hook transform"
	folder := filepath.Join(filepath.Dir(l.state.ConfigPath), "hooks", "transforms")
	l.add(folder, what, deep)
	folder = l.resolveIn(folder, cmp.Or(l.doc.get("hooks", "transformsDir").text(), "."))
	l.add(folder, what, deep)
	for _, module := range l.values("hooks.mappings.*.transform.module") {
		l.add(l.resolveIn(folder, module.text()), what, itself)
	}
}

func (l *hostFileList) resolveIn(folder, path string) string {
	state := l.state
	state.WorkDir = folder
	return state.Resolve(path)
}
