package openclaw

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
)

// Portable gives the config as every process reads it, whatever its own home, working directory and name for the
// state directory. Its paths are for comparing, and lead nowhere.
func (c *Config) Portable() *Config {
	portable, root := *c, string(filepath.Separator)
	portable.state = State{Dir: root + "$STATE", Home: root + "$HOME", UserHome: root + "$HOME", WorkDir: root + "$PWD"}
	portable.Roster = nil
	portable.resolveRoster()
	return &portable
}

// The keys that [Agent], [Tools] and [Config] resolve, and those that give no access.
var (
	settledTools = []string{
		"profile", "allow", "alsoAllow", "deny", "byProvider", "sandbox", "subagents", "elevated", "fs", "sessions",
		"agentToAgent", "loopDetection", "updatePlan", "links", "media",
	}
	settledSandbox = []string{
		"mode", "backend", "scope", "workspaceAccess", "workspaceRoot", "sessionToolsVisibility", "docker", "prune",
	}
)

var secretName = regexp.MustCompile(`(?i)token|secret|passw|credential|auth|cookie|headers|(key|pass|pat|data)$`)

// MayBeSecret reports whether the name of a setting or a variable suggests that its value is a secret.
func MayBeSecret(name string) bool { return secretName.MatchString(name) }

// OtherSettings gives, by dotted key, the agent's tool and sandbox settings that remit does not resolve, such as
// tools.exec.security. The agent's own lie over the common ones, and what may be a secret is left out.
func (c *Config) OtherSettings(agent Agent) map[string]any {
	r, settings := c.resolverOf(agent), map[string]any{}
	var add func(key Key, block *node, settled []string)
	add = func(key Key, block *node, settled []string) {
		for _, name := range block.keys() {
			switch value, below := block.get(name), append(slices.Clip(key), name); {
			case slices.Contains(settled, name), MayBeSecret(name):
			case is[*object](value):
				add(below, value, nil)
			default:
				settings[below.String()] = value.plain()
			}
		}
	}
	add(Key{"tools"}, c.doc.get("tools"), settledTools)
	add(Key{"tools"}, r.entry.get("tools"), settledTools)
	add(Key{"sandbox"}, r.defaults.get("sandbox"), settledSandbox)
	add(Key{"sandbox"}, r.entry.get("sandbox"), settledSandbox)
	return settings
}

// WithoutSecrets keeps the name of each variable, and its value unless that may be a secret.
func (s Sandbox) WithoutSecrets() Sandbox {
	s.Docker.Env = maps.Clone(s.Docker.Env)
	for name := range s.Docker.Env {
		if MayBeSecret(name) {
			s.Docker.Env[name] = ""
		}
	}
	return s
}
