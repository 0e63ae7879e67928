package openclaw

import (
	"cmp"
	"slices"
	"strings"
)

const acpRuntime = "acp"

// cliProviders gives the provider whose models each of OpenClaw's own CLI back ends runs.
var cliProviders = map[string]string{"claude-cli": "anthropic", "google-gemini-cli": "google"}

// Runtime is a choice of what executes a session's turns.
type Runtime struct {
	ID  string
	Via string // what chooses it
}

// Runtimes lists the runtimes that are chosen for a session's model and its fallbacks, [CodeModeRuntime] among them.
// An embedded one that OpenClaw picks by itself is left out. startModel is the model passed at the start, if any.
func (c *Config) Runtimes(agent Agent, session Session, startModel string) []Runtime {
	r := c.resolverOf(agent)
	var runtimes []Runtime
	add := func(runtime Runtime) {
		if runtime.ID != "" && !slices.Contains(runtimes, runtime) {
			runtimes = append(runtimes, runtime)
		}
	}
	if kind := r.entry.get("runtime", "type"); fold(kind.text()) == acpRuntime {
		add(Runtime{acpRuntime, kind.key().String()})
	}
	pinned := Runtime{runtimeID(session.runtime), "the worker's stored session"}
	add(pinned)
	primary := cmp.Or(startModel, session.Model, r.modelSetting().text(), agent.Model)
	models := append([]string{primary}, r.fallbacks(session)...)
	for _, written := range models {
		model := r.modelNamed(written)
		if provider := providerOf(model); r.isCLI(provider) {
			add(Runtime{provider, "the model " + model})
		} else if pinned.ID != "openclaw" {
			profile, _ := strings.CutPrefix(strings.TrimSpace(written), withoutAuthProfile(written))
			add(r.runtime(model, cmp.Or(strings.TrimPrefix(profile, "@"), session.authProfile)))
		}
	}
	for _, runtime := range r.codeModeRuntimes(agent, session, models) {
		add(runtime)
	}
	return runtimes
}

// Fallbacks lists, as provider/model, the models that answer when the agent's own fails.
func (c *Config) Fallbacks(agent Agent) (models []string) {
	r := c.resolverOf(agent)
	for _, written := range r.fallbacks(Session{}) {
		models = append(models, r.modelNamed(written))
	}
	return models
}

// runtimesOf lists those of the model that a block of the agent's settings, such as heartbeat, names for itself.
func (c *Config) runtimesOf(agent Agent, block string) (runtimes []Runtime) {
	for _, model := range c.resolverOf(agent).modelsOf(block) {
		runtimes = append(runtimes, c.Runtimes(agent, Session{}, model)...)
	}
	return runtimes
}

// modelsOf lists the model of such a block, and its fallbacks, as they are written.
func (r resolver) modelsOf(block string) []string {
	setting := cmp.Or(r.entry.get(block, "model"), r.defaults.get(block, "model"))
	return slices.DeleteFunc(
		append(setting.get("fallbacks").texts(), cmp.Or(setting.get("primary"), setting).text()), blank,
	)
}

func (c *Config) resolverOf(agent Agent) resolver {
	return resolver{Config: c, entry: c.entryOf(agent), defaults: c.doc.get("agents", "defaults")}
}

func (c *Config) entryOf(agent Agent) *node {
	if agent.Key == nil {
		return nil
	}
	return c.doc.at(agent.Key)
}

// fallbacks lists the models that OpenClaw tries when the first fails. A model setting that names
// a model and no fallbacks has none.
func (r resolver) fallbacks(session Session) []string {
	settings := []*node{r.entry.get("model"), r.defaults.get("model")}
	switch {
	case session.modelPinned:
		return nil
	case session.Model != "":
		settings = append([]*node{r.entry.get("subagents", "model"), r.defaults.get("subagents", "model")}, settings...)
	}
	for _, model := range settings {
		if list := model.get("fallbacks"); list != nil || !blank(model.text()+model.get("primary").text()) {
			return list.texts()
		}
	}
	return nil
}

// runtime follows OpenClaw's order: the model's own entries, a provider/* entry, then the provider.
// Last comes the setting for a whole agent, which OpenClaw's doctor turns into one of those.
func (r resolver) runtime(model, authProfile string) Runtime {
	provider, name, _ := strings.Cut(model, "/")
	own, common := r.entry.get("models"), r.defaults.get("models")
	offered := folded(r.doc.get("models", "providers"), provider)
	places := []*node{modelEntry(own, model), own.get(name), modelEntry(common, model), common.get(name)}
	for _, item := range offered.get("models").items() {
		if id := strings.TrimSpace(item.get("id").text()); id == name || id == model {
			places = append(places, item)
		}
	}
	for _, place := range append(places, folded(own, provider+"/*"), folded(common, provider+"/*"), offered, r.entry,
		r.defaults) {
		setting := place.get("agentRuntime", "id")
		if id := runtimeID(setting.text()); id != "" {
			return Runtime{id, setting.key().String()}
		} else if !blank(setting.text()) {
			break
		}
	}
	return r.runtimeOfLogin(provider, authProfile)
}

// OpenClaw takes opus-4.6 for claude-opus-4-6, and gemini-3.1-pro for gemini-3.1-pro-preview.
var shortModelName = strings.NewReplacer("/claude-", "/", "-preview", "", ".", "-")

// modelEntry finds a model's settings, under its own name or else its short or long one.
func modelEntry(models *node, model string) *node {
	if entry := folded(models, model); entry != nil {
		return entry
	}
	for _, key := range models.keys() {
		if shortModelName.Replace(fold(key)) == shortModelName.Replace(fold(model)) {
			return models.get(key)
		}
	}
	return nil
}

// runtimeOfLogin finds the CLI that runs a provider's models because the login to be used is that CLI's.
func (r resolver) runtimeOfLogin(provider, chosen string) Runtime {
	profiles := r.doc.get("auth", "profiles")
	owner := func(id string) string {
		prefix, _, _ := strings.Cut(id, ":") // by convention, for a profile that only the auth store holds
		return fold(cmp.Or(profiles.get(id, "provider").text(), prefix))
	}
	usable := func(ids []string) []string {
		return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
			return owner(id) != provider && cliProviders[owner(id)] != provider
		})
	}
	if ordered := usable(folded(r.doc.get("auth", "order"), provider).texts()); chosen == "" && len(ordered) > 0 {
		chosen = ordered[0]
	} else if all := usable(profiles.keys()); chosen == "" && len(all) == 1 {
		chosen = all[0]
	}
	if cliProviders[owner(chosen)] != provider {
		return Runtime{}
	}
	return Runtime{owner(chosen), "the auth profile " + chosen}
}

// isCLI knows a plugin's back end by its name, unless the config defines that provider as an API.
func (r resolver) isCLI(provider string) bool {
	return cliProviders[provider] != "" || folded(r.defaults.get("cliBackends"), provider) != nil ||
		strings.HasSuffix(provider, "-cli") && folded(r.doc.get("models", "providers"), provider).get("baseUrl") == nil
}

// runtimeID is a runtime's name as OpenClaw spells it, or "" if the choice is left to OpenClaw.
func runtimeID(written string) string {
	switch id := fold(written); id {
	case "auto", "default":
		return ""
	case "pi":
		return "openclaw"
	case "codex-app-server":
		return "codex"
	default:
		return id
	}
}
