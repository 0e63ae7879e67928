package enforce

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/host/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/sqlite"
)

// targets are the cards and sessions, other than the run's own, that a call would give text or work.
func (r *run) targets(ctx context.Context, call Call, class string) (targets []input.CallTarget, err error) {
	switch class {
	case "send":
		agent := cmp.Or(openclaw.SessionAgent(strings.ToLower(call.text("sessionKey"))), call.text("agentId"))
		return []input.CallTarget{r.sessionTarget(agent, "all")}, nil
	case "spawn":
		target := r.sessionTarget(cmp.Or(call.text("agentId"), r.Run.Agent), "all", "non-main")
		target.Steered = call.text("cwd") != "" || call.text("runtime") == "acp"
		if call.text("runtime") == "acp" {
			target.Sandboxed, target.Authority = false, input.StoredAuthority{Kind: "unrestricted", Writable: true}
		}
		return []input.CallTarget{target}, nil
	case "work":
		// A new card gets its maker's authority, where the release stores any.
		if !r.around.storesAuthority {
			targets = r.newCards(call)
		}
		existing, err := r.existingChildren(ctx, call)
		if err != nil {
			return nil, err
		}
		targets = append(targets, existing...)
	case "card", "move", "reassign":
	default:
		return nil, nil
	}
	finishes := strings.EqualFold(call.text("status"), "done") ||
		slices.Contains([]string{"workboard_complete", "workboard_decompose"}, strings.ToLower(call.Tool))
	var finishers []string // the agents among whose finished cards the call writes
	if finishes {
		finishers = append(finishers, call.text("agentId"))
	}
	parents := strings.Split(call.text("parents"), ",")
	for _, id := range append(parents, call.text("id"), call.text("parentId"), call.text("childId")) {
		id = param.Trim(id)
		if id == "" || id == r.Run.CardID && class != "reassign" {
			continue
		}
		card, err := cardByID(ctx, r.state, id)
		if err != nil {
			return nil, err
		}
		if card.status == "deleted" {
			continue
		}
		card.order.AgentID = cmp.Or(call.text("agentId"), card.agent)
		targets = append(targets, r.card(card.order))
		if finishes || card.status == "done" {
			finishers = append(finishers, card.order.AgentID)
		}
	}
	readers, err := r.readers(ctx, call.text("id"), finishers)
	return append(targets, readers...), err
}

func (r *run) newCards(call Call) (targets []input.CallTarget) {
	children := call.Children
	if len(children) == 0 {
		children = []Child{{AgentID: call.text("agentId")}}
	}
	for _, child := range children {
		targets = append(targets, r.card(board.WorkOrder{ID: "(new)", AgentID: child.AgentID}))
	}
	return targets
}

// existingChildren are the cards that a split would link to its parent, which they would then wait for and quote.
func (r *run) existingChildren(ctx context.Context, call Call) (targets []input.CallTarget, err error) {
	if len(call.Children) == 0 {
		return nil, nil
	}
	var keys []board.ChildKey
	for _, child := range call.Children {
		keys = append(keys, child.ChildKey)
	}
	db, err := sqlite.OpenToRead(ctx, r.state.Path(openclaw.BoardDB))
	if err != nil {
		return nil, err
	}
	defer db.Close()
	cards, err := board.ExistingChildren(ctx, db, call.text("id"), keys)
	for _, card := range cards {
		targets = append(targets, r.card(card))
	}
	return targets, err
}

// readers are the open cards whose prompts would quote a card: its children, and those of the other agents
// among whose finished cards it is. One stands for all that are alike.
func (r *run) readers(ctx context.Context, cardID string, agents []string) (targets []input.CallTarget, err error) {
	agents = slices.DeleteFunc(agents, func(id string) bool {
		return id == "" || openclaw.NormalizeAgentID(id) == r.Run.Agent
	})
	if cardID == r.Run.CardID {
		cardID = ""
	}
	if cardID == "" && len(agents) == 0 {
		return nil, nil
	}
	db, err := sqlite.OpenToRead(ctx, r.state.Path(openclaw.BoardDB))
	if err != nil {
		return nil, err
	}
	defer db.Close()
	cards, err := board.Readers(ctx, db, cardID, agents)
	seen := map[string]bool{}
	for _, card := range cards {
		if kind := fmt.Sprint(card.AgentID, card.Access); card.ID != r.Run.CardID && !seen[kind] {
			seen[kind], targets = true, append(targets, r.card(card))
		}
	}
	return targets, err
}

func (r *run) card(order board.WorkOrder) input.CallTarget {
	if !r.around.storesAuthority {
		order.Access = nil
	}
	card := input.CallTarget{Kind: "card", ID: order.ID, Agent: order.AgentID, Authority: storedAuthority(order.Access)}
	for i, root := range card.Authority.Roots {
		card.Authority.Roots[i] = filepath.ToSlash(hostpath.Canon(root))
	}
	if r.around.config != nil {
		session := r.sessionTarget(cmp.Or(card.Agent, r.around.config.UnassignedAgent), "all", "non-main")
		card.Agent, card.Sandboxed = session.Agent, session.Sandboxed
	}
	return card
}

// sessionTarget describes one of an agent's sessions, which is sandboxed under these modes.
func (r *run) sessionTarget(agentID string, modes ...string) input.CallTarget {
	target := input.CallTarget{
		Kind: "session", ID: "of an unknown agent", Authority: input.StoredAuthority{Kind: "unrestricted", Writable: true},
	}
	if agentID == "" || r.around.config == nil {
		return target
	}
	agent := r.around.config.Agent(agentID)
	target.ID, target.Agent, target.Sandboxed = "of agent "+agent.ID, agent.ID, slices.Contains(modes, agent.Sandbox.Mode)
	if target.Sandboxed {
		roots := []string{filepath.ToSlash(hostpath.Canon(agent.Workspace))}
		target.Authority = input.StoredAuthority{
			Kind: "restricted", Roots: roots, Writable: agent.Sandbox.WorkspaceAccess == "rw",
		}
	}
	return target
}
