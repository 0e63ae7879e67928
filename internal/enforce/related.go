package enforce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/sqlite"
)

// related gathers what a call's parameters name, by the tool's entry in the table.
func (r *run) related(ctx context.Context, call Call, tool input.Tool) (input.CallRelated, error) {
	related := input.CallRelated{
		Runtime: call.text("runtime"), Status: strings.ToLower(call.text("status")),
		WorkspaceAuthority: r.around.storesAuthority,
	}
	var cardIDs []string
	for _, target := range tool.Targets {
		value := call.text(target.Param)
		if value == "" {
			continue
		}
		switch target.Kind {
		case "card":
			cardIDs = append(cardIDs, value)
			cardIDs = append(cardIDs, strings.Split(value, ",")...) // it may be a list
		case "agent":
			related.Agent = agentID(value)
		case "session":
			related.SessionAgent = agentID(ident.SessionAgent(strings.ToLower(value)))
		case "folder", "project":
			related.ChoosesFolder = true
		}
	}
	for _, child := range call.Children {
		related.ChildAgents = append(related.ChildAgents, agentID(child.AgentID))
	}
	if err := r.addCards(ctx, &related, call, cardIDs); err != nil {
		return input.CallRelated{}, err
	}
	r.addAgents(&related)
	return related, nil
}

// agentID leaves an empty name empty.
func agentID(name string) string {
	if param.Trim(name) == "" {
		return ""
	}
	return ident.NormalizeAgentID(name)
}

func (r *run) addCards(ctx context.Context, related *input.CallRelated, call Call, ids []string) error {
	if len(ids)+len(call.Children) == 0 && related.Agent == "" {
		return nil
	}
	db, err := sqlite.OpenToRead(ctx, r.state.Path(statedir.BoardDB))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer db.Close()
	var agents []string // as stored
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		found, err := board.WorkOrdersWithID(ctx, db, param.Trim(id))
		if err != nil {
			return err
		}
		if len(found) > 0 {
			related.Cards = append(related.Cards, relatedCard("named", found[0]))
			agents = append(agents, found[0].AgentID)
		}
	}
	if related.Agent != "" {
		agents = append(agents, related.Agent, call.text("agentId"))
	}
	if len(agents)+len(call.Children) == 0 {
		return nil
	}
	linked, linkedErr := linkedChildren(ctx, db, call)
	for _, card := range linked {
		related.Cards = append(related.Cards, relatedCard("linked", card))
	}
	children, childrenErr := board.Readers(ctx, db, call.text("id"), nil)
	ofAgents, agentsErr := board.Readers(ctx, db, "", agents)
	related.Cards = append(related.Cards, r.oneOfEachKind("child", children)...)
	related.Cards = append(related.Cards, r.oneOfEachKind("same_agent", ofAgents)...)
	return cmp.Or(linkedErr, childrenErr, agentsErr)
}

// linkedChildren are the existing cards that a split would link to its parent.
func linkedChildren(ctx context.Context, db sqlite.Querier, call Call) ([]board.WorkOrder, error) {
	if len(call.Children) == 0 {
		return nil, nil
	}
	var keys []board.ChildKey
	for _, child := range call.Children {
		keys = append(keys, child.ChildKey)
	}
	return board.ExistingChildren(ctx, db, call.text("id"), keys)
}

func (r *run) oneOfEachKind(relation string, orders []board.WorkOrder) (cards []input.RelatedCard) {
	seen := map[string]bool{}
	for _, order := range orders {
		kind := fmt.Sprint(order.AgentID, order.Access)
		if order.ID != r.Run.CardID && !seen[kind] {
			seen[kind] = true
			cards = append(cards, relatedCard(relation, order))
		}
	}
	return cards
}

func relatedCard(relation string, order board.WorkOrder) input.RelatedCard {
	return input.RelatedCard{
		Relation: relation, ID: order.ID, Agent: agentID(order.AgentID), Status: order.Status,
		Authority: input.Stored(order.Access, canonical),
	}
}

func (r *run) addAgents(related *input.CallRelated) {
	config := r.around.config
	if config == nil {
		return
	}
	related.UnassignedAgent = config.UnassignedAgent
	ids := []string{related.Agent, related.SessionAgent, related.UnassignedAgent, r.Run.Agent}
	ids = append(ids, related.ChildAgents...)
	for _, card := range related.Cards {
		ids = append(ids, card.Agent)
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		if id == "" {
			continue
		}
		agent := config.Agent(id)
		related.Agents = append(related.Agents, input.RelatedAgent{
			ID: agent.ID, Workspace: canonical(agent.Workspace),
			Mode: agent.Sandbox.Mode, WorkspaceAccess: agent.Sandbox.WorkspaceAccess,
		})
	}
}

func canonical(path string) string { return filepath.ToSlash(hostpath.Canon(path)) }
