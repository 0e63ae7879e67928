package api

import (
	"context"
	"errors"
	"fmt"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/gateway"
)

// The scopes that an operation can need.
const (
	Read  = gateway.Read
	Write = gateway.Write
)

// ErrScope is returned by [Session.MayWrite], and so by every operation that writes.
var ErrScope = errors.New("the caller may only read")

// MayWrite is the one check before a write. It admits operator.write, operator.admin and the agents
// of the config as it is now, and nobody else, and only in a state directory.
// The action names the write in the refusal.
func (s *Session) MayWrite(ctx context.Context, action string) error {
	if err := s.State.CheckOwn(); err != nil {
		return err
	}
	if s.Caller.Kind == Write || s.Caller.Kind == gateway.Admin {
		return nil
	}
	if s.Caller.Agent == "" {
		return fmt.Errorf("%w, and %s needs %s", ErrScope, action, Write)
	}
	config, err := openclaw.ReadConfig(ctx, s.State)
	if err != nil {
		return fmt.Errorf("%w, since its authority is not known: %w", ErrScope, err)
	}
	if !config.Agent(s.Caller.Agent).Listed {
		return fmt.Errorf("%w, since agent %q is not in the config", ErrScope, s.Caller.Agent)
	}
	return nil
}
