package testenv

import (
	"encoding/json"
	"os"
	"testing"
)

// Recording decodes what scripts/record-release saw a release do.
func Recording(t testing.TB, version string, into any) {
	t.Helper()
	text, err := json.Marshal(recording(t, version))
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func recording(t testing.TB, version string) map[string]any {
	t.Helper()
	var own map[string]any
	text, err := os.ReadFile(Testdata("releases/" + version + ".json"))
	if err == nil {
		err = json.Unmarshal(text, &own)
	}
	if err != nil {
		t.Fatal(err)
	}
	if base, ok := own["base"].(string); ok {
		return mergePatch(recording(t, base), own)
	}
	return own
}

// mergePatch follows RFC 7396.
func mergePatch(base, patch map[string]any) map[string]any {
	for key, value := range patch {
		inner, isObject := value.(map[string]any)
		if old, wasObject := base[key].(map[string]any); isObject && wasObject {
			value = mergePatch(old, inner)
		}
		base[key] = value
		if value == nil {
			delete(base, key)
		}
	}
	return base
}
