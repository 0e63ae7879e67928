package enforce

import (
	"context"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
)

// stopSandbox ends what runs in a session's own container. One that sessions share is left alone.
func stopSandbox(
	ctx context.Context, inst *openclaw.Installation, pathMap []string, agent config.Agent, folder, session string,
) error {
	sandbox := agent.Sandbox
	if sandbox.Mode == "off" || sandbox.Scope != "session" || !container.Supported(inst.Release, sandbox.Backend) {
		return nil
	}
	look, err := facts.NewLook(inst, facts.Options{PathMap: pathMap})
	if err != nil {
		return err
	}
	defer look.Close()
	return look.Containers.Engine(sandbox.Backend).Kill(ctx, look.Containers.Name(ctx, agent, folder, session))
}
