package audit

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/workboard"
	"github.com/remit/remit/policy"
)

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
