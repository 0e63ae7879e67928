package grant

import (
	"github.com/remit/remit/internal/plugin/status"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/store/record"
)

// Enforcement is what the running Gateway has shown of the plugin.
type Enforcement struct {
	Enforced bool `json:"enforced"`
	// Reason says why not, and Fix is the next step.
	Reason string `json:"reason,omitempty"`
	Fix    string `json:"fix,omitempty"`
}

// Doubt is the sentence for grants that are not enforced.
func (e Enforcement) Doubt() string {
	return "The grants are not enforced, as far as remit can see: " + e.Reason + "."
}

func enforcementOf(plugin status.Status, sh shell.Shell) Enforcement {
	switch {
	case plugin.HoldsGrants:
		return Enforcement{Enforced: true}
	case plugin.State == status.NotInstalled:
		return Enforcement{
			Reason: "the plugin is not installed",
			Fix:    "Run `" + sh.Remit("plugin install") + "`, with `--mode observe` to try the grants first.",
		}
	case plugin.Mode == record.ModeObserve:
		return Enforcement{
			Reason: "the plugin only observes",
			Fix: "See what it would have refused with `" + sh.Remit("decisions --denied") + "`, then run `" +
				sh.Remit("plugin install --mode enforce") + "`.",
		}
	case plugin.Enforcing:
		return Enforcement{
			Reason: "the Gateway runs an older plugin, which knows no grants",
			Fix:    "Run `" + sh.Remit("plugin install") + "`, then restart the Gateway.",
		}
	}
	unproven := Enforcement{
		Reason: "no Gateway has shown that the plugin is in force",
		Fix:    "Once the Gateway runs, `" + sh.Remit("plugin status") + "` says what is missing.",
	}
	if len(plugin.Causes) > 0 {
		unproven.Reason += ": " + plugin.Causes[0].Message
	}
	return unproven
}
