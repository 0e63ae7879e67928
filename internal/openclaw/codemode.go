package openclaw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// CodeModeRuntime is the [Runtime] of a model whose JavaScript Code Mode may run in the Gateway's own process.
// Its Via is that model.
const CodeModeRuntime = "code-mode"

const quickJSPlugin = "code-mode-quickjs"

// CodeModeOnHost reports whether the agent's JavaScript would run in the Gateway's own process, if Code Mode engaged.
func (c *Config) CodeModeOnHost(agent Agent) bool {
	return c.release.NodeCodeMode && !c.resolverOf(agent).choosesQuickJS()
}

// CodeModeShorthand gives "true", "false" or "auto" if the agent's own setting is one of those, and not an object.
func (c *Config) CodeModeShorthand(agent Agent) string {
	if own := c.entryOf(agent).get("tools", "codeMode"); is[bool](own) || is[string](own) {
		return fmt.Sprint(own.value)
	}
	return ""
}

// QuickJSBlocked reports whether every Code Mode run would fail under that executor. Choosing it overrides
// plugins.enabled and plugins.allow, but not a denial by name.
func (c *Config) QuickJSBlocked() bool {
	plugins := c.doc.get("plugins")
	return !valueOr(c.pluginEntry(quickJSPlugin).enabled, true) ||
		slices.ContainsFunc(plugins.get("deny").texts(), func(id string) bool { return fold(id) == quickJSPlugin })
}

// choosesQuickJS also reads the retired key, which a Gateway turns into an executor as it starts.
func (r resolver) choosesQuickJS() bool {
	own, global := r.entry.get("tools", "codeMode"), r.doc.get("tools", "codeMode")
	chosen := cmp.Or(own.get("executor"), own.get("runtime"), global.get("executor"), global.get("runtime")).text()
	return chosen == "quickjs" || chosen == "quickjs-wasi"
}

// codeModeRuntimes has one for each model that may get the Node executor. Beside those given, a session that is not
// pinned may return to its agent's model, and one of a subagent may get the subagents' model.
func (r resolver) codeModeRuntimes(agent Agent, session Session, models []string) (runtimes []Runtime) {
	if !r.CodeModeOnHost(agent) {
		return nil
	}
	if !session.modelPinned {
		models = slices.Concat(models, r.modelsOf("subagents"))
	}
	if !session.modelPinned && session.Model != "" {
		models = append(models, agent.Model)
	}
	for _, written := range models {
		if model := r.modelNamed(written); !r.isCLI(providerOf(model)) && r.mayEngage(model) {
			runtimes = append(runtimes, Runtime{CodeModeRuntime, model})
		}
	}
	return runtimes
}

// mayEngage takes the first of: the agent's entry for the model, the agent, the common entry, and the global setting.
func (r resolver) mayEngage(model string) bool {
	global := r.doc.get("tools", "codeMode")
	setting := cmp.Or(
		modelCodeMode(r.entry.get("models"), model), activation(r.entry.get("tools", "codeMode")),
		modelCodeMode(r.defaults.get("models"), model), activation(global),
	)
	if global == nil && setting == nil || setting.text() == "auto" {
		return r.mayPreferCodeMode(model)
	}
	return valueOr(setting, false)
}

func activation(setting *node) *node {
	if is[*object](setting) {
		return setting.get("enabled")
	}
	return setting
}

// modelCodeMode finds a model's own switch. OpenClaw looks under the model's full name, which remit may not know.
// So one that is on counts under any name that may be the same model's, and one that is off only under its own.
func modelCodeMode(models *node, model string) *node {
	for _, key := range models.keys() {
		if setting := models.get(key, "codeMode"); valueOr(setting, false) && maySpell(model, key) {
			return setting
		}
	}
	if isShortName(model) {
		return nil
	}
	return models.get(model, "codeMode")
}

func maySpell(model, key string) bool {
	short, other := shortModelName.Replace(fold(model)), shortModelName.Replace(fold(key))
	return short == other || isShortName(model) && strings.HasPrefix(other, short)
}

// isShortName knows names such as anthropic/opus, which OpenClaw replaces with the newest model of that line.
func isShortName(model string) bool {
	return providerOf(model) == "anthropic" && !strings.HasPrefix(model, "anthropic/claude-")
}

// mayPreferCodeMode is false only where the config alone describes the model. A catalog's flag wins over the
// config's, and a catalog can be refreshed from the network.
func (r resolver) mayPreferCodeMode(model string) bool {
	provider, name, _ := strings.Cut(model, "/")
	defined := folded(r.doc.get("models", "providers"), provider)
	builtIn := slices.Contains(strings.Fields(r.release.CatalogProviders), provider)
	if defined == nil || builtIn || r.pluginProviders()[provider] {
		return true
	}
	return slices.ContainsFunc(defined.get("models").items(), func(item *node) bool {
		id := fold(item.get("id").text())
		return (id == fold(name) || id == fold(model)) && item.get("compat", "codeMode").text() == "preferred"
	})
}

func codeModeSetting(v *validator, n *node) {
	if v.release.NodeCodeMode {
		enabled := when[bool](boolean, func(v *validator, n *node) {
			v.require(n.text() == "auto", n, `must be true, false or "auto"`)
		})
		when[*object](objectOf(fields{"enabled": enabled, "executor": oneOf("node", "quickjs")}), enabled)(v, n)
	}
}
