package plugins

import (
	"cmp"
	"maps"
	"net/netip"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/ident"
)

// Provider is an MCP server or a plugin whose tools remit has not classified.
type Provider struct {
	Kind, Name string
	// Tools holds names, or patterns with * where the names are not known.
	Tools  []string
	OnHost bool
}

var notInServerName = regexp.MustCompile(`[^a-z0-9_-]`)

// Providers lists those that the config may load.
func (s *Set) Providers() (providers []Provider) {
	servers := s.doc.Get("mcp", "servers")
	for _, name := range servers.Keys() {
		if server := servers.Get(name); server.Get("enabled").BoolOr(true) {
			prefix := notInServerName.ReplaceAllString(ident.Fold(name), "-")
			providers = append(providers, Provider{
				"MCP server", name, []string{prefix + "__*"}, !remote(server.Get("url").Text()) || server.Get("command") != nil,
			})
		}
	}
	tools := s.pluginTools()
	classified := append(strings.Fields(s.release.ClassifiedPlugins), ident.PluginID)
	for _, id := range slices.Sorted(maps.Keys(tools)) {
		if s.mayLoad(id) && !slices.Contains(classified, id) && len(tools[id]) > 0 {
			providers = append(providers, Provider{"plugin", id, tools[id], true})
		}
	}
	return providers
}

// fileTransfer comes switched on. Its tools work on paired machines, and only where the config gives them paths.
const fileTransfer = "file-transfer"

// Unasked lists the providers that load though the config does not name them, and so are not among [Set.Providers].
// An agent is offered their tools, but reaches nothing with them yet.
func (s *Set) Unasked() []Provider {
	tools := s.release.Tools.Bundled[fileTransfer]
	if len(tools) == 0 || !s.mayLoad(fileTransfer) || s.pluginTools()[fileTransfer] != nil {
		return nil
	}
	return []Provider{{"plugin", fileTransfer, tools, true}}
}

func (s *Set) mayLoad(id string) bool {
	plugins := s.doc.Get("plugins")
	allowed := len(plugins.Get("allow").Items()) == 0 || s.lists("allow", id)
	return plugins.Get("enabled").BoolOr(true) && allowed && !s.Denied(id)
}

func remote(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname())
	return !ip.IsLoopback() && !ip.IsUnspecified() && !strings.HasSuffix("."+ident.Fold(parsed.Hostname()), ".localhost")
}

// pluginTools gives, by id, the tools that each plugin declares. One without a manifest may have any.
func (s *Set) pluginTools() map[string][]string {
	plugins, tools := s.doc.Get("plugins"), map[string][]string{}
	named := slices.Concat(plugins.Get("entries").Keys(), plugins.Get("allow").Texts(), plugins.Get("installs").Keys())
	for _, id := range named {
		tools[ident.Fold(id)] = []string{"*"}
	}
	for _, folder := range s.Folders() {
		manifest, err := ReadManifest(folder)
		if err != nil {
			// A bundle has no such manifest, and brings its MCP servers.
			names := lenient.NamesIn(folder)
			if slices.Contains(names, "mcp.json") || slices.Contains(names, ".mcp.json") {
				tools[ident.Fold(filepath.Base(folder))] = []string{"*__*"}
			}
			continue
		}
		declared := strings.Fields(ident.Fold(strings.Join(manifest.Get("contracts", "tools").Texts(), " ")))
		if len(manifest.Get("mcpServers").Keys()) > 0 {
			declared = append(declared, "*__*")
		}
		tools[ident.Fold(cmp.Or(manifest.Get("id").Text(), filepath.Base(folder)))] = declared
	}
	return tools
}
