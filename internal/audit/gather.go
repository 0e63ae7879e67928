package audit

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/remit/remit/internal/container"
	"github.com/remit/remit/internal/enforcement"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/workboard"
	"github.com/remit/remit/policy"
)

func (r *review) gatherAgents() {
	if r.inst.ConfigErr != nil {
		r.facts.Config.Problem = r.inst.ConfigErr.Error()
		r.missed("agents, their workspaces and the plugin: the config does not load")
		return
	}
	for _, agent := range r.inst.Config.Roster {
		facts := r.judge.Agent(agent)
		facts.Workspace = r.places.of(agent.Workspace)
		for _, bind := range facts.Sandbox.Binds {
			if bind.Source != "" {
				facts.Binds = append(facts.Binds, r.mounts(container.Mount{Source: bind.Source, Target: bind.Target, Writable: bind.Writable})...)
			}
		}
		if sandbox := agent.Sandbox; sandbox.Mode != "off" && sandbox.WorkspaceAccess != "rw" && sandbox.WorkspaceRoot != r.inst.State.Path("sandboxes") {
			facts.Binds = append(facts.Binds,
				policy.AuditMount{Source: r.places.of(sandbox.WorkspaceRoot), Target: sandbox.Docker.Workdir, Writable: sandbox.WorkspaceAccess == "none"})
		}
		r.facts.Agents = append(r.facts.Agents, facts)
		if agent.Sandbox.Mode != "off" && agent.Sandbox.Backend != "docker" {
			r.missed("the sandboxes of agent %s: remit cannot list those of the %s backend", agent.ID, agent.Sandbox.Backend)
		}
		if len(agent.Ambient) > 0 {
			r.unseen("the Gateway's own surroundings: agent %s was resolved with remit's (%s)", agent.ID, strings.Join(agent.Ambient, ", "))
		}
	}
}

func (r *review) gatherBoard(ctx context.Context) {
	path := r.inst.State.Path(openclaw.BoardDB)
	db, err := openclaw.ReadDB(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		r.inst.Notes = append(r.inst.Notes, "the board is empty: "+path+" does not exist; if this state is from an older OpenClaw, run remit doctor")
		return
	}
	var boards []workboard.BoardDefault
	if err == nil {
		defer db.Close()
		var boardsErr error
		r.cards, err = workboard.UnarchivedPlacements(ctx, db)
		boards, boardsErr = workboard.BoardDefaults(ctx, db)
		err = cmp.Or(err, boardsErr)
	}
	if err != nil {
		r.facts.Config.BoardProblem = err.Error()
		r.missed("cards and boards: %s cannot be read", path)
	}
	for _, board := range boards {
		r.facts.Boards = append(r.facts.Boards,
			policy.AuditBoard{ID: board.ID, Name: board.Name, Problem: board.Damage, Folder: r.places.of(folderOf(&board.Workspace))})
	}
	r.groupCards()
}

// folderOf is the host folder that a workspace names, as stored.
func folderOf(workspace *workboard.Workspace) string {
	if workspace == nil || workspace.Kind == "scratch" {
		return ""
	}
	return cmp.Or(workspace.SourcePath, workspace.Path)
}

type groupKey struct {
	agent, problem, kind, folder, worktree, authority, roots string
	writable                                                 bool
}

func (r *review) groupCards() {
	groups := map[groupKey]int{}
	for _, card := range r.cards {
		agent, _ := r.judge.AgentOf(card)
		key := groupKey{agent: agent.ID, problem: card.Damage, kind: "none", folder: folderOf(card.Workspace), authority: "none"}
		if card.Workspace != nil {
			key.kind = card.Workspace.Kind
			if key.folder != "" && card.Workspace.Path != key.folder {
				key.worktree = card.Workspace.Path
			}
		}
		var roots []string
		switch access := card.Access; {
		case access == nil:
		case access.Unrestricted:
			key.authority, key.writable = "unrestricted", true
		default:
			roots = access.Roots
			key.authority, key.writable, key.roots = "restricted", access.Writable, strings.Join(roots, "\x00")
		}
		index, ok := groups[key]
		if !ok {
			index = len(groups)
			groups[key] = index
			r.facts.CardGroups = append(r.facts.CardGroups, r.newGroup(key, roots))
		}
		group := &r.facts.CardGroups[index]
		group.Cards = append(group.Cards, policy.AuditCard{ID: card.ID, Title: card.Title, Board: card.Board, Status: card.Status, Labels: card.Labels})
	}
}

func (r *review) newGroup(key groupKey, roots []string) policy.AuditCardGroup {
	group := policy.AuditCardGroup{
		Agent: key.agent, Problem: key.problem, Kind: key.kind, Folder: r.places.of(key.folder), Worktree: r.places.of(key.worktree),
		Authority: policy.AuditAuthority{Kind: key.authority, Writable: key.writable},
	}
	for _, root := range roots {
		if root != "" {
			group.Authority.Roots = append(group.Authority.Roots, r.places.of(root))
		}
	}
	return group
}

func (r *review) gatherPlugin(ctx context.Context) {
	status := enforcement.Verify(ctx, r.inst)
	plugin := &r.facts.Plugin
	*plugin = policy.AuditPlugin{State: "unverified", Mode: status.Mode, PolicyDigest: status.PolicyDigest, ExpectedPolicyDigest: r.evidence.PolicyDigest}
	switch status.State {
	case enforcement.InForce:
		plugin.State = "in force"
	case enforcement.NotInstalled:
		plugin.State = "absent"
	}
	for _, cause := range status.Causes {
		plugin.Causes = append(plugin.Causes, cause.Message)
		if cause.Code == "gateway.unavailable" {
			r.unseen("the running Gateway: %s", cause.Message)
		}
	}
	for _, warning := range status.Warnings {
		plugin.Doubts = append(plugin.Doubts, warning.Message)
	}
	for _, runner := range status.Ungated {
		plugin.Ungated = append(plugin.Ungated, policy.AuditRunner{Agent: runner.Agent, Model: runner.Model, Runtime: runner.Runtime})
	}
}
