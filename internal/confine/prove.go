package confine

import (
	"context"
	"fmt"
	"time"

	"github.com/remit/remit/internal/plugin/status"
)

// gatewayWait keeps a Gateway that does not answer from holding the plan up.
const gatewayWait = 15 * time.Second

// askGateway lets a running plugin try a sandbox, which a container or a service's hardening may forbid only there.
// It reports whether the Gateway runs a plugin that lacks the back end.
func (s *site) askGateway(ctx context.Context) (outdated bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, gatewayWait)
	defer cancel()
	backend := status.Verify(ctx, s.Installation).Backend
	if backend != nil && backend.Registered && backend.Problem != "" {
		return false, fmt.Errorf("no sandbox starts inside the Gateway, so nothing was changed: %s\n%s",
			backend.Problem, backend.Fix)
	}
	return backend != nil && !backend.Registered, nil
}

// prove starts a sandbox as the Gateway's user, who is taken to own the state directory.
func (s *site) prove(ctx context.Context) error {
	if obstacle := status.ProbeAsOwner(ctx, s.State); obstacle != nil {
		return fmt.Errorf("no sandbox starts here, so nothing was changed: %w", obstacle)
	}
	return nil
}
