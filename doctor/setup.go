package doctor

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/plugins"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/plugin/status"
	"github.com/remit/remit/internal/repair"
	"github.com/remit/remit/policy"
)

// gatewayPatience is how long a Gateway has to prove that the gate is in force.
const gatewayPatience = 3 * time.Second

// checkSetup looks at file modes and the config. Only a thorough look asks the Gateway and notes an
// unusable config: a run that writes needs no config, and has just kept the Gateway out.
func (r *Report) checkSetup(ctx context.Context, options Options, state statedir.State, thorough bool) {
	if exposed := repair.Exposed(state); exposed.Rows.Count > 0 {
		r.Findings = append(r.Findings, r.damageFinding(exposed, "file"))
	}
	if err := r.checkPlugins(ctx, options, thorough); err != nil && thorough {
		r.Notes = append(r.Notes, "the plugin settings were not checked: "+err.Error())
	}
}

func (r *Report) checkPlugins(ctx context.Context, options Options, askGateway bool) error {
	inst, err := openclaw.Open(ctx, locationOf(options), "")
	if err != nil {
		return err
	}
	defer inst.Close()
	if inst.ConfigErr != nil {
		return inst.ConfigErr
	}
	if inst.Config.Found {
		r.checkWorkboard(inst)
		r.checkGate(ctx, inst, askGateway)
	}
	return nil
}

// checkWorkboard says nothing where Workboard is off and has never had a board.
func (r *Report) checkWorkboard(inst *openclaw.Installation) {
	obstacles := inst.Config.Plugins.WorkboardObstacles()
	_, err := os.Stat(inst.State.Path(statedir.BoardDB))
	hasBoard := err == nil || r.Migration.Pending
	unwanted := slices.ContainsFunc(obstacles, func(o plugins.Obstacle) bool { return o.Kind != "blocked" })
	if unwanted && !hasBoard {
		return
	}
	for _, obstacle := range obstacles {
		code := "workboard.disabled"
		if obstacle.Kind == "blocked" {
			code = "workboard.blocked"
		}
		r.Findings = append(r.Findings, policy.Finding{
			Code: code, Severity: policy.Warning, Fix: obstacle.Fix,
			Message: "OpenClaw does not load Workboard: " + obstacle.Cause + ".",
		})
	}
}

func (r *Report) checkGate(ctx context.Context, inst *openclaw.Installation, askGateway bool) {
	plugin := status.Configured(inst)
	if plugin.State == status.NotInstalled {
		return
	}
	if askGateway {
		ctx, cancel := context.WithTimeout(ctx, gatewayPatience)
		defer cancel()
		plugin = status.Verify(ctx, inst)
	}
	var causes []string
	for _, cause := range plugin.Causes {
		causes = append(causes, cause.Message)
	}
	if len(causes) > 0 {
		r.Findings = append(r.Findings, policy.Finding{
			Code: "plugin.not_in_force", Severity: policy.Warning, Fix: r.shell.Remit("plugin status"),
			Message: "The gate plugin is installed, but was not seen to be in force: " + strings.Join(causes, "; ") + ".",
		})
	}
}
