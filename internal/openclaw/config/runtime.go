package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
)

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
	if kind := r.entry.Get("runtime", "type"); ident.Fold(kind.Text()) == ident.ACPRuntime {
		add(Runtime{ident.ACPRuntime, kind.Key().String()})
	}
	pinned := Runtime{ident.RuntimeID(session.Runtime), "the worker's stored session"}
	add(pinned)
	primary := cmp.Or(startModel, session.Model, r.modelSetting().Text(), agent.Model)
	models := append([]string{primary}, r.fallbacks(session)...)
	for _, written := range models {
		model := r.modelNamed(written)
		if provider := ident.ProviderOf(model); r.isCLI(provider) {
			add(Runtime{provider, "the model " + model})
		} else if pinned.ID != "openclaw" {
			profile, _ := strings.CutPrefix(strings.TrimSpace(written), withoutAuthProfile(written))
			add(r.runtime(model, cmp.Or(strings.TrimPrefix(profile, "@"), session.AuthProfile)))
		}
	}
	for _, runtime := range r.codeModeRuntimes(agent, session, models) {
		add(runtime)
	}
	return runtimes
}

// runtimesOf lists those of the model that a block of the agent's settings, such as heartbeat, names for itself.
func (c *Config) runtimesOf(agent Agent, block string) (runtimes []Runtime) {
	for _, model := range c.resolverOf(agent).modelsOf(block) {
		runtimes = append(runtimes, c.Runtimes(agent, Session{}, model)...)
	}
	return runtimes
}

// runtime follows OpenClaw's order: the model's own entries, a provider/* entry, then the provider.
// Last comes the setting for a whole agent, which OpenClaw's doctor turns into one of those.
func (r resolver) runtime(model, authProfile string) Runtime {
	provider, name, _ := strings.Cut(model, "/")
	own, common := r.entry.Get("models"), r.defaults.Get("models")
	offered := r.Root.Get("models", "providers").GetFolded(provider)
	places := []*configdoc.Node{modelEntry(own, model), own.Get(name), modelEntry(common, model), common.Get(name)}
	for _, item := range offered.Get("models").Items() {
		if id := strings.TrimSpace(item.Get("id").Text()); id == name || id == model {
			places = append(places, item)
		}
	}
	places = append(places, own.GetFolded(provider+"/*"), common.GetFolded(provider+"/*"), offered, r.entry, r.defaults)
	for _, place := range places {
		setting := place.Get("agentRuntime", "id")
		if id := ident.RuntimeID(setting.Text()); id != "" {
			return Runtime{id, setting.Key().String()}
		} else if !ident.Blank(setting.Text()) {
			break
		}
	}
	return r.runtimeOfLogin(provider, authProfile)
}

// OpenClaw takes opus-4.6 for claude-opus-4-6, and gemini-3.1-pro for gemini-3.1-pro-preview.
var shortModelName = strings.NewReplacer("/claude-", "/", "-preview", "", ".", "-")

// modelEntry finds a model's settings, under its own name or else its short or long one.
func modelEntry(models *configdoc.Node, model string) *configdoc.Node {
	if entry := models.GetFolded(model); entry != nil {
		return entry
	}
	for _, key := range models.Keys() {
		if shortModelName.Replace(ident.Fold(key)) == shortModelName.Replace(ident.Fold(model)) {
			return models.Get(key)
		}
	}
	return nil
}

// runtimeOfLogin finds the CLI that runs a provider's models because the login to be used is that CLI's.
func (r resolver) runtimeOfLogin(provider, chosen string) Runtime {
	profiles := r.Root.Get("auth", "profiles")
	owner := func(id string) string {
		prefix, _, _ := strings.Cut(id, ":") // by convention, for a profile that only the auth store holds
		return ident.Fold(cmp.Or(profiles.Get(id, "provider").Text(), prefix))
	}
	usable := func(ids []string) []string {
		return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
			return owner(id) != provider && cliProviders[owner(id)] != provider
		})
	}
	if ordered := usable(r.Root.Get("auth", "order").GetFolded(provider).Texts()); chosen == "" && len(ordered) > 0 {
		chosen = ordered[0]
	} else if all := usable(profiles.Keys()); chosen == "" && len(all) == 1 {
		chosen = all[0]
	}
	if cliProviders[owner(chosen)] != provider {
		return Runtime{}
	}
	return Runtime{owner(chosen), "the auth profile " + chosen}
}

// isCLI knows a plugin's back end by its name, unless the config defines that provider as an API.
func (r resolver) isCLI(provider string) bool {
	return cliProviders[provider] != "" || r.defaults.Get("cliBackends").GetFolded(provider) != nil ||
		strings.HasSuffix(provider, "-cli") && r.Root.Get("models", "providers").GetFolded(provider).Get("baseUrl") == nil
}

// Session holds what a stored session overrides. The zero value overrides nothing.
type Session struct {
	ExecHost       string // trimmed and lower case; it may be a value that OpenClaw does not know
	ExecNode       string
	SandboxMode    string
	Sandbox        string
	Permission     string // its permission mode
	Root           string // the folder to which its permission mode keeps it, if it has its own
	Cwd            string // where it works outside a sandbox, if that was chosen for it
	Workspace      string // what it has in place of its agent's workspace, if anything
	Repository     string // of which Cwd is a worktree that OpenClaw made, if it is one
	Parent         string // the key of the session that spawned it, in lower case
	Model          string // provider/model
	InheritedAllow []string
	InheritedDeny  []string

	Runtime     string // the runtime that the session is pinned to
	AuthProfile string
	ModelPinned bool // a person chose the model, so that no fallback is tried
}
