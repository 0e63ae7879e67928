//go:build slow

package cli

import (
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func TestOpenClawAcceptsTheInstalledPlugin(t *testing.T) {
	testenv.NeedOpenClaw(t, "2026.9.6")
	f := newInstallFixture(t, "// mine\n{plugins: {allow: ['workboard'], entries: {workboard: {enabled: true}}}}")
	f.plugin(t, 0, "install")
	out := testenv.OpenClaw(t, f.state, "2026.9.6", "plugins", "list", "--enabled", "--json")
	if !strings.Contains(out, `"id": "remit"`) {
		t.Errorf("remit is not among the enabled plugins:\n%s", out)
	}
}
