package facts

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/policy"
)

// ScratchCard is a card that exists nowhere: restricted to the agent's workspace, with no folder of its own.
func (a *Agents) ScratchCard(agentID string) board.WorkOrder {
	card := board.WorkOrder{
		ID: "scratch", Title: "Confined work for agent " + agentID, AgentID: agentID, Board: "default",
		Workspace: &board.Workspace{Kind: "scratch"}, Access: &policy.Authority{Writable: true},
	}
	if agent, ok := a.Of(card); ok {
		card.Access.Roots = []string{agent.Workspace}
	}
	return card
}

func (p *Paths) cardFacts(card board.WorkOrder) input.Card {
	facts := input.Card{
		ID: card.ID, Title: card.Title, Board: card.Board, Labels: card.Labels, Problem: card.Damage,
		Workspace: input.Workspace{Kind: "none"}, Authority: input.Stored(card.Access, p.Canon),
	}
	if workspace := card.Workspace; workspace != nil {
		source := cmp.Or(workspace.SourcePath, workspace.Path)
		facts.Workspace = input.Workspace{Kind: workspace.Kind, Source: source, Absolute: filepath.IsAbs(source)}
		if source != "" {
			facts.Workspace.Path = p.Canon(source)
		}
	}
	return facts
}

// ambient names what the facts about a card took from remit's own surroundings.
func (a *Agents) ambient(card board.WorkOrder, agent config.Agent, caller input.Caller) []string {
	var more []string
	if caller.Kind == "agent" {
		more = a.inst.Config.Agent(caller.Agent).Ambient
	}
	if card.Access != nil &&
		slices.ContainsFunc(card.Access.Roots, func(root string) bool { return !filepath.IsAbs(root) }) {
		more = append(slices.Clip(more), "the working directory")
	}
	return union(agent.Ambient, more)
}
