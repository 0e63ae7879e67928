package status

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/policy"
)

const (
	statusMethod = "remit.status"
	proofVersion = 1
	// The plugin waits up to 12 s for the binary.
	proofTimeout = 20 * time.Second
)

// proof is the answer of the plugin's Gateway method.
type proof struct {
	Version    int    `json:"version"`
	Registered bool   `json:"registered"` // read from the Gateway's live hook registry
	Calls      bool   `json:"calls"`      // the same, for the hook on tool calls
	Early      *bool  `json:"early"`      // whether it stands before the sandbox back ends; an older plugin does not say
	Sessions   bool   `json:"sessions"`   // whether it and the binary judge the sessions that have no card
	Mode       string `json:"mode"`
	Binary     string `json:"binary"`
	Policy     string `json:"policy"` // from a run of that binary
	Error      string `json:"error"`  // why that run failed

	Backend Backend `json:"backend"` // an older plugin has none
}

// Verify asks the running Gateway, unless the config has no entry for the plugin.
func Verify(ctx context.Context, inst *openclaw.Installation) Status {
	status := Configured(inst)
	if status.State == NotInstalled || inst.ConfigErr != nil {
		return status
	}
	live, err := askGateway(ctx, inst)
	status.Warnings = append(status.Warnings, outdated(inst.State, live)...)
	doubt := doubtOf(live, err, inst.Config.Plugins.ReloadsPlugins(), inst.State.Shell())
	if doubt != nil {
		status.Causes = append(status.Causes, *doubt)
	}
	if err == nil {
		status.Backend = &live.Backend
	}
	status.Enforcing = doubt == nil && live.Mode == record.ModeEnforce
	status.oldForGrants = doubt == nil && (!live.Calls || !live.Sessions)
	status.HoldsGrants = status.Enforcing && !status.oldForGrants
	if problem := facts.Rules(inst.State).Problem(); problem != "" {
		status.Causes = append(status.Causes, fault(
			"policy.invalid", "policy.invalid denies every card: "+problem,
			"mend the rule, then run "+inst.State.Shell().Remit("policy test"),
		))
		if doubt == nil {
			status.State = Refusing
		}
		return status
	} else if doubt != nil {
		return status
	}
	// The Gateway has not yet taken up what the config says.
	for _, cause := range status.Causes {
		status.Warnings = append(status.Warnings,
			warning(cause.Code, "once the Gateway reloads its config: "+cause.Message, cause.Fix))
	}
	if live.Mode != status.Mode || live.Binary != status.Binary {
		status.Warnings = append(status.Warnings, warning("plugin.not_reloaded",
			fmt.Sprintf("the config has mode %s and binary %s, which the Gateway has not taken up", status.Mode, status.Binary),
			nextStep(inst.Config.Plugins.ReloadsPlugins())))
	}
	if live.Early != nil && !*live.Early {
		status.Warnings = append(status.Warnings, warning("plugin.late",
			"the plugin does not stand before the sandbox back ends, so a card is refused only once its container has been made",
			"restart the Gateway; if that does not help, look for remit in its log"))
	}
	status.State, status.InForce, status.Causes = InForce, true, []policy.Finding{}
	status.EarlyRefusal = live.Early != nil && *live.Early
	status.Mode, status.Binary, status.PolicyDigest = live.Mode, live.Binary, live.Policy
	return status
}

// outdated says what an older plugin, on disk or still in the Gateway, fails to do.
func outdated(state statedir.State, live proof) []policy.Finding {
	const noCalls, noEarly = "judges no tool call and records no run", "refuses no card early, and overlooks some writes"
	onDisk := func(lack string) []policy.Finding {
		message := "an older remit installed the plugin, which " + lack + "; install it again"
		return []policy.Finding{warning(Outdated, message, reinstall(state.Shell()))}
	}
	running := func(lack string) []policy.Finding {
		message := "the Gateway runs an older plugin, which " + lack + "; install it again"
		return []policy.Finding{warning(Outdated, message, reinstall(state.Shell())+", then restart the Gateway")}
	}
	installed, unread := os.ReadFile(filepath.Join(state.GateFolder(), "index.js"))
	switch {
	case unread == nil && !bytes.Contains(installed, []byte("before_tool_call")):
		return onDisk(noCalls)
	case unread == nil && !bytes.Contains(installed, []byte("wrapBackends")):
		return onDisk(noEarly)
	case live.Registered && !live.Calls:
		return running(noCalls)
	case live.Registered && live.Early == nil:
		return running(noEarly)
	}
	return nil
}

var errNotLoaded = errors.New("the Gateway runs, but has not loaded the plugin")

func nextStep(reloads bool) string {
	if reloads {
		return "give the Gateway a minute to reload its config"
	}
	return "restart the Gateway"
}

// doubtOf says why an answer is no proof, or gives nil.
func doubtOf(live proof, err error, reloads bool, sh shell.Shell) *policy.Finding {
	restart := nextStep(reloads) + "; if that does not help, look for remit in its log"
	switch {
	case errors.Is(err, errNotLoaded):
		return new(fault("plugin.not_loaded", err.Error(), restart))
	case err != nil:
		return new(fault("gateway.unavailable", err.Error(), ""))
	case live.Version != proofVersion:
		return new(fault(
			"plugin.version", "the Gateway runs a plugin that this remit does not know",
			reinstall(sh)+", then restart the Gateway",
		))
	case !live.Registered:
		return new(fault("plugin.not_registered",
			"the Gateway has loaded the plugin, but its hook is not registered", restart))
	case live.Error != "" || live.Policy == "":
		return new(fault("plugin.binary",
			"the hook is registered, but gets no verdicts, so in enforce mode no worker runs, and no bound agent has a tool: "+
				live.Error, reinstall(sh)))
	}
	return nil
}

func askGateway(ctx context.Context, inst *openclaw.Installation) (live proof, err error) {
	ctx, cancel := context.WithTimeout(ctx, proofTimeout)
	defer cancel()
	client, err := gateway.DialLocal(ctx, inst, gateway.Read)
	if err != nil {
		return live, err
	}
	defer client.Close()
	if !client.Has(statusMethod) {
		return live, errNotLoaded
	}
	err = client.Call(ctx, statusMethod, struct{}{}, &live)
	return live, err
}
