package judge

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/workboard"
	"github.com/remit/remit/policy"
)

// Authority answers the card store's questions about a caller. It reads the config only when it is
// asked, and anew each time, so a process that runs for long follows the config's changes.
type Authority struct {
	Location openclaw.Location
	Caller   Caller
}

// Stamp gives the caller's authority, or refuses a path beyond it.
func (a Authority) Stamp(ctx context.Context, paths ...string) (access *workboard.WorkspaceAccess, err error) {
	err = a.with(ctx, func(j *Judge) error {
		for _, path := range append([]string{""}, paths...) {
			edit, err := j.edit(ctx, workboard.Placement{Workspace: &workboard.Workspace{Kind: "dir", Path: path}})
			access = stored(edit.Caller)
			switch {
			case err != nil:
				return err
			case !access.Unrestricted && len(access.Roots) == 0:
				return j.noAuthority()
			case path != "" && !edit.Reaches:
				return &workboard.Refusal{Message: fmt.Sprintf("%s is outside the caller's authority (%s)", path, strings.Join(access.Roots, ", "))}
			}
		}
		return nil
	})
	return access, err
}

// AfterEdit gives what a card's authority becomes when the caller changes its instructions.
func (a Authority) AfterEdit(ctx context.Context, access *workboard.WorkspaceAccess) (*workboard.WorkspaceAccess, error) {
	err := a.with(ctx, func(j *Judge) error {
		edit, err := j.edit(ctx, workboard.Placement{Access: access})
		if err == nil && edit.Narrows {
			if access = stored(edit.Narrowed); len(edit.Caller.Roots) == 0 {
				return j.noAuthority()
			}
		}
		return err
	})
	return access, err
}

func (a Authority) with(ctx context.Context, ask func(*Judge) error) error {
	inst, err := openclaw.Open(ctx, a.Location, "")
	if err != nil {
		return err
	}
	defer inst.Close()
	j := New(inst, policy.New(), Options{Caller: a.Caller})
	defer j.Close()
	return ask(j)
}

func (j *Judge) edit(ctx context.Context, card workboard.Placement) (policy.Edit, error) {
	in := j.base
	in.Card = j.cardFacts(card)
	return j.rules.Edit(ctx, in)
}

func (j *Judge) noAuthority() error {
	if j.inst.ConfigErr != nil {
		return &workboard.Refusal{Message: "the caller's authority is not known: " + j.inst.ConfigErr.Error()}
	}
	return &workboard.Refusal{Message: fmt.Sprintf("the caller has authority over no folder; is agent %q in the config?", j.base.Caller.Agent)}
}

func stored(authority policy.Authority) *workboard.WorkspaceAccess {
	if authority.Unrestricted {
		return &workboard.WorkspaceAccess{Unrestricted: true}
	}
	access := &workboard.WorkspaceAccess{Roots: []string{}, Writable: authority.Writable}
	for _, root := range authority.Roots {
		access.Roots = append(access.Roots, filepath.FromSlash(root))
	}
	return access
}
