package plugins

import (
	"slices"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
)

// Chosen lists the plugins that the config switches on by name, as one in a workspace must be.
func (s *Set) Chosen() []string {
	plugins := s.doc.Get("plugins")
	named := append(plugins.Get("allow").Texts(), plugins.Get("slots", "contextEngine").Text())
	return switchedOn(plugins, named, func(id string) *configdoc.Node { return s.entry(id).enabled })
}

// EnabledHooks lists the keys of the internal hooks that the config switches on.
func (s *Set) EnabledHooks() []string {
	hooks := s.doc.Get("hooks", "internal")
	return switchedOn(hooks, nil, func(key string) *configdoc.Node { return hooks.Get("entries", key, "enabled") })
}

// switchedOn lists the enabled entries of a block, and those of also that it does not switch off.
func switchedOn(block *configdoc.Node, also []string, enabled func(name string) *configdoc.Node) []string {
	if !block.Get("enabled").BoolOr(true) {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(block.Get("entries").Keys(), also), func(name string) bool {
		return ident.Blank(name) || slices.Contains(block.Get("deny").Texts(), name) ||
			!enabled(name).BoolOr(slices.Contains(also, name))
	})
}

// Denied reports whether the config refuses a plugin by name.
func (s *Set) Denied(id string) bool {
	return !s.entry(id).enabled.BoolOr(true) || s.lists("deny", id)
}

// lists reports whether plugins.allow or plugins.deny names a plugin.
func (s *Set) lists(list, id string) bool {
	return slices.ContainsFunc(s.doc.Get("plugins", list).Texts(), func(entry string) bool {
		return ident.Fold(entry) == id
	})
}
