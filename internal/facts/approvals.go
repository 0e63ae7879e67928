package facts

import (
	"context"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/store/approval"
	"github.com/remit/remit/policy"
)

func (j *Judge) approvalFacts(ctx context.Context, card board.WorkOrder) input.Approval {
	if !j.approved.get(struct{}{}, func() bool { return approval.Any(j.inst.State) }) {
		return input.Approval{State: approval.None}
	}
	file, found := approval.Read(j.inst.State, card.ID)
	if !found {
		return input.Approval{State: approval.None}
	}
	status := file.Status(ctx, j.inst.State, j.reach(ctx, card))
	facts := input.Approval{State: status.State, Approver: status.Approver, Reason: status.Reason}
	if !status.ExpiresAt.IsZero() {
		facts.ExpiresAt = status.ExpiresAt.Format(time.RFC3339)
	}
	return facts
}

// Approvals gives every approval as it stands, newest first.
func (j *Judge) Approvals(ctx context.Context) (all []approval.Status, err error) {
	files, err := approval.List(ctx, j.inst.State)
	for _, file := range files {
		all = append(all, j.statusOf(ctx, file))
	}
	return all, err
}

func (j *Judge) statusOf(ctx context.Context, file approval.File) approval.Status {
	var reach approval.Reach
	if cards, err := ReadCards(ctx, j.inst, []string{file.CardID}); err == nil {
		reach = j.reach(ctx, cards[0])
	}
	return file.Status(ctx, j.inst.State, reach)
}

// Approvals are those of an installation, which each method looks at anew.
type Approvals struct {
	Location openclaw.Location
	// PathMap holds HOST=GATEWAY pairs. With none, those stored with the plugin are used.
	PathMap []string
	// Note hears why List found none of them valid.
	Note func(...string)
}

func (a Approvals) look(ctx context.Context, at func(*Judge) error) error {
	inst, err := openclaw.Open(ctx, a.Location, "")
	if err != nil {
		return err
	}
	defer inst.Close()
	j, err := New(inst, Options{PathMap: a.PathMap, Rules: policy.New()})
	if err != nil {
		return err
	}
	defer j.Close()
	return at(j)
}

// List is [Judge.Approvals].
func (a Approvals) List(ctx context.Context) (all []approval.Status, err error) {
	err = a.look(ctx, func(j *Judge) (err error) {
		if j.inst.ConfigErr != nil {
			a.Note(j.inst.ConfigErr.Error())
		}
		all, err = j.Approvals(ctx)
		return err
	})
	return all, err
}

// Of gives the approval of the card with that full id.
func (a Approvals) Of(ctx context.Context, cardID string) (approval.Status, error) {
	status := approval.Status{State: approval.None}
	state, err := openclaw.Locate(a.Location)
	if err != nil {
		return status, err
	}
	if file, found := approval.Read(state, cardID); found {
		err = a.look(ctx, func(j *Judge) error {
			status = j.statusOf(ctx, file)
			return nil
		})
	}
	return status, err
}

// Propose is [approval.Prepare] for the card with that id or prefix.
func (a Approvals) Propose(ctx context.Context, prefix string) (file approval.File, briefing string, err error) {
	err = a.look(ctx, func(j *Judge) (err error) {
		file, briefing, err = j.propose(ctx, prefix)
		return err
	})
	return file, briefing, err
}

func (j *Judge) propose(ctx context.Context, prefix string) (approval.File, string, error) {
	if j.inst.ConfigErr != nil {
		return approval.File{}, "", j.inst.ConfigErr
	}
	cards, err := ReadCards(ctx, j.inst, []string{prefix})
	if err != nil {
		return approval.File{}, "", err
	}
	return approval.Prepare(ctx, j.inst.State, cards[0].ID, j.reach(ctx, cards[0]))
}

// Record stores a proposal that a person has agreed to, unless the card has changed since it was made.
// An earlier approval then stays as it was.
func (a Approvals) Record(ctx context.Context, file approval.File) (approval.Status, error) {
	status := approval.Status{Approval: file.Approval, State: approval.Changed}
	err := a.look(ctx, func(j *Judge) error {
		switch now, _, err := j.propose(ctx, file.CardID); {
		case err != nil:
			status.Changed = []string{"whether it can be approved (" + err.Error() + ")"}
		case now.Digest != file.Digest:
			status.Changed = file.Differences(now)
		default:
			if err := file.Save(j.inst.State); err != nil {
				return err
			}
			status = j.statusOf(ctx, file)
		}
		return nil
	})
	return status, err
}
