package audit

import (
	"slices"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
)

// Confined is an agent that the config puts on the sandbox back end remit.
type Confined struct {
	Agent string `json:"agent"`
	// Network is true if its grants give its commands the host's network.
	Network bool `json:"network"`
}

func (r *review) noteOnKernel(agent config.Agent) {
	confined := Confined{Agent: agent.ID, Network: r.look.Grants.Of(agent.ID).Network}
	r.evidence.Confined = append(r.evidence.Confined, confined)
	if confined.Network {
		r.unseen("local services that the config does not tell of, which a confined agent with the network can reach")
	}
}

// noteGainedNetworks compares only the agents that the kernel held at both times.
func (r *review) noteGainedNetworks(earlier Evidence) {
	for _, now := range r.evidence.Confined {
		if now.Network && slices.Contains(earlier.Confined, Confined{Agent: now.Agent}) {
			r.facts.Gains = append(r.facts.Gains, input.AuditGain{
				Holder: Subject{Kind: "agent", ID: now.Agent}, What: "network", Setting: grantsSetting,
			})
		}
	}
}
