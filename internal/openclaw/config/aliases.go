// This file is temporary: it keeps old names compiling until their uses are rewritten.

package config

import "github.com/remit/remit/internal/openclaw/plugins"

func (c *Config) Reach(a Agent) BeyondWorkspace          { return c.BeyondWorkspace(a) }
func (c *Config) GatePlugin() plugins.GatePlugin         { return c.Plugins.GatePlugin() }
func (c *Config) GateKeys() plugins.GateKeys             { return c.Plugins.GateKeys() }
func (c *Config) GateFolders() []string                  { return c.Plugins.GateFolders() }
func (c *Config) IsGateFolder(a, b string) bool          { return c.Plugins.IsGateFolder(a, b) }
func (c *Config) ReloadsPlugins() bool                   { return c.Plugins.ReloadsPlugins() }
func (c *Config) WorkboardObstacles() []plugins.Obstacle { return c.Plugins.WorkboardObstacles() }
func (c *Config) Providers() []plugins.Provider          { return c.Plugins.Providers() }
