package openclaw

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// PluginID is the id of remit's plugin in OpenClaw's config.
const PluginID = "remit"

// GatePlugin is the config entry of remit's plugin.
type GatePlugin struct {
	Present            bool
	Enabled            bool
	ConversationAccess bool // without it, OpenClaw silently drops the hook
	Binary             string
	Mode               string // enforce or observe, as written
	PathMap            []string
	StateDir           string
}

// GatePlugin reads plugins.entries.remit.
func (c *Config) GatePlugin() GatePlugin {
	entry := c.doc.get("plugins", "entries", PluginID)
	settings := entry.get("config")
	return GatePlugin{
		Present:            entry != nil,
		Enabled:            valueOr(entry.get("enabled"), false),
		ConversationAccess: valueOr(entry.get("hooks", "allowConversationAccess"), false),
		Binary:             settings.get("binary").text(),
		Mode:               settings.get("mode").text(),
		PathMap:            settings.get("pathMap").texts(),
		StateDir:           settings.get("stateDir").text(),
	}
}

// Decode fills a value with JSON tags from the resolved config at a key. An absent key leaves it
// as it is. What it gives may hold secrets; its error does not.
func (c *Config) Decode(into any, key ...string) error {
	text, err := json.Marshal(c.doc.get(key...).plain())
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if wrong := new(*json.UnmarshalTypeError); errors.As(err, wrong) {
		return fmt.Errorf("%s: %s has the wrong type", c.state.ConfigPath, strings.Trim(strings.Join(key, ".")+"."+(*wrong).Field, "."))
	}
	if err != nil {
		return fmt.Errorf("%s: %s cannot be read", c.state.ConfigPath, strings.Join(key, "."))
	}
	return nil
}

// Getenv gives a variable as the Gateway would see it: from the process, a .env file or the config.
func (c *Config) Getenv(name string) string { return c.env[name].value }

// Env is the environment that the Gateway would have, but for a ./.env, which may be any project's.
func (in *Installation) Env() map[string]string {
	if in.Config == nil {
		return in.State.Env
	}
	env := make(map[string]string, len(in.Config.env))
	for name, variable := range in.Config.env {
		if _, own := in.State.Env[name]; own || variable.settled {
			env[name] = variable.value
		}
	}
	return env
}
