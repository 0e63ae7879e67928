package facts

import (
	"context"
	"slices"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
)

// AddTaker adds an agent to whom work might go, unless it is there already. The config must have loaded.
func (l *Look) AddTaker(ctx context.Context, in *input.Handover, agent config.Agent) (err error) {
	if slices.ContainsFunc(in.Agents, func(known input.AuditAgent) bool { return known.ID == agent.ID }) {
		return nil
	}
	facts := l.Agent(agent)
	facts.Sessions, err = l.StoredSessions(ctx, agent)
	in.Agents = append(in.Agents, facts)
	return err
}

// AddEveryone adds the whole roster, and the cards with their agents.
func (l *Look) AddEveryone(ctx context.Context, in *input.Handover, cards []board.WorkOrder) error {
	in.Everyone = true
	agents := slices.Clone(l.inst.Config.Roster)
	seen := map[[2]string]bool{}
	for _, card := range cards {
		agent, found := l.Agents.Of(card)
		kind := [2]string{card.Placement(), card.Status}
		if !found || seen[kind] {
			continue
		}
		seen[kind] = true
		in.Cards = append(in.Cards, input.HandoverCard{
			AccessCard: l.Card(card), Agent: agent.ID, Assigned: card.AgentID != "", Status: card.Status,
		})
		if !agent.Listed {
			agents = append(agents, agent)
		}
	}
	for _, agent := range agents {
		if err := l.AddTaker(ctx, in, agent); err != nil {
			return err
		}
	}
	return nil
}
