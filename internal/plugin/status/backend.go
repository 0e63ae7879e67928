package status

import (
	"context"
	"strings"

	"github.com/remit/remit/internal/host/bwrap"
	"github.com/remit/remit/internal/openclaw"
)

// Backend is what the Gateway shows of the sandbox back end remit.
type Backend struct {
	Registered bool `json:"registered"`
	// Starts is true when a sandbox has just started inside the Gateway, and so as its user.
	Starts  bool   `json:"starts"`
	Problem string `json:"problem,omitempty"` // why none did
	Fix     string `json:"fix,omitempty"`
}

// TryBackend starts a sandbox from this process. Only the plugin knows whether the back end is registered.
func TryBackend(ctx context.Context) *Backend {
	if obstacle := bwrap.Probe(ctx); obstacle != nil {
		return &Backend{Problem: obstacle.Message, Fix: obstacle.Fix}
	}
	return &Backend{Starts: true}
}

// weighBackend adds a cause if some agent needs the back end, and the Gateway cannot give it a sandbox.
func (s *Status) weighBackend(inst *openclaw.Installation) {
	confined := inst.Config.Confined()
	if len(confined) == 0 || s.Backend.Registered && s.Backend.Starts {
		return
	}
	s.State, s.InForce = NoSandbox, false
	agents := strings.Join(confined, ", ")
	if !s.Backend.Registered {
		s.Causes = append(s.Causes, fault("backend.not_registered",
			"the Gateway lacks the sandbox back end remit, so no turn starts for "+agents,
			reinstall(inst.State.Shell())+", then restart the Gateway"))
		return
	}
	s.Causes = append(s.Causes, fault("backend.unavailable",
		"no sandbox starts inside the Gateway, so no command runs for "+agents+": "+s.Backend.Problem, s.Backend.Fix))
}
