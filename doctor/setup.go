package doctor

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/enforcement"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/repair"
)

// gatewayPatience is how long a Gateway has to prove that the gate is in force.
const gatewayPatience = 3 * time.Second

// checkSetup looks at file modes and the config. Only a thorough look asks the Gateway and notes an
// unusable config: a run that writes needs no config, and has just kept the Gateway out.
func (r *Report) checkSetup(ctx context.Context, options Options, state openclaw.State, thorough bool) {
	if exposed := repair.Exposed(state); exposed.Rows.Count > 0 {
		r.Findings = append(r.Findings, damageFinding(exposed, "file"))
	}
	inst, err := openclaw.Open(ctx, options.location(), "")
	if err == nil {
		defer inst.Close()
		if inst.ConfigErr != nil {
			err = inst.ConfigErr
		} else if inst.Config.Found {
			err = r.checkWorkboard(inst)
			r.checkGate(ctx, inst, thorough)
		}
	}
	if err != nil && thorough {
		r.Notes = append(r.Notes, "the plugin settings were not checked: "+err.Error())
	}
}

func (r *Report) checkWorkboard(inst *openclaw.Installation) error {
	var plugins struct {
		Enabled     *bool
		Allow, Deny []string
		Entries     struct{ Workboard struct{ Enabled *bool } }
	}
	if err := inst.Config.Decode(&plugins, "plugins"); err != nil {
		return err
	}
	warn := func(code, cause, fix string) {
		r.Findings = append(r.Findings, Finding{Code: code, Severity: Warning, Message: "OpenClaw does not load Workboard: " + cause + ".", Fix: fix})
	}
	names := func(ids []string) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return strings.EqualFold(strings.TrimSpace(id), "workboard") })
	}
	const enable = "openclaw config set plugins.entries.workboard.enabled true"
	_, noBoard := os.Stat(inst.State.Path(openclaw.BoardDB))
	switch enabled := plugins.Entries.Workboard.Enabled; {
	case plugins.Enabled != nil && !*plugins.Enabled:
		warn("workboard.disabled", "plugins.enabled is false", "openclaw config set plugins.enabled true")
	case enabled != nil && !*enabled:
		warn("workboard.disabled", "plugins.entries.workboard.enabled is false", enable)
	case enabled == nil && !names(plugins.Allow) && (noBoard == nil || r.Migration.Pending):
		warn("workboard.disabled", "it is off until the config enables it", enable)
	}
	switch {
	case names(plugins.Deny):
		warn("workboard.blocked", "plugins.deny names it", "Take workboard out of plugins.deny.")
	case len(plugins.Allow) > 0 && !names(plugins.Allow):
		warn("workboard.blocked", "plugins.allow does not name it", "Add workboard to plugins.allow.")
	}
	return nil
}

func (r *Report) checkGate(ctx context.Context, inst *openclaw.Installation, askGateway bool) {
	status := enforcement.Configured(inst)
	if status.State == enforcement.NotInstalled {
		return
	}
	if askGateway {
		ctx, cancel := context.WithTimeout(ctx, gatewayPatience)
		defer cancel()
		status = enforcement.Verify(ctx, inst)
	}
	var causes []string
	for _, cause := range status.Causes {
		causes = append(causes, cause.Message)
	}
	if len(causes) > 0 {
		r.Findings = append(r.Findings, Finding{
			Code: "plugin.not_in_force", Severity: Warning, Fix: "remit plugin status",
			Message: "The gate plugin is installed, but was not seen to be in force: " + strings.Join(causes, "; ") + ".",
		})
	}
}
