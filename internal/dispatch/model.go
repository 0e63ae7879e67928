package dispatch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/ident"
)

// Engines gives the model that each engine's name stands for.
var Engines = map[string]string{"codex": "openai/gpt-5.6-sol", "claude": "anthropic/claude-sonnet-4-6"}

// models is what the config says about the models that one agent may be switched to.
type models struct {
	aliases map[string]string
	allow   []string // empty allows any
	key     string   // where the list is written
}

type modelSettings struct {
	ID          string
	Models      map[string]struct{ Alias string }
	ModelPolicy *struct{ Allow *[]string }
}

func readModels(cfg *config.Config, agentID string) (models, error) {
	var root struct {
		Meta struct {
			Migrations struct{ ModelPolicyAllowlist bool }
		}
		Agents struct {
			Defaults modelSettings
			Entries  map[string]modelSettings
			List     []modelSettings
		}
	}
	if err := cfg.Decode(&root); err != nil {
		return models{}, err
	}
	agent := cfg.Agent(cmp.Or(agentID, cfg.UnassignedAgent))
	var own modelSettings
	for id, entry := range root.Agents.Entries {
		entry.ID = id
		root.Agents.List = append(root.Agents.List, entry)
	}
	isAgent := func(e modelSettings) bool { return ident.NormalizeAgentID(e.ID) == agent.ID }
	if at := slices.IndexFunc(root.Agents.List, isAgent); at >= 0 {
		own = root.Agents.List[at]
	}

	m, defaults := models{aliases: map[string]string{}}, root.Agents.Defaults
	for _, settings := range []modelSettings{defaults, own} {
		for ref, entry := range settings.Models {
			m.aliases[strings.ToLower(strings.TrimSpace(entry.Alias))] = ref
		}
	}
	delete(m.aliases, "")
	switch {
	case own.ModelPolicy != nil && own.ModelPolicy.Allow != nil:
		m.allow, m.key = *own.ModelPolicy.Allow, agent.Key.String()+".modelPolicy.allow"
	case defaults.ModelPolicy != nil && defaults.ModelPolicy.Allow != nil:
		m.allow, m.key = *defaults.ModelPolicy.Allow, "agents.defaults.modelPolicy.allow"
	case defaults.ModelPolicy == nil && !root.Meta.Migrations.ModelPolicyAllowlist:
		// Until OpenClaw has migrated the config, the models that it describes are the list.
		m.allow, m.key = slices.Collect(maps.Keys(defaults.Models)), "agents.defaults.models"
	}
	return m, nil
}

func (m models) unaliased(name string) string {
	name = strings.TrimSpace(name)
	return cmp.Or(m.aliases[strings.ToLower(name)], name)
}

// resolve spells a model as provider/model, without which the gate cannot pick its tool policy.
func (m models) resolve(name string) (string, error) {
	provider, model, _ := strings.Cut(m.unaliased(name), "/")
	provider, model = strings.TrimSpace(provider), strings.TrimSpace(model)
	if provider == "" || model == "" {
		return "", fmt.Errorf("the model %q is neither provider/model nor an alias in the config", name)
	}
	return strings.ToLower(provider) + "/" + model, nil
}

// allowed is the list with its aliases resolved.
func (m models) allowed() (models []string) {
	for _, entry := range m.allow {
		models = append(models, m.unaliased(entry))
	}
	return models
}
