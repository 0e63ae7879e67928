package config

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
)

// modelSetting returns the value that names the agent's model, if any does.
func (r resolver) modelSetting() *configdoc.Node {
	for _, model := range []*configdoc.Node{r.entry.Get("model"), r.defaults.Get("model")} {
		if name := cmp.Or(model.Get("primary"), model); !ident.Blank(name.Text()) {
			return name
		}
	}
	return nil
}

// model returns the agent's model as provider/model, which picks its entries of tools.byProvider.
func (r resolver) model() string {
	written := r.modelSetting().Text()
	if written == "" {
		return r.unnamedModel()
	}
	return r.modelNamed(written)
}

// modelNamed spells a model's name or alias as provider/model.
func (r resolver) modelNamed(written string) string {
	name, defaultProvider := withoutAuthProfile(written), ident.ProviderOf(r.release.DefaultModel)
	if ref := r.aliased(ident.Fold(name)); ref != "" {
		return ident.QualifyModel(ref, defaultProvider)
	}
	listed := providersOf(name, r.entry.Get("models").Keys())
	if len(listed) == 0 {
		listed = providersOf(name, slices.Concat(r.defaults.Get("models").Keys(), r.providerModels()))
	}
	if len(listed) == 1 {
		return ident.QualifyModel(name, listed[0])
	}
	return ident.QualifyModel(name, defaultProvider)
}

// aliased returns the model that has this alias, or "". A written alias wins over a built-in one.
func (r resolver) aliased(name string) (builtIn string) {
	for _, models := range []*configdoc.Node{r.entry.Get("models"), r.defaults.Get("models")} {
		for _, ref := range slices.Backward(models.Keys()) {
			written := models.Get(ref, "alias")
			alias := ident.Fold(written.TextOr(r.release.ModelAliases[ref]))
			if alias == "" || (name != alias && name != ident.ProviderOf(ref)+"/"+alias) {
				continue
			}
			if written != nil {
				return ref
			}
			builtIn = ref
		}
	}
	return builtIn
}

// unnamedModel is the release's default, unless the config lists providers that do not offer it.
func (r resolver) unnamedModel() string {
	if offered := r.providerModels(); len(offered) > 0 && !slices.Contains(offered, r.release.DefaultModel) {
		return offered[0]
	}
	return r.release.DefaultModel
}

// providerModels lists what models.providers offers, as provider/model.
func (r resolver) providerModels() []string {
	var refs []string
	providers := r.Root.Get("models", "providers")
	for _, provider := range providers.Keys() {
		for _, model := range providers.Get(provider, "models").Items() {
			if id := strings.TrimSpace(model.Get("id").Text()); id != "" {
				refs = append(refs, ident.Fold(provider)+"/"+id)
			}
		}
	}
	return refs
}

// providersOf lists the providers that have a model of this name among refs.
func providersOf(name string, refs []string) []string {
	var providers []string
	for _, ref := range refs {
		if provider, model, ok := strings.Cut(ref, "/"); ok && ident.Fold(model) == ident.Fold(name) {
			providers = append(providers, ident.Fold(provider))
		}
	}
	slices.Sort(providers)
	return slices.Compact(providers)
}

// A date or a quantization after an @ belongs to the model's name; anything else is an auth profile.
var authProfile = regexp.MustCompile(
	`(?i)^((?:.*/)?[^/@]+(?:@\d{8})?(?:@(?:i?q\d+(?:_[a-z0-9]+)*|\d+bit))?)(?:@[^/]+)?$`,
)

func withoutAuthProfile(ref string) string {
	return strings.TrimSpace(authProfile.ReplaceAllString(strings.TrimSpace(ref), "$1"))
}

// Fallbacks lists, as provider/model, the models that answer when the agent's own fails.
func (c *Config) Fallbacks(agent Agent) (models []string) {
	r := c.resolverOf(agent)
	for _, written := range r.fallbacks(Session{}) {
		models = append(models, r.modelNamed(written))
	}
	return models
}

// modelsOf lists the model of such a block, and its fallbacks, as they are written.
func (r resolver) modelsOf(block string) []string {
	setting := cmp.Or(r.entry.Get(block, "model"), r.defaults.Get(block, "model"))
	primary := cmp.Or(setting.Get("primary"), setting).Text()
	return slices.DeleteFunc(append(setting.Get("fallbacks").Texts(), primary), ident.Blank)
}

// fallbacks lists the models that OpenClaw tries when the first fails. A model setting that names
// a model and no fallbacks has none.
func (r resolver) fallbacks(session Session) []string {
	settings := []*configdoc.Node{r.entry.Get("model"), r.defaults.Get("model")}
	switch {
	case session.ModelPinned:
		return nil
	case session.Model != "":
		settings = slices.Insert(settings, 0, r.entry.Get("subagents", "model"), r.defaults.Get("subagents", "model"))
	}
	for _, model := range settings {
		if list := model.Get("fallbacks"); list != nil || !ident.Blank(model.Text()+model.Get("primary").Text()) {
			return list.Texts()
		}
	}
	return nil
}
