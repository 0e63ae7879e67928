//go:build slow

package release

import (
	"reflect"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/testenv"
)

func TestInstalledReleasesHaveTheRecordedTools(t *testing.T) {
	t.Parallel()
	for _, version := range []string{NewestVersion(), "2026.7.2-beta.2"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			var got ToolCatalog
			text := testenv.OpenClawTools(t, version)
			if err := json.Unmarshal([]byte(text), &got, json.MatchCaseInsensitiveNames(true)); err != nil {
				t.Fatal(err)
			}
			want := Known(version).Tools
			if !reflect.DeepEqual(got.pluginsByTool(), want.pluginsByTool()) {
				t.Errorf("it has\n%v\nand the recording has\n%v", got.pluginsByTool(), want.pluginsByTool())
			}
		})
	}
}
