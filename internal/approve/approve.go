// Package approve proposes, records and lists a person's consent to a card.
package approve

import (
	"context"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/approval"
)

// Approvals are those of an installation, which each method looks at anew.
type Approvals struct {
	Location statedir.Location
	// PathMap holds HOST=GATEWAY pairs. With none, those stored with the plugin are used.
	PathMap []string
	// Note hears why List found none of them valid.
	Note func(...string)
}

func (a Approvals) look(ctx context.Context, at func(*openclaw.Installation, *facts.Approvals) error) error {
	inst, err := openclaw.Open(ctx, a.Location, "")
	if err != nil {
		return err
	}
	defer inst.Close()
	look, err := facts.NewLook(inst, facts.Options{PathMap: a.PathMap})
	if err != nil {
		return err
	}
	defer look.Close()
	return at(inst, look.Approvals)
}

// List gives every approval as it stands, newest first.
func (a Approvals) List(ctx context.Context) (all []approval.Status, err error) {
	err = a.look(ctx, func(inst *openclaw.Installation, approvals *facts.Approvals) (err error) {
		if inst.ConfigErr != nil {
			a.Note(inst.ConfigErr.Error())
		}
		all, err = approvals.All(ctx)
		return err
	})
	return all, err
}

// Of gives the approval of the card with that full id.
func (a Approvals) Of(ctx context.Context, cardID string) (approval.Status, error) {
	status := approval.Status{State: approval.None}
	state, err := statedir.Locate(a.Location)
	if err != nil {
		return status, err
	}
	if file, found := approval.Read(state, cardID); found {
		err = a.look(ctx, func(_ *openclaw.Installation, approvals *facts.Approvals) error {
			status = approvals.Status(ctx, file)
			return nil
		})
	}
	return status, err
}

// Propose is [approval.Prepare] for the card with that id or prefix.
func (a Approvals) Propose(ctx context.Context, prefix string) (file approval.File, briefing string, err error) {
	err = a.look(ctx, func(_ *openclaw.Installation, approvals *facts.Approvals) (err error) {
		file, briefing, err = approvals.Propose(ctx, prefix)
		return err
	})
	return file, briefing, err
}

// Record stores a proposal that a person has agreed to, unless the card has changed since it was made.
// An earlier approval then stays as it was.
func (a Approvals) Record(ctx context.Context, file approval.File) (approval.Status, error) {
	status := approval.Status{Approval: file.Approval, State: approval.Changed}
	err := a.look(ctx, func(inst *openclaw.Installation, approvals *facts.Approvals) error {
		now, _, err := approvals.Propose(ctx, file.CardID)
		switch {
		case err != nil:
			status.Changed = []string{"whether it can be approved (" + err.Error() + ")"}
		case now.Digest != file.Digest || len(file.Differences(now)) > 0:
			status.Changed = file.Differences(now)
		default:
			if err := file.Save(inst.State); err != nil {
				return err
			}
			status = approvals.Status(ctx, file)
		}
		return nil
	})
	return status, err
}
