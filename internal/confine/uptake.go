package confine

import (
	"context"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/plugin/status"
)

const (
	uptakeWait  = 90 * time.Second // a Gateway reloads all its plugins, which takes many seconds on a small machine
	uptakePause = 500 * time.Millisecond
)

// gatewayRuns is asked before the change, since a Gateway may take no calls while it reloads.
func (s *site) gatewayRuns(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, gatewayWait)
	defer cancel()
	client, err := gateway.DialLocal(ctx, s.Installation, gateway.Read)
	if err == nil {
		_ = client.Close()
	}
	return err == nil
}

// Reloading reports whether a running Gateway is about to take up the applied plan.
func (p *Plan) Reloading() bool { return p.Applied && p.gatewayRan && !p.Restart }

// AwaitUptake waits for the Gateway to load the back end, so that whatever is run next sees the agents held.
// It sets [Plan.Backend] if that happens in time.
func (p *Plan) AwaitUptake(ctx context.Context) error {
	s, err := open(ctx, p.where)
	if err != nil {
		return err
	}
	defer s.Close()
	ctx, cancel := context.WithTimeout(ctx, uptakeWait)
	defer cancel()
	for {
		seen := status.Verify(ctx, s.Installation)
		if seen.Backend != nil && seen.Backend.Registered {
			p.Backend = seen.Backend
			if !p.Backend.Starts && p.Backend.Problem == "" && len(seen.Causes) > 0 { // it could not even try one
				p.Backend.Problem, p.Backend.Fix = seen.Causes[0].Message, seen.Causes[0].Fix
			}
			return nil
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(uptakePause):
		}
	}
}
