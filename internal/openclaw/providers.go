package openclaw

import (
	"cmp"
	"maps"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Provider is an MCP server or a plugin whose tools remit has not classified.
type Provider struct {
	Kind, Name string
	// Tools holds names, or patterns with * where the names are not known.
	Tools  []string
	OnHost bool
}

const pluginManifest = "openclaw.plugin.json"

var notInServerName = regexp.MustCompile(`[^a-z0-9_-]`)

// Providers lists those that the config may load.
func (c *Config) Providers() (providers []Provider) {
	servers := c.doc.get("mcp", "servers")
	for _, name := range servers.keys() {
		if server := servers.get(name); valueOr(server.get("enabled"), true) {
			prefix := notInServerName.ReplaceAllString(fold(name), "-")
			providers = append(providers, Provider{
				"MCP server", name, []string{prefix + "__*"}, !remote(server.get("url").text()) || server.get("command") != nil,
			})
		}
	}
	plugins, tools := c.doc.get("plugins"), c.pluginTools()
	listed := func(list, id string) bool {
		return slices.ContainsFunc(plugins.get(list).texts(), func(entry string) bool { return fold(entry) == id })
	}
	classified := append(strings.Fields(c.release.ClassifiedPlugins), PluginID)
	for _, id := range slices.Sorted(maps.Keys(tools)) {
		switch {
		case !valueOr(plugins.get("enabled"), true), !valueOr(c.pluginEntry(id).enabled, true):
		case listed("deny", id), len(plugins.get("allow").items()) > 0 && !listed("allow", id):
		case !slices.Contains(classified, id) && len(tools[id]) > 0:
			providers = append(providers, Provider{"plugin", id, tools[id], true})
		}
	}
	return providers
}

func remote(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname())
	return !ip.IsLoopback() && !ip.IsUnspecified() && !strings.HasSuffix("."+fold(parsed.Hostname()), ".localhost")
}

// pluginFolders lists where a plugin may have its manifest. A load path is a plugin, its entry
// file, or a folder of plugins.
func (c *Config) pluginFolders() (folders []string) {
	addInside := func(parent string) {
		for _, name := range namesIn(parent) {
			folders = append(folders, filepath.Join(parent, name))
		}
	}
	addInside(c.state.Path("extensions"))
	for _, written := range c.doc.get("plugins", "load", "paths").texts() {
		path := c.state.Resolve(written)
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			path = filepath.Dir(path)
		} else if _, err := os.Stat(filepath.Join(path, pluginManifest)); err != nil {
			addInside(path)
		}
		folders = append(folders, path)
	}
	return folders
}

// pluginTools gives, by id, the tools that each plugin declares. One without a manifest may have any.
func (c *Config) pluginTools() map[string][]string {
	plugins, tools := c.doc.get("plugins"), map[string][]string{}
	for _, id := range slices.Concat(plugins.get("entries").keys(), plugins.get("allow").texts(),
		plugins.get("installs").keys()) {
		tools[fold(id)] = []string{"*"}
	}
	for _, folder := range c.pluginFolders() {
		manifest, err := readManifest(folder)
		if err != nil {
			// A bundle has no such manifest, and brings its MCP servers.
			if slices.ContainsFunc(namesIn(folder), func(name string) bool {
				return strings.TrimPrefix(name, ".") == "mcp.json"
			}) {
				tools[fold(filepath.Base(folder))] = []string{"*__*"}
			}
			continue
		}
		declared := strings.Fields(fold(strings.Join(manifest.get("contracts", "tools").texts(), " ")))
		if len(manifest.get("mcpServers").keys()) > 0 {
			declared = append(declared, "*__*")
		}
		tools[fold(cmp.Or(manifest.get("id").text(), filepath.Base(folder)))] = declared
	}
	return tools
}

func readManifest(folder string) (*node, error) {
	text, err := ReadText(filepath.Join(folder, pluginManifest), maxManifestBytes)
	if err != nil {
		return nil, err
	}
	value, _ := parseJSON5(folder, text)
	return newNode(value, folder, 0), nil
}

// readPluginProviders gives the model providers that the installed plugins declare.
func (c *Config) readPluginProviders() map[string]bool {
	providers := map[string]bool{}
	for _, folder := range c.pluginFolders() {
		manifest, _ := readManifest(folder) // a plugin without one declares none
		catalog := manifest.get("modelCatalog")
		ids := slices.Concat(
			manifest.get("providers").texts(), catalog.get("providers").keys(), catalog.get("aliases").keys(),
		)
		for _, id := range ids {
			providers[fold(id)] = true
		}
	}
	return providers
}
