package facts

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/policy"
)

// authority answers the card store's questions about a caller, from one look at the installation.
type authority struct {
	*Paths
	inst     *openclaw.Installation
	base     input.Gate
	widening Widening
}

// Widening says what happens when a caller with more authority than a card sets its workspace.
type Widening struct {
	// ByAnyOperator gives the card the authority of any operator, as a Gateway does. Otherwise the policy decides.
	ByAnyOperator bool
	// Note hears of an authority that widens.
	Note func(string)
}

// OpenAuthority reads the config as it is now. Each operation opens its own, so a process that
// runs for long follows the config's changes.
func OpenAuthority(
	ctx context.Context, location openclaw.Location, caller Caller, widening Widening,
) (board.Authority, error) {
	inst, err := openclaw.Open(ctx, location, "")
	if err != nil {
		return nil, err
	}
	// An edit is judged on the caller and the card alone, with no database and no engine.
	defer inst.Close()
	look := newLook(inst, &Paths{workDir: inst.State.WorkDir}, connect(inst), Options{})
	defer look.Close()
	return authority{look.Paths, inst, look.Installation(caller), widening}, nil
}

// Stamp gives a card's authority once the caller has set its workspace, or refuses a path beyond that.
func (a authority) Stamp(
	ctx context.Context, present *board.WorkspaceAccess, paths ...string,
) (*board.WorkspaceAccess, error) {
	var edit Edit
	for _, path := range append([]string{""}, paths...) {
		var err error
		edit, err = a.edit(ctx, board.WorkOrder{Access: present, Workspace: &board.Workspace{Kind: "dir", Path: path}})
		if err != nil {
			return nil, err
		}
		if a.widening.ByAnyOperator && a.base.Caller.Agent == "" {
			edit.Saved, edit.SavedReaches, edit.Widens = edit.Caller, edit.Reaches, edit.Exceeds
		}
		switch {
		case !edit.Caller.Unrestricted && len(edit.Caller.Roots) == 0:
			return nil, a.noAuthority()
		case path != "" && !edit.Reaches:
			return nil, &board.Refusal{
				Message: fmt.Sprintf("%s is outside the caller's authority (%s)", path, folders(edit.Caller)),
			}
		case path != "" && !edit.SavedReaches:
			return nil, &board.Refusal{
				Message: fmt.Sprintf("%s is outside the card's authority (%s), and only operator.admin may widen that",
					path, folders(edit.Saved)),
			}
		}
	}
	if edit.Widens {
		a.widening.Note("this widens the card's authority to " + folders(edit.Saved))
	}
	return stored(edit.Saved), nil
}

func folders(authority policy.Authority) string {
	if authority.Unrestricted {
		return "the whole host"
	}
	return strings.Join(stored(authority).Roots, ", ")
}

// AfterEdit gives what a card's authority becomes when the caller changes its instructions.
func (a authority) AfterEdit(ctx context.Context, access *board.WorkspaceAccess) (*board.WorkspaceAccess, error) {
	edit, err := a.edit(ctx, board.WorkOrder{Access: access})
	switch {
	case err != nil || !edit.Narrows:
		return access, err
	case len(edit.Caller.Roots) == 0:
		return nil, a.noAuthority()
	}
	return stored(edit.Narrowed), nil
}

func (a authority) edit(ctx context.Context, card board.WorkOrder) (Edit, error) {
	in := a.base
	in.Card = a.cardFacts(card)
	return policy.Ask[Edit](ctx, "gate.edit", in)
}

func (a authority) noAuthority() error {
	if a.inst.ConfigErr != nil {
		return &board.Refusal{Message: "the caller's authority is not known: " + a.inst.ConfigErr.Error()}
	}
	return &board.Refusal{
		Message: fmt.Sprintf("the caller has authority over no folder; is agent %q in the config?", a.base.Caller.Agent),
	}
}

func stored(authority policy.Authority) *board.WorkspaceAccess {
	if authority.Unrestricted {
		return &board.WorkspaceAccess{Unrestricted: true}
	}
	access := &board.WorkspaceAccess{Roots: []string{}, Writable: authority.Writable}
	for _, root := range authority.Roots {
		access.Roots = append(access.Roots, filepath.FromSlash(root))
	}
	return access
}

// Least gives a card's authority cut down to its agent's workspace. The policy never lets that widen it.
func (l *Look) Least(ctx context.Context, card board.WorkOrder, agent openclaw.Agent) (*board.WorkspaceAccess, error) {
	in := input.Gate{Version: input.GateVersion, Card: l.cardFacts(card)}
	in.Caller = input.Caller{Kind: "operator.write", Workspaces: []string{l.Canon(agent.Workspace)}}
	edit, err := policy.Ask[Edit](ctx, "gate.edit", in)
	return stored(edit.Narrowed), err
}
