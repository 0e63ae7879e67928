package configschema

import (
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/shell"
)

// KeyReview is what a release makes of the config's keys, beyond what [Validate] refuses.
type KeyReview struct {
	Refused  []*configdoc.Error // in the settings of channels and plugins
	Retired  []*configdoc.Error // a Gateway moves or drops these as it starts
	Stranded []*configdoc.Error // it would, but that the config has includes
	// Unchecked are the channels and plugins that have settings, and whose schemas the release does not hold.
	Unchecked []string
}

// ReviewKeys holds every key of the config to the schemas that were recorded of the release.
// The config is taken to come from another known release.
func ReviewKeys(doc *configdoc.Document, r release.Release, from string, sh shell.Shell) (review KeyReview) {
	if r.StandIn {
		return review
	}
	version := r.Version
	plugins := release.PluginKeys(version)
	own := slices.DeleteFunc(strayKeys(doc.Root, release.ConfigKeys(version)), func(s strayKey) bool { return !s.retired })
	strayBefore := map[*configdoc.Node]bool{}
	for _, s := range strayKeys(doc.Root, release.PluginKeys(from)) {
		strayBefore[s.Node] = true
	}
	for _, s := range append(own, strayKeys(doc.Root, plugins)...) {
		switch {
		case !s.retired && !strayBefore[s.Node]: // the migrations of a plugin that is installed apart are not recorded
			review.Refused = append(review.Refused, s.Fault("is not a setting of OpenClaw %s, though %s takes it; "+
				"its plugin may move it when you run %s", version, from, sh.OpenClaw("doctor --fix")))
		case !s.retired:
			review.Refused = append(review.Refused, s.refusal(version))
		case doc.HasIncludes:
			review.Stranded = append(review.Stranded, s.Fault("is retired in OpenClaw %s, whose Gateway "+
				"does not rewrite a config that has includes; change it in that file before the Gateway starts", version))
		default:
			review.Retired = append(review.Retired, s.Fault("is retired in OpenClaw %s", version))
		}
	}
	review.Unchecked = uncheckedPlugins(doc.Root, version, plugins.Top())
	return review
}

func uncheckedPlugins(doc *configdoc.Node, version string, top release.Place) (keys []string) {
	channels := slices.Concat(top.Field("channels").Known, release.ConfigKeys(version).Top().Field("channels").Known)
	for _, name := range doc.Get("channels").Keys() {
		if !slices.Contains(channels, strings.TrimSpace(name)) {
			keys = append(keys, configdoc.Key{"channels", name}.String())
		}
	}
	plugins, entries := top.Field("plugins").Field("entries").Known, doc.Get("plugins", "entries")
	for _, name := range entries.Keys() {
		if ident.Fold(name) != ident.PluginID && len(entries.Get(name, "config").Keys()) > 0 &&
			!slices.Contains(plugins, name) {
			keys = append(keys, configdoc.Key{"plugins", "entries", name, "config"}.String())
		}
	}
	return keys
}
