package openclaw

import "slices"

// ElevatedChannels lists the channels on which tools.elevated.allowFrom names a sender. An agent
// that has lists of its own must name one there too.
func (c *Config) ElevatedChannels(agent Agent) []string {
	global, own := c.doc.get("tools", "elevated", "allowFrom"), c.entryOf(agent).get("tools", "elevated", "allowFrom")
	return slices.DeleteFunc(slices.Clone(global.keys()), func(channel string) bool {
		return len(global.get(channel).items()) == 0 || own != nil && len(own.get(channel).items()) == 0
	})
}
