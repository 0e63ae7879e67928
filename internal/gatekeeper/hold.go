package gatekeeper

import (
	"context"
	"fmt"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/policy"
)

var aboutHold = policy.NewQuestion[input.Access, input.Hold]("access.hold")

// workerKind is what the workers that are held alike have in common.
type workerKind struct{ agent, overrides string }

// holdOn asks the model what holds a card's worker. The gate takes that as a fact.
func (j *Judge) holdOn(ctx context.Context, agent config.Agent, session string) (input.Hold, error) {
	stored, readable := j.Look.Overrides(ctx, agent, session)
	if !readable {
		return input.Hold{}, nil // it may turn the sandbox off
	}
	kind := workerKind{agent.ID, fmt.Sprintf("%#v", stored)}
	if hold, known := j.holds[kind]; known {
		return hold, nil
	}
	card := input.AccessCard{Present: true, Authority: input.AuditAuthority{Kind: "unrestricted"}}
	hold, err := aboutHold.Ask(ctx, j.Look.SessionWith(agent, "worker", "of the card", stored, card))
	if err != nil {
		return input.Hold{}, err
	}
	if j.holds == nil {
		j.holds = map[workerKind]input.Hold{}
	}
	j.holds[kind] = hold
	return hold, nil
}
