package ident

import "strings"

// ACPRuntime hands a session's turns to another program.
const ACPRuntime = "acp"

// ProviderOf gives the first part of provider/model.
func ProviderOf(ref string) string {
	provider, _, _ := strings.Cut(ref, "/")
	return Fold(provider)
}

// QualifyModel spells a model as provider/model, using fallback if it names no provider.
func QualifyModel(ref, fallback string) string {
	provider, model, ok := strings.Cut(ref, "/")
	if !ok {
		provider, model = fallback, ref
	}
	return Fold(provider) + "/" + strings.TrimSpace(model)
}

// RuntimeID is a runtime's name as OpenClaw spells it, or "" if the choice is left to OpenClaw.
func RuntimeID(written string) string {
	switch id := Fold(written); id {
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
