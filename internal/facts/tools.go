package facts

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/policy"
)

type toolsKey struct{ agent, model string }

// toolPolicy resolves an agent's tool settings into the layers that OpenClaw builds from them.
type toolPolicy struct {
	catalog release.ToolCatalog
	config  *config.Config
	agent   config.Agent
	own     policy.Key // the block in which the agent's own settings can be written
}

// block is a tool policy and its place in the config.
type block struct {
	config.ToolList
	key policy.Key
}

func (t toolPolicy) facts(model string) input.Tools {
	global, own := block{t.config.Tools.ToolList, policy.Key{"tools"}}, block{t.agent.Tools.ToolList, t.own}
	if slices.Equal(own.key, global.key) {
		own.key = nil
	}
	globalProvider := providerBlock(t.config.Tools.ByProvider, global.key, model)
	ownProvider := providerBlock(t.agent.Tools.ByProvider, own.key, model)
	layers := []input.ToolLayer{
		t.profileLayer("profile", own, global),
		t.profileLayer("provider profile", ownProvider, globalProvider),
		t.plainLayer("global", global),
		t.plainLayer("global provider", globalProvider),
		t.plainLayer("agent", own),
		t.plainLayer("agent provider", ownProvider),
		t.sandboxLayer(),
		t.subagentLayer(),
	}
	// A layer without lists lets everything through, and only costs time.
	layers = slices.DeleteFunc(layers, func(layer input.ToolLayer) bool {
		return layer.Name != "sandbox" && layer.Size+len(layer.Deny) == 0
	})
	core := expand(t.catalog, slices.Sorted(maps.Keys(t.catalog.Groups)))
	return input.Tools{Core: core, Confined: t.catalog.Confined, Workboard: t.catalog.Workboard, Layers: layers}
}

// providerBlock picks the one entry that applies: provider/model, else provider.
func providerBlock(entries map[string]config.ToolList, parent policy.Key, model string) block {
	provider, _, _ := strings.Cut(model, "/")
	for _, want := range []string{model, provider} {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if strings.EqualFold(strings.TrimSpace(key), want) {
				return block{entries[key], below(parent, "byProvider", key)}
			}
		}
	}
	return block{}
}

func (t toolPolicy) profileLayer(name string, own, global block) input.ToolLayer {
	allow, also := t.catalog.Profiles[cmp.Or(own.Profile, global.Profile)], firstSet(own.AlsoAllow, global.AlsoAllow)
	if allow != nil {
		allow = union(allow, also)
	}
	layer := newLayer(t.catalog, name, allow, nil)
	// OpenClaw rejects alsoAllow beside allow, and reads the global one only when the agent has none.
	switch {
	case own.key != nil && len(own.Allow) == 0:
		layer.Admits = input.Written{Key: below(own.key, "alsoAllow"), Entries: also}
	case own.AlsoAllow == nil && len(global.Allow) == 0:
		layer.Admits = input.Written{Key: below(global.key, "alsoAllow"), Entries: also}
	}
	return layer
}

func (t toolPolicy) plainLayer(name string, list block) input.ToolLayer {
	if len(list.AlsoAllow) == 0 || len(list.Allow) > 0 {
		return t.writtenLayer(name, list, list.Allow, nil)
	}
	// An alsoAllow by itself lets everything through, and asks only for what it names.
	layer := t.writtenLayer(name, list, []string{"*"}, nil)
	layer.Asks = expand(t.catalog, list.AlsoAllow)
	return layer
}

func (t toolPolicy) subagentLayer() input.ToolLayer {
	list := block{t.config.Tools.Subagents, policy.Key{"tools", "subagents", "tools"}}
	denied := slices.Clone(t.catalog.SubagentDeny)
	if t.config.MaxSpawnDepth <= 1 {
		denied = append(denied, t.catalog.LeafDeny...)
	}
	if t.catalog.LiftableDenial {
		lifted := normalize(t.catalog, slices.Concat(list.Allow, list.AlsoAllow))
		denied = slices.DeleteFunc(denied, func(name string) bool { return slices.Contains(lifted, name) })
	}
	return t.writtenLayer("subagent", list, list.Allow, denied)
}

// writtenLayer is a layer that comes from one block of the config. Its alsoAllow extends only a
// list that is there.
func (t toolPolicy) writtenLayer(name string, list block, allow, alwaysDenied []string) input.ToolLayer {
	admits := input.Written{Key: below(list.key, "allow"), Entries: list.Allow}
	if allow != nil && len(list.AlsoAllow) > 0 {
		allow = union(allow, list.AlsoAllow)
		admits = input.Written{Key: below(list.key, "alsoAllow"), Entries: list.AlsoAllow}
	}
	layer := newLayer(t.catalog, name, allow, slices.Concat(alwaysDenied, list.Deny))
	layer.Admits, layer.Denies = admits, input.Written{Key: below(list.key, "deny"), Entries: list.Deny}
	return layer
}

func (t toolPolicy) sandboxLayer() input.ToolLayer {
	own, global, key := t.agent.Tools.Sandbox, t.config.Tools.Sandbox, below(t.own, "sandbox", "tools")
	allow := firstSet(own.Allow, global.Allow)
	also := firstSet(own.AlsoAllow, global.AlsoAllow)
	deny := firstSet(own.Deny, global.Deny)

	denied := expand(t.catalog, deny)
	if deny == nil {
		explicit := expand(t.catalog, slices.Concat(allow, also))
		denied = slices.DeleteFunc(slices.Clone(t.catalog.SandboxDeny), func(name string) bool {
			return covers(explicit, name)
		})
	}
	if covers(denied, "image") {
		denied = union(denied, []string{t.catalog.ImageTool})
	}
	var allowed []string
	if allow == nil || len(allow) > 0 {
		allowed = expand(t.catalog, slices.Concat(firstSet(allow, t.catalog.SandboxAllow), also))
	}
	if len(allowed) > 0 && !slices.Contains(denied, t.catalog.ImageTool) {
		allowed = union(allowed, []string{t.catalog.ImageTool})
	}

	layer := newLayer(t.catalog, "sandbox", allowed, denied)
	layer.Admits = input.Written{Key: below(key, "allow"), Entries: allow}
	layer.Extends = input.Written{Key: below(key, "alsoAllow"), Entries: also}
	layer.Denies = input.Written{Key: below(key, "deny"), Entries: deny}
	return layer
}

func newLayer(catalog release.ToolCatalog, name string, allow, deny []string) input.ToolLayer {
	allowed := expand(catalog, allow)
	return input.ToolLayer{Name: name, Size: len(allow), Allow: allowed, Asks: allowed, Deny: expand(catalog, deny)}
}
