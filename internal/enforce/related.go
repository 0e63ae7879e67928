package enforce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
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

// related is what a call's parameters name.
type related struct {
	input.CallRelated

	orders map[string]board.WorkOrder // of its cards, by id
	folder string                     // chosen for a subagent; empty if there is none, or it cannot be told
}

// related gathers it by the tool's entry in the table. The config must have loaded.
func (r *run) related(ctx context.Context, call Call, seen input.ToolCall) (*related, error) {
	tool := seen.Entry
	found := &related{orders: map[string]board.WorkOrder{}, CallRelated: input.CallRelated{
		Runtime: call.text("runtime"), Status: strings.ToLower(call.text("status")), Action: call.text("action"),
		NamedAgents: ownersOf(seen.Files), WorkspaceAuthority: r.around.storesAuthority,
	}}
	for _, target := range tool.Targets {
		// OpenClaw may pass over such a value, and then choose another target than the one that was judged.
		if target.Kind != "card" && slices.Contains(call.NotText, target.Param) {
			return nil, fmt.Errorf("the parameter %s of %s is not text", target.Param, tool.Name)
		}
	}
	var cardIDs []string
	for kind, value := range call.targets(tool) {
		var err error
		switch kind {
		case "card":
			cardIDs = append(cardIDs, value)
			cardIDs = append(cardIDs, strings.Split(value, ",")...) // it may be a list
		case "agent":
			found.Agent = agentID(value)
			found.NamedAgents = append(found.NamedAgents, found.Agent)
		case "job":
			err = r.addJob(ctx, found, value)
		case "session":
			err = r.addSession(ctx, found, value)
		case "job session":
			agent := ident.SessionAgent(ident.Fold(strings.TrimPrefix(ident.Fold(value), "session:")))
			found.NamedAgents = append(found.NamedAgents, agentID(agent))
		case "label":
			found.ByLabel = true
		case "folder":
			found.ChoosesFolder, found.folder = true, r.chosenFolder(value)
		case "project":
			found.ChoosesFolder = true
		}
		if err != nil {
			return nil, err
		}
	}
	for _, child := range call.Children {
		found.ChildAgents = append(found.ChildAgents, agentID(child.AgentID))
	}
	if tool.Plugin == "workboard" {
		if err := r.addCards(ctx, found, call, cardIDs); err != nil {
			return nil, err
		}
	}
	r.addAgents(found)
	return found, nil
}

// targets yields each value that names whoever gets text or work, after its kind.
func (c Call) targets(tool input.Tool) iter.Seq2[string, string] {
	return func(yield func(kind, value string) bool) {
		for _, target := range tool.Targets {
			for _, value := range c.values(target.Param) {
				if !yield(target.Kind, value) {
					return
				}
			}
		}
	}
}

// ownersOf lists the other agents in whose workspaces the files would be written.
func ownersOf(files []input.CallFile) (agents []string) {
	for _, file := range files {
		for _, workspace := range file.Workspaces {
			agents = append(agents, workspace.Agent)
		}
	}
	return agents
}

// chosenFolder gives none for a relative path, which starts wherever the Gateway was started.
func (r *run) chosenFolder(name string) string {
	if !filepath.IsAbs(name) && name != "~" && !strings.HasPrefix(filepath.ToSlash(name), "~/") {
		return ""
	}
	return canonical(r.state.Resolve(name))
}

func (r *run) addJob(ctx context.Context, found *related, id string) error {
	inst := r.around.view.inst.Reopen()
	defer inst.Close()
	agents, err := inst.JobAgents(ctx, id)
	found.NamedAgents = append(found.NamedAgents, agents...)
	return err
}

// agentID leaves an empty name empty.
func agentID(name string) string {
	if param.Trim(name) == "" {
		return ""
	}
	return ident.NormalizeAgentID(name)
}

func (r *run) addCards(ctx context.Context, found *related, call Call, ids []string) error {
	if len(ids)+len(call.Children) == 0 && found.Agent == "" {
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
		named, err := board.WorkOrdersWithID(ctx, db, param.Trim(id))
		if err != nil {
			return err
		}
		if len(named) > 0 {
			found.addCards("named", named[0])
			agents = append(agents, named[0].AgentID)
		}
	}
	if found.Agent != "" {
		agents = append(agents, found.Agent, call.text("agentId"))
	}
	if len(agents)+len(call.Children) == 0 {
		return nil
	}
	linked, linkedErr := linkedChildren(ctx, db, call)
	children, childrenErr := board.Readers(ctx, db, call.text("id"), nil)
	ofAgents, agentsErr := board.Readers(ctx, db, "", agents)
	found.addCards("linked", linked...)
	found.addCards("child", r.oneOfEachKind(children)...)
	found.addCards("same_agent", r.oneOfEachKind(ofAgents)...)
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

func (r *run) oneOfEachKind(orders []board.WorkOrder) (distinct []board.WorkOrder) {
	seen := map[string]bool{}
	for _, order := range orders {
		kind := order.Placement()
		if order.ID != r.Run.CardID && !seen[kind] {
			seen[kind] = true
			distinct = append(distinct, order)
		}
	}
	return distinct
}

func (found *related) addCards(relation string, orders ...board.WorkOrder) {
	for _, order := range orders {
		found.orders[order.ID] = order
		found.Cards = append(found.Cards, input.RelatedCard{
			Relation: relation, ID: order.ID, Agent: agentID(order.AgentID), Status: order.Status,
			Authority: input.Stored(order.Access, canonical),
		})
	}
}

func (r *run) addAgents(found *related) {
	config := r.around.config
	found.UnassignedAgent = config.UnassignedAgent
	ids := slices.Concat([]string{found.UnassignedAgent, r.Run.Agent}, found.NamedAgents, found.ChildAgents)
	for _, session := range found.Sessions {
		ids = append(ids, session.Agent)
	}
	for _, card := range found.Cards {
		ids = append(ids, card.Agent)
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		if id == "" {
			continue
		}
		agent := config.Agent(id)
		found.Agents = append(found.Agents, input.RelatedAgent{
			ID: agent.ID, Workspace: canonical(agent.Workspace), Listed: agent.Listed,
			Mode: agent.Sandbox.Mode, WorkspaceAccess: agent.Sandbox.WorkspaceAccess,
		})
	}
}

func canonical(path string) string { return filepath.ToSlash(hostpath.Canon(path)) }
