package statedir

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/sqlite"
)

// CheckFence refuses to write a state that a supervisor has claimed, unless remit runs under one.
func (s State) CheckFence(ctx context.Context, shared sqlite.Querier) error {
	if columns, err := sqlite.Columns(ctx, shared, "config_machine_state"); len(columns) == 0 {
		return err
	}
	claims, err := sqlite.Texts(
		ctx, shared, "SELECT value_json FROM config_machine_state WHERE state_key = 'gateway.supervision'",
	)
	if len(claims) == 0 {
		return err
	}
	var claim struct {
		Version int    `json:"version"`
		Mode    string `json:"mode"`
		Manager string `json:"managerId"`
	}
	switch err := json.Unmarshal([]byte(claims[0]), &claim); {
	case err != nil || claim.Version != 1 || claim.Mode != "external" || claim.Manager == "":
		return fmt.Errorf("%w by a claim that cannot be read; %s says more",
			ErrFenced, s.Shell().OpenClaw("database ownership status"))
	case !strings.EqualFold(s.getenv("OPENCLAW_SUPERVISOR_MODE"), "external"):
		return fmt.Errorf("%w by the supervisor %.80q; run remit through it, with OPENCLAW_SUPERVISOR_MODE=external",
			ErrFenced, claim.Manager)
	}
	return nil
}

// Fence is [State.CheckOwn] and [State.CheckFence] for a writer of the board or the config, which OpenClaw fences
// as well. A shared database that cannot be read claims nothing.
func (s State) Fence(ctx context.Context) error {
	if err := s.CheckOwn(); err != nil {
		return err
	}
	db, err := sqlite.OpenToRead(ctx, s.Path(SharedDB))
	if err == nil {
		err = errors.Join(s.CheckFence(ctx, db), db.Close())
	}
	if errors.Is(err, ErrFenced) {
		return err
	}
	return nil
}

// ErrFenced is returned by [State.CheckFence].
var ErrFenced = errors.New("the state is fenced")
