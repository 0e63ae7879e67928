package confine

import (
	"context"
	"fmt"

	"github.com/remit/remit/internal/plugin/status"
)

// prove starts a sandbox as the Gateway's user.
func (s *site) prove(ctx context.Context) error {
	if obstacle := status.ProbeAsOwner(ctx, s.State); obstacle != nil {
		return fmt.Errorf("no sandbox starts here, so nothing was changed: %w", obstacle)
	}
	return nil
}
