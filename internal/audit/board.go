package audit

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/approval"
)

func (r *review) gatherBoard(ctx context.Context) {
	path := r.inst.State.Path(statedir.BoardDB)
	legacy := board.HasLegacyCards(ctx, r.inst.State)
	if legacy {
		r.missed("the cards of an older OpenClaw, which are not migrated yet; run %s",
			r.inst.State.Shell().Remit("doctor --fix"))
	}
	db, err := sqlite.OpenToRead(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		if !legacy {
			r.inst.Notes = append(r.inst.Notes, "the board is empty: "+path+" does not exist")
		}
		return
	}
	var boards []board.BoardDefault
	if err == nil {
		defer db.Close()
		var boardsErr error
		r.cards, err = board.UnarchivedWorkOrders(ctx, db)
		boards, boardsErr = board.BoardDefaults(ctx, db)
		err = cmp.Or(err, boardsErr)
	}
	if err != nil {
		r.facts.Config.BoardProblem = err.Error()
		r.missed("cards and boards: %s cannot be read", path)
	}
	for _, board := range boards {
		r.facts.Boards = append(r.facts.Boards,
			input.AuditBoard{
				ID:      board.ID,
				Name:    board.Name,
				Problem: board.Damage,
				Folder:  r.look.Places.Of(cmp.Or(board.Workspace.SourcePath, board.Workspace.Path)),
			})
	}
	r.groupCards()
}

func (r *review) gatherApprovals(ctx context.Context) {
	all, err := r.look.Approvals.All(ctx)
	if err != nil {
		r.missed("approvals: %v", err)
	}
	r.evidence.Approvals, r.approvals = all, map[string]string{}
	for _, found := range all {
		r.approvals[found.CardID] = found.State
	}
}

type groupKey struct {
	agent, problem, kind, folder, worktree, authority, roots string
	writable, done, assigned                                 bool
}

func (r *review) groupCards() {
	groups, rootLists, unlisted := map[groupKey]int{}, map[string][]input.AuditPlace{}, map[string]bool{}
	for _, card := range r.cards {
		agent, known := r.look.Agents.Of(card)
		if known && !agent.Listed && !unlisted[agent.ID] {
			unlisted[agent.ID], r.facts.Unlisted = true, append(r.facts.Unlisted, r.agentFacts(agent))
		}
		key := groupKey{
			agent:     agent.ID,
			problem:   card.Damage,
			kind:      "none",
			authority: "none",
			done:      card.Status == "done",
			assigned:  card.AgentID != "",
		}
		key.folder, key.worktree = facts.CardFolders(card.Workspace)
		if card.Workspace != nil {
			key.kind = card.Workspace.Kind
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
			if rootLists[key.roots] == nil {
				rootLists[key.roots] = r.look.Places.All(roots)
			}
			r.facts.CardGroups = append(r.facts.CardGroups, input.AuditCardGroup{
				Agent: key.agent, Problem: key.problem, Kind: key.kind, Folder: r.look.Places.Of(key.folder),
				Worktree: r.look.Places.Of(key.worktree), Done: key.done, Assigned: key.assigned,
				Authority: input.AuditAuthority{Kind: key.authority, Writable: key.writable, Roots: rootLists[key.roots]},
			})
		}
		group := &r.facts.CardGroups[index]
		group.Cards = append(group.Cards, input.AuditCard{
			ID:       card.ID,
			Title:    card.Title,
			Board:    card.Board,
			Status:   card.Status,
			Labels:   card.Labels,
			Approval: cmp.Or(r.approvals[card.ID], approval.None),
		})
	}
}
