package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
)

// CodeModeRuntime is the [Runtime] of a model whose JavaScript Code Mode may run in the Gateway's own process.
// Its Via is that model.
const CodeModeRuntime = "code-mode"

// CodeModeOnHost reports whether the agent's JavaScript would run in the Gateway's own process, if Code Mode engaged.
func (c *Config) CodeModeOnHost(agent Agent) bool {
	return c.release.NodeCodeMode && !c.resolverOf(agent).choosesQuickJS()
}

// CodeModeLeftToModels is true where nothing is set, so that a change of model can have JavaScript run on the host.
func (c *Config) CodeModeLeftToModels(agent Agent) bool {
	unset := c.EntryOf(agent).Get("tools", "codeMode") == nil && c.Root.Get("tools", "codeMode") == nil
	return c.release.NodeCodeMode && unset
}

// CodeModeShorthand gives "true", "false" or "auto" if the agent's own setting is one of those, and not an object.
func (c *Config) CodeModeShorthand(agent Agent) string {
	if own := c.EntryOf(agent).Get("tools", "codeMode"); own.IsBool() || own.IsText() {
		return fmt.Sprint(own.Plain())
	}
	return ""
}

// QuickJSBlocked reports whether every Code Mode run would fail under that executor. Choosing it overrides
// plugins.enabled and plugins.allow, but not a denial by name.
func (c *Config) QuickJSBlocked() bool { return c.Plugins.Denied("code-mode-quickjs") }

// choosesQuickJS also reads the retired key, which a Gateway turns into an executor as it starts.
func (r resolver) choosesQuickJS() bool {
	own, global := r.entry.Get("tools", "codeMode"), r.Root.Get("tools", "codeMode")
	chosen := cmp.Or(own.Get("executor"), own.Get("runtime"), global.Get("executor"), global.Get("runtime")).Text()
	return chosen == "quickjs" || chosen == "quickjs-wasi"
}

// codeModeRuntimes has one for each model that may get the Node executor. Beside those given, a session that is not
// pinned may return to its agent's model, and one of a subagent may get the subagents' model.
func (r resolver) codeModeRuntimes(agent Agent, session Session, models []string) (runtimes []Runtime) {
	if !r.CodeModeOnHost(agent) {
		return nil
	}
	if !session.ModelPinned {
		models = slices.Concat(models, r.modelsOf("subagents"))
	}
	if !session.ModelPinned && session.Model != "" {
		models = append(models, agent.Model)
	}
	for _, written := range models {
		if model := r.modelNamed(written); !r.isCLI(ident.ProviderOf(model)) && r.mayEngage(model) {
			runtimes = append(runtimes, Runtime{CodeModeRuntime, model})
		}
	}
	return runtimes
}

// mayEngage takes the first of: the agent's entry for the model, the agent, the common entry, and the global setting.
func (r resolver) mayEngage(model string) bool {
	global := r.Root.Get("tools", "codeMode")
	setting := cmp.Or(
		modelCodeMode(r.entry.Get("models"), model), activation(r.entry.Get("tools", "codeMode")),
		modelCodeMode(r.defaults.Get("models"), model), activation(global),
	)
	if global == nil && setting == nil || setting.Text() == "auto" {
		return r.mayPreferCodeMode(model)
	}
	return setting.BoolOr(false)
}

func activation(setting *configdoc.Node) *configdoc.Node {
	if setting.IsObject() {
		return setting.Get("enabled")
	}
	return setting
}

// modelCodeMode finds a model's own switch. OpenClaw looks under the model's full name, which remit may not know.
// So one that is on counts under any name that may be the same model's, and one that is off only under its own.
func modelCodeMode(models *configdoc.Node, model string) *configdoc.Node {
	for _, key := range models.Keys() {
		if setting := models.Get(key, "codeMode"); setting.BoolOr(false) && maySpell(model, key) {
			return setting
		}
	}
	if isShortName(model) {
		return nil
	}
	return models.Get(model, "codeMode")
}

func maySpell(model, key string) bool {
	short, other := shortModelName.Replace(ident.Fold(model)), shortModelName.Replace(ident.Fold(key))
	return short == other || isShortName(model) && strings.HasPrefix(other, short)
}

// isShortName knows names such as anthropic/opus, which OpenClaw replaces with the newest model of that line.
func isShortName(model string) bool {
	return ident.ProviderOf(model) == "anthropic" && !strings.HasPrefix(model, "anthropic/claude-")
}

// mayPreferCodeMode is false only where the config alone describes the model. A catalog's flag wins over the
// config's, and a catalog can be refreshed from the network.
func (r resolver) mayPreferCodeMode(model string) bool {
	provider, name, _ := strings.Cut(model, "/")
	defined := r.Root.Get("models", "providers").GetFolded(provider)
	builtIn := slices.Contains(strings.Fields(r.release.CatalogProviders), provider)
	if defined == nil || builtIn || r.Plugins.OffersModels(provider) {
		return true
	}
	return slices.ContainsFunc(defined.Get("models").Items(), func(item *configdoc.Node) bool {
		id := ident.Fold(item.Get("id").Text())
		return (id == ident.Fold(name) || id == ident.Fold(model)) && item.Get("compat", "codeMode").Text() == "preferred"
	})
}
