//go:build slow && unix

package cli

import (
	"maps"
	"slices"
	"testing"
)

// TestSecretsStayIn plants a marker in every kind of secret (testdata/secrets), and looks for the
// markers in all that the built remit prints, serves and writes. A command, operation, tool or route
// that has no step here fails the test.
//
// A secret is given out in two places only, and each is held to its bounds: a claim's own result
// (see [site.checkClaim]), and the private files in [keepsSecrets].
func TestSecretsStayIn(t *testing.T) {
	original := plantInstallation(t)
	for name, part := range map[string]func(*testing.T, *site){
		"planted":        everyMarkerIsPlanted,
		"commands":       everyCommand,
		"help":           everyHelpAndCompletion,
		"own rules":      ownRules,
		"rpc":            everyOperationOverRPC,
		"mcp":            everyTool,
		"page":           everyRoute,
		"broken configs": everyBrokenConfig,
		"credentials":    everyCredential,
		"echoes":         everyEcho,
		"engine logins":  everyEngineLogin,
		"live container": aLiveContainer,
		"diff of a run":  aRunThatCopiedSecrets,
		"undo of a run":  anUndoneRun,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			part(t, original)
		})
	}
}

func everyMarkerIsPlanted(t *testing.T, original *site) {
	found := original.planted(t)
	for _, kind := range original.markers.kinds() {
		if !slices.Contains(found, kind) {
			t.Errorf("the installation does not hold the %s", kind)
		}
	}
}

// covers fails unless the steps are for exactly those that there are.
func covers[V any](t *testing.T, noun string, all []string, steps map[string]V) {
	t.Helper()
	for _, name := range all {
		if _, found := steps[name]; !found {
			t.Errorf("the %s %q has no step, so nothing shows that it keeps secrets in", noun, name)
		}
	}
	for name := range maps.Keys(steps) {
		if !slices.Contains(all, name) {
			t.Errorf("there is no %s %q", noun, name)
		}
	}
}
