package config

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/ident"
)

// ModelRunner is a model of an agent, with the embedded runtime or the harness that would run it.
type ModelRunner struct {
	Agent, Model, Runtime string
	Implied               bool // no setting chooses that harness, but OpenClaw prefers it for the model
}

type modelSettings struct {
	ID, Alias, API, BaseURL string
	AgentRuntime            struct{ ID string }
}

func (m modelSettings) runtime() string { return strings.ToLower(strings.TrimSpace(m.AgentRuntime.ID)) }

type providerSettings struct {
	modelSettings
	Models []modelSettings
}

type agentModels struct {
	ID        string
	Model     jsontext.Value
	Models    map[string]modelSettings
	Subagents struct{ Model jsontext.Value }
}

// ModelRunners lists each agent's models, its fallbacks and its subagents' among them. It cannot see a session's own
// override, or a harness that claims a provider without being configured for it.
func (c *Config) ModelRunners() ([]ModelRunner, error) {
	var agents struct {
		Defaults agentModels
		Entries  map[string]agentModels
		List     []agentModels
	}
	var providers map[string]providerSettings
	if err := cmp.Or(c.Decode(&agents, "agents"), c.Decode(&providers, "models", "providers")); err != nil {
		return nil, err
	}
	entries := map[string]agentModels{}
	for _, entry := range agents.List {
		entries[ident.NormalizeAgentID(entry.ID)] = entry
	}
	for id, entry := range agents.Entries {
		entries[ident.NormalizeAgentID(id)] = entry
	}
	var runners []ModelRunner
	for _, agent := range c.Roster {
		choice := runtimeChoice{own: entries[agent.ID], defaults: agents.Defaults, providers: providers}
		for _, model := range choice.models(agent.Model) {
			runtime, implied := choice.runtime(model)
			runners = append(runners, ModelRunner{agent.ID, model, runtime, implied})
		}
	}
	return runners, nil
}

// runtimeChoice holds the settings by which OpenClaw picks one agent's runtime.
type runtimeChoice struct {
	own, defaults agentModels
	providers     map[string]providerSettings
}

// models lists the agent's primary model, the one for its subagents, and the fallbacks of both.
func (c runtimeChoice) models(primary string) []string {
	models := []string{primary}
	for i, settings := range [][2]jsontext.Value{
		{c.own.Model, c.defaults.Model}, {c.own.Subagents.Model, c.defaults.Subagents.Model},
	} {
		setting := settings[0]
		if setting == nil {
			setting = settings[1]
		}
		for _, name := range namesIn(setting, i > 0) {
			if model := c.qualified(strings.TrimSpace(name), primary); !slices.Contains(models, model) {
				models = append(models, model)
			}
		}
	}
	return models
}

// namesIn reads a model setting, which is a name or {primary, fallbacks}.
func namesIn(setting jsontext.Value, withPrimary bool) []string {
	var chain struct {
		Primary   string
		Fallbacks []string
	}
	if json.Unmarshal(setting, &chain.Primary, lenient.JSON) != nil &&
		json.Unmarshal(setting, &chain, lenient.JSON) != nil {
		return nil
	}
	if withPrimary && chain.Primary != "" {
		return append([]string{chain.Primary}, chain.Fallbacks...)
	}
	return chain.Fallbacks
}

func (c runtimeChoice) qualified(name, primary string) string {
	if strings.Contains(name, "/") {
		return name
	}
	for _, models := range []map[string]modelSettings{c.own.Models, c.defaults.Models} {
		for ref, entry := range models {
			if entry.Alias != "" && strings.EqualFold(entry.Alias, name) {
				return ref
			}
		}
	}
	provider, _, _ := strings.Cut(primary, "/")
	return provider + "/" + name
}

// runtime follows OpenClaw's order: the exact model, then the provider's wildcard, then the provider.
func (c runtimeChoice) runtime(model string) (runtime string, implied bool) {
	providerID, name, _ := strings.Cut(model, "/")
	provider := lookUp(c.providers, providerID)
	var listed modelSettings
	for _, entry := range provider.Models {
		if entry.ID == name || entry.ID == model {
			listed = entry
			break
		}
	}
	runtime = cmp.Or(
		lookUp(c.own.Models, model).runtime(), lookUp(c.own.Models, name).runtime(),
		lookUp(c.defaults.Models, model).runtime(), lookUp(c.defaults.Models, name).runtime(),
		listed.runtime(),
		lookUp(c.own.Models, providerID+"/*").runtime(), lookUp(c.defaults.Models, providerID+"/*").runtime(),
		provider.runtime(),
	)
	switch {
	case runtime != "" && runtime != "auto" && runtime != "default":
		return runtime, false
	case prefersCodex(
		strings.ToLower(providerID), cmp.Or(listed.API, provider.API), cmp.Or(listed.BaseURL, provider.BaseURL),
	):
		return "codex", true
	}
	return "openclaw", false
}

// prefersCodex errs towards yes: request overrides also keep a model on the built-in runner.
func prefersCodex(provider, api, baseURL string) bool {
	if provider != "openai" {
		return slices.Contains([]string{"codex", "openai-codex", "codex-cli"}, provider)
	}
	address, err := url.Parse(baseURL)
	official := baseURL == "" || err != nil ||
		slices.Contains([]string{"api.openai.com", "chatgpt.com"}, strings.ToLower(address.Hostname()))
	return official && api != "openai-completions"
}

func lookUp[T any](entries map[string]T, key string) T {
	for name, entry := range entries {
		if strings.EqualFold(strings.TrimSpace(name), key) {
			return entry
		}
	}
	return entries[key]
}
