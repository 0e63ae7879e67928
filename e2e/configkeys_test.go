//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

// Made-up keys are planted at seeded places of the release's own JSON Schema, open ones and closed ones.
func TestUnknownKeysAreThoseThatOpenClawRefuses(t *testing.T) {
	t.Parallel()
	in := newInstallation(t, "{}")
	var schema map[string]any
	decode(t, in.openclaw("config", "schema"), &schema)
	var own, ofPlugins [][]string
	for _, name := range slices.Sorted(maps.Keys(schemaPart(schema, "properties"))) {
		if name != "channels" && name != "plugins" {
			own = append(own, []string{name})
		}
	}
	for _, name := range []string{"telegram", "discord", "slack", "matrix", "signal", "imessage", "msteams", "irc"} {
		ofPlugins = append(ofPlugins, []string{"channels", name})
	}
	for _, name := range []string{"memory-core", "memory-wiki", "active-memory", "xai", "canvas", "ollama", "google"} {
		ofPlugins = append(ofPlugins, []string{"plugins", "entries", name, "config"})
	}
	// OpenClaw looks at the plugins' settings only once its own are sound.
	for _, starts := range [][][]string{own, ofPlugins} {
		const planted = 45 // three for each plugin, since OpenClaw reports only the first few faults of each
		dice, config := rand.New(rand.NewPCG(1, 2)), map[string]any{}
		for i := range planted {
			plantKey(dice, schema, config, starts[i%len(starts)], fmt.Sprintf("madeUp%02d", i))
		}
		text, err := json.Marshal(config)
		check(t, err)
		check(t, os.WriteFile(filepath.Join(in.state, "openclaw.json"), text, 0o600))

		var verdict struct{ Issues []struct{ Message string } }
		validate := testenv.OpenClawCommand(t, in.state, latest, "config", "validate", "--json")
		decode(t, testenv.Run(t, validate).Stdout, &verdict)
		var foretold struct {
			Upgrade struct{ RefusedConfig []string }
		}
		decode(t, in.remit(1, "doctor", "--target", latest, "--json"), &foretold)
		want := madeUpIn(`(?:Unrecognized key|additional propert)[^}]*`, fmt.Sprint(verdict.Issues))
		got := madeUpIn(`madeUp\d+: is not a setting`, fmt.Sprint(foretold.Upgrade.RefusedConfig))
		if !slices.Equal(got, want) || len(want) < planted/2 {
			t.Errorf("remit refuses %v\nOpenClaw refuses %v\nof %s\nwith %v", got, want, text, verdict.Issues)
		}
	}
}

func schemaPart(schema map[string]any, key string) map[string]any {
	part, _ := schema[key].(map[string]any)
	return part
}

// plantKey follows the path, then goes on at random through objects and maps.
func plantKey(dice *rand.Rand, schema, config map[string]any, path []string, key string) {
	inner := map[string]map[string]any{"a": schemaPart(schema, "additionalProperties")}
	for name := range schemaPart(schema, "properties") {
		inner[name] = schemaPart(schemaPart(schema, "properties"), name)
	}
	maps.DeleteFunc(inner, func(_ string, schema map[string]any) bool { return schema["type"] != "object" })
	if len(path) == 0 && len(inner) > 0 && dice.IntN(6) > 0 {
		path = []string{slices.Sorted(maps.Keys(inner))[dice.IntN(len(inner))]}
	}
	if len(path) == 0 || inner[path[0]] == nil {
		config[key] = map[string]any{}
		return
	}
	if config[path[0]] == nil {
		config[path[0]] = map[string]any{}
	}
	plantKey(dice, inner[path[0]], schemaPart(config, path[0]), path[1:], key)
}

// madeUpIn lists the made-up keys in the parts of a text that match a pattern.
func madeUpIn(pattern, text string) []string {
	parts := fmt.Sprint(regexp.MustCompile(pattern).FindAllString(text, -1))
	return slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`madeUp\d+`).FindAllString(parts, -1))))
}
