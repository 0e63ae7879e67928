package openclaw

import (
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/release"
)

// KeyReview is what a release makes of the config's keys, beyond [Installation.ConfigErr].
type KeyReview struct {
	Refused  []*ConfigError // in the settings of channels and plugins
	Retired  []*ConfigError // a Gateway moves or drops these as it starts
	Stranded []*ConfigError // it would, but that the config has includes
	// Unchecked are the channels and plugins that have settings, and whose schemas the release does not hold.
	Unchecked []string
}

// ReviewKeys holds every key of the config to the schemas that were recorded of the release.
// The config is taken to come from another known release.
func (in *Installation) ReviewKeys(from string) (review KeyReview) {
	if in.Release.StandIn {
		return review
	}
	c, version := in.writtenConfig(), in.Release.Version
	plugins := release.PluginKeys(version)
	own := slices.DeleteFunc(strayKeys(c.doc, release.ConfigKeys(version)), func(s strayKey) bool { return !s.retired })
	strayBefore := map[*node]bool{}
	for _, s := range strayKeys(c.doc, release.PluginKeys(from)) {
		strayBefore[s.node] = true
	}
	for _, s := range append(own, strayKeys(c.doc, plugins)...) {
		switch {
		case !s.retired && !strayBefore[s.node]: // the migrations of a plugin that is installed apart are not recorded
			review.Refused = append(review.Refused, s.fault("is not a setting of OpenClaw %s, though %s takes it; "+
				"its plugin may move it when you run openclaw doctor --fix", version, from))
		case !s.retired:
			review.Refused = append(review.Refused, s.refusal(version))
		case c.hasIncludes:
			review.Stranded = append(review.Stranded, s.fault("is retired in OpenClaw %s, whose Gateway "+
				"does not rewrite a config that has includes; change it in that file before the Gateway starts", version))
		default:
			review.Retired = append(review.Retired, s.fault("is retired in OpenClaw %s", version))
		}
	}
	review.Unchecked = uncheckedPlugins(c.doc, version, plugins.Top())
	return review
}

func uncheckedPlugins(doc *node, version string, top release.Place) (keys []string) {
	channels := slices.Concat(top.Field("channels").Known, release.ConfigKeys(version).Top().Field("channels").Known)
	for _, name := range doc.get("channels").keys() {
		if !slices.Contains(channels, strings.TrimSpace(name)) {
			keys = append(keys, Key{"channels", name}.String())
		}
	}
	plugins, entries := top.Field("plugins").Field("entries").Known, doc.get("plugins", "entries")
	for _, name := range entries.keys() {
		if fold(name) != PluginID && len(entries.get(name, "config").keys()) > 0 && !slices.Contains(plugins, name) {
			keys = append(keys, Key{"plugins", "entries", name, "config"}.String())
		}
	}
	return keys
}
