package openclaw

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// modelSetting returns the value that names the agent's model, if any does.
func (r resolver) modelSetting() *node {
	for _, model := range []*node{r.entry.get("model"), r.defaults.get("model")} {
		if name := cmp.Or(model.get("primary"), model); !blank(name.text()) {
			return name
		}
	}
	return nil
}

// model returns the agent's model as provider/model, which picks its entries of tools.byProvider.
func (r resolver) model() string {
	written := r.modelSetting().text()
	if written == "" {
		return r.unnamedModel()
	}
	return r.modelNamed(written)
}

// modelNamed spells a model's name or alias as provider/model.
func (r resolver) modelNamed(written string) string {
	name, defaultProvider := withoutAuthProfile(written), providerOf(r.release.DefaultModel)
	if ref := r.aliased(fold(name)); ref != "" {
		return qualify(ref, defaultProvider)
	}
	listed := providersOf(name, r.entry.get("models").keys())
	if len(listed) == 0 {
		listed = providersOf(name, slices.Concat(r.defaults.get("models").keys(), r.providerModels()))
	}
	if len(listed) == 1 {
		return qualify(name, listed[0])
	}
	return qualify(name, defaultProvider)
}

// aliased returns the model that has this alias, or "". A written alias wins over a built-in one.
func (r resolver) aliased(name string) (builtIn string) {
	for _, models := range []*node{r.entry.get("models"), r.defaults.get("models")} {
		for _, ref := range slices.Backward(models.keys()) {
			written := models.get(ref, "alias")
			alias := fold(valueOr(written, r.release.ModelAliases[ref]))
			if alias == "" || (name != alias && name != providerOf(ref)+"/"+alias) {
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
	providers := r.doc.get("models", "providers")
	for _, provider := range providers.keys() {
		for _, model := range providers.get(provider, "models").items() {
			if id := strings.TrimSpace(model.get("id").text()); id != "" {
				refs = append(refs, fold(provider)+"/"+id)
			}
		}
	}
	return refs
}

// providersOf lists the providers that have a model of this name among refs.
func providersOf(name string, refs []string) []string {
	var providers []string
	for _, ref := range refs {
		if provider, model, ok := strings.Cut(ref, "/"); ok && fold(model) == fold(name) {
			providers = append(providers, fold(provider))
		}
	}
	slices.Sort(providers)
	return slices.Compact(providers)
}

func providerOf(ref string) string {
	provider, _, _ := strings.Cut(ref, "/")
	return fold(provider)
}

// qualify spells a model as provider/model, using fallback if it names no provider.
func qualify(ref, fallback string) string {
	provider, model, ok := strings.Cut(ref, "/")
	if !ok {
		provider, model = fallback, ref
	}
	return fold(provider) + "/" + strings.TrimSpace(model)
}

// A date or a quantization after an @ belongs to the model's name; anything else is an auth profile.
var authProfile = regexp.MustCompile(
	`(?i)^((?:.*/)?[^/@]+(?:@\d{8})?(?:@(?:i?q\d+(?:_[a-z0-9]+)*|\d+bit))?)(?:@[^/]+)?$`,
)

func withoutAuthProfile(ref string) string {
	return strings.TrimSpace(authProfile.ReplaceAllString(strings.TrimSpace(ref), "$1"))
}
