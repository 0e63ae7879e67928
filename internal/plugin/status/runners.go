package status

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/ident"
)

// Runner is a model of an agent whose runtime is not known to call the hook.
type Runner struct {
	Agent   string `json:"agent"`
	Model   string `json:"model"`
	Runtime string `json:"runtime"`
	Message string `json:"message"`
}

// gatedRuntimes call before_agent_run: the built-in runner, under both its names, and the CLI
// backends that come with OpenClaw. A plugin's harness, such as codex or copilot, does not.
var gatedRuntimes = []string{"openclaw", "pi", "claude-cli", "google-gemini-cli"}

type modelEntry struct {
	ID, Alias, API, BaseURL string
	AgentRuntime            struct{ ID string }
}

func (m modelEntry) runtime() string { return strings.ToLower(strings.TrimSpace(m.AgentRuntime.ID)) }

type providerEntry struct {
	modelEntry
	Models []modelEntry
}

type agentEntry struct {
	ID        string
	Model     jsontext.Value
	Models    map[string]modelEntry
	Subagents struct{ Model jsontext.Value }
}

// ungatedAgents lists each agent and model, fallbacks included, with which a worker can run and
// the hook not be called. It cannot see a session's own override, or a harness that claims a
// provider without being configured for it.
func ungatedAgents(cfg *config.Config) ([]Runner, error) {
	var agents struct {
		Defaults agentEntry
		Entries  map[string]agentEntry
		List     []agentEntry
	}
	var providers map[string]providerEntry
	if err := cmp.Or(cfg.Decode(&agents, "agents"), cfg.Decode(&providers, "models", "providers")); err != nil {
		return nil, err
	}
	entries := map[string]agentEntry{}
	for _, entry := range agents.List {
		entries[ident.NormalizeAgentID(entry.ID)] = entry
	}
	for id, entry := range agents.Entries {
		entries[ident.NormalizeAgentID(id)] = entry
	}
	ungated := []Runner{}
	for _, agent := range cfg.Roster {
		choice := runtimeChoice{own: entries[agent.ID], defaults: agents.Defaults, providers: providers}
		for _, model := range choice.models(agent.Model) {
			runtime, implied := choice.runtime(model)
			message := fmt.Sprintf("%s runs on %s, which is not known to call the hook", model, runtime)
			if implied {
				message = model + " has no runtime set, so OpenClaw may run it on codex, which does not call the hook"
			}
			if !slices.Contains(gatedRuntimes, runtime) {
				ungated = append(ungated, Runner{agent.ID, model, runtime, message})
			}
		}
	}
	return ungated, nil
}

// runtimeChoice holds the settings by which OpenClaw picks one agent's runtime.
type runtimeChoice struct {
	own, defaults agentEntry
	providers     map[string]providerEntry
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
	for _, models := range []map[string]modelEntry{c.own.Models, c.defaults.Models} {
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
	var listed modelEntry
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
