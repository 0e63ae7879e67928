package status

import (
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv/gatewaymock"
)

func TestTheBackEndCountsOnlyWhereAnAgentIsConfined(t *testing.T) {
	const broken = `{"registered":true,"problem":"no bubblewrap","fix":"install it"}`
	confined := strings.Replace(twoAgents, `"~/loose"`, `"~/loose", sandbox: {mode: "all", backend: "remit"}`, 1)
	for _, c := range []struct{ config, backend, want string }{
		{confined, "", ""},
		{confined, "{}", "backend.not_registered"},
		{confined, broken, "backend.unavailable"},
		{twoAgents, "{}", ""},
		{twoAgents, broken, ""},
	} {
		status := reviewed(t, c.config, "", gatewaymock.Plugin{Mode: "enforce", Backend: c.backend})
		var codes string
		for _, cause := range status.Causes {
			codes += cause.Code
		}
		if codes != c.want || status.InForce != (c.want == "") || !status.Enforcing {
			t.Errorf("with the back end %s: %+v, want the cause %q", c.backend, status, c.want)
		}
	}
}
