package confine

import (
	"context"
	"fmt"
	"os"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/host/bwrap"
)

// prove starts a sandbox as the Gateway's user, who is taken to own the state directory.
func (s *site) prove(ctx context.Context) error {
	owner, err := os.Stat(s.State.Dir)
	if err != nil {
		return err
	}
	var obstacle *bwrap.Obstacle
	if uid, gid, known := fileowner.IDs(owner); known && os.Geteuid() == 0 {
		obstacle = bwrap.ProbeAs(ctx, uid, gid)
	} else {
		obstacle = bwrap.Probe(ctx)
	}
	if obstacle != nil {
		return fmt.Errorf("no sandbox starts here, so nothing was changed: %w", obstacle)
	}
	return nil
}
