package status

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/host/bwrap"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/policy"
)

// BackendObstacle says what keeps the agents on the back end remit from working, given the result of [Verify]. It is
// zero if there is no such agent, or nothing is known to. Where no Gateway has answered, it tries a sandbox itself.
func (s Status) BackendObstacle(ctx context.Context, inst *openclaw.Installation) input.AuditObstacle {
	if inst.Config == nil || len(inst.Config.Confined()) == 0 {
		return input.AuditObstacle{}
	}
	install := "Run `" + inst.State.Shell().Remit("plugin install") + "`"
	restart := install + ", then restart the Gateway."
	hasCause := func(status Status, code string) bool {
		return slices.ContainsFunc(status.Causes, func(cause policy.Finding) bool { return cause.Code == code })
	}
	_, unread := os.Stat(filepath.Join(inst.State.GateFolder(), "backend.js"))
	switch {
	case s.State == NotInstalled:
		return input.AuditObstacle{Message: "the plugin is not installed", Fix: install + "."}
	case hasCause(Configured(inst), "plugin.disabled"):
		return input.AuditObstacle{
			Message: "the plugin is turned off or damaged", Fix: install + ", and undo any setting that still turns it off.",
		}
	case hasCause(s, "plugin.not_loaded"):
		return input.AuditObstacle{Message: "the Gateway has not loaded the plugin", Fix: restart}
	case s.Backend != nil && !s.Backend.Registered:
		return input.AuditObstacle{Message: "the Gateway's plugin does not have that back end", Fix: restart}
	case s.Backend != nil && !s.Backend.Starts:
		return input.AuditObstacle{
			Message: "no sandbox starts inside the Gateway: " + cmp.Or(s.Backend.Problem, "the plugin cannot run remit"),
			Fix:     cmp.Or(s.Backend.Fix, restart),
		}
	case s.Backend != nil:
		return input.AuditObstacle{}
	case errors.Is(unread, fs.ErrNotExist):
		return input.AuditObstacle{Message: "the installed plugin is too old to have that back end", Fix: restart}
	case inst.State.Proposed != "" || inst.State.ProposedGrants != "":
		return input.AuditObstacle{} // a proposal may be reviewed on another machine than the Gateway's
	}
	if obstacle := ProbeAsOwner(ctx, inst.State); obstacle != nil {
		return input.AuditObstacle{Message: "no sandbox starts here: " + obstacle.Message, Fix: obstacle.Fix}
	}
	return input.AuditObstacle{}
}

// ProbeAsOwner starts a sandbox as the Gateway's user, who is taken to own the state directory. Only root can be
// another user than itself.
func ProbeAsOwner(ctx context.Context, state statedir.State) *bwrap.Obstacle {
	owner, err := os.Stat(state.Dir)
	if err != nil || os.Geteuid() != 0 {
		return bwrap.Probe(ctx)
	}
	uid, gid, _ := fileowner.IDs(owner) // a system with a root has them
	return bwrap.ProbeAs(ctx, uid, gid)
}
