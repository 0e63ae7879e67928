package facts

import (
	"context"
	"fmt"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/store/approval"
)

// Approvals holds stored approvals against what their cards' workers can reach now.
type Approvals struct {
	inst   *openclaw.Installation
	paths  *Paths
	agents *Agents
	grants *Grants

	running bool

	exist    memo[struct{}, bool]
	portable memo[struct{}, *config.Config]
}

func (a *Approvals) facts(ctx context.Context, card board.WorkOrder) input.Approval {
	if !a.exist.get(struct{}{}, func() bool { return approval.Any(a.inst.State) }) {
		return input.Approval{State: approval.None}
	}
	file, found := approval.Read(a.inst.State, card.ID)
	if !found {
		return input.Approval{State: approval.None}
	}
	status := file.Status(ctx, a.inst.State, a.Confinement(ctx, card))
	facts := input.Approval{State: status.State, Approver: status.Approver, Reason: status.Reason}
	if !status.ExpiresAt.IsZero() {
		facts.ExpiresAt = status.ExpiresAt.Format(time.RFC3339)
	}
	return facts
}

// All gives every approval as it stands, newest first.
func (a *Approvals) All(ctx context.Context) (all []approval.Status, err error) {
	files, err := approval.List(ctx, a.inst.State)
	for _, file := range files {
		all = append(all, a.Status(ctx, file))
	}
	return all, err
}

// Status says whether an approval still holds.
func (a *Approvals) Status(ctx context.Context, file approval.File) approval.Status {
	var current approval.Confinement
	if cards, err := ReadCards(ctx, a.inst, []string{file.CardID}); err == nil {
		current = a.Confinement(ctx, cards[0])
	}
	return file.Status(ctx, a.inst.State, current)
}

// Propose is [approval.Prepare] for the card with that id or prefix.
func (a *Approvals) Propose(ctx context.Context, prefix string) (approval.File, string, error) {
	if a.inst.ConfigErr != nil {
		return approval.File{}, "", a.inst.ConfigErr
	}
	cards, err := ReadCards(ctx, a.inst, []string{prefix})
	if err != nil {
		return approval.File{}, "", err
	}
	worker := a.inst.Config.Agent(workerOf(a.inst.Config, cards[0]))
	if doubt := a.grants.File().Doubt(worker.ID); doubt != "" {
		return approval.File{}, "", fmt.Errorf("remit cannot tell what the card may reach: %s", doubt)
	}
	return approval.Prepare(ctx, a.inst.State, cards[0].ID, a.Confinement(ctx, cards[0]))
}
