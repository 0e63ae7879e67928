package enforce

import (
	"context"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/enforce/toolpath"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// handover is all that the answer on one target depends on, within one view.
type handover struct {
	giver        *sessionAccess
	agent, route string
	steered      bool
	placement    string // of the target's card
	folder       string
}

// handoverAnswer is the policy's, on whether a target reaches more than its giver.
type handoverAnswer struct {
	Cleared     bool   `json:"cleared"`
	Complete    bool   `json:"complete"`
	Through     string `json:"through"`
	OpensFolder bool   `json:"opensFolder"`

	err error
}

var askHandover = policy.NewQuestion[input.Handover, handoverAnswer]("delegation.answer")

// addTargets adds those to whom the call would give text or work, each compared with the caller.
func (r *run) addTargets(ctx context.Context, in *input.Call, call Call) error {
	namesNobody := len(in.Call.Entry.Targets) == 0 && len(ownersOf(in.Call.Files)) == 0
	if namesNobody || r.around.config == nil { // with no config, the call is refused for that
		return nil
	}
	found, err := r.related(ctx, call, in.Call)
	if err != nil {
		return err
	}
	if found.folder != "" {
		in.Call.Paths = append(in.Call.Paths, found.folder)
		in.Call.Files = append(in.Call.Files, r.fileAt(toolpath.Place{Path: found.folder, Opened: true}, false))
		in.Held = heldAround(r.around.access.Paths, in.Call.Paths)
	}
	in.Related = found.CallRelated
	in.Call.Targets, err = policy.Ask[[]input.CallTarget](ctx, "call.targets", in)
	if err != nil {
		return err
	}
	for i := range in.Call.Targets {
		target := &in.Call.Targets[i]
		card := found.orders[target.ID]
		key := handover{r.around.access, target.Agent, target.Route, target.Steered, card.Placement(), found.folder}
		answer := r.around.view.handovers.get(key, func() handoverAnswer { return r.weigh(ctx, key, card) })
		if answer.err != nil {
			return answer.err
		}
		target.Cleared, target.Through, target.OpensFolder = answer.Cleared, answer.Through, answer.OpensFolder
	}
	return nil
}

// weigh reads the whole roster and the board only if the target's own agent does not settle it.
func (r *run) weigh(ctx context.Context, of handover, card board.WorkOrder) handoverAnswer {
	in := input.Handover{
		Access: r.around.facts, Held: of.giver.Paths,
		Target: input.CallTarget{Agent: of.agent, Route: of.route, Steered: of.steered},
	}
	answer := r.askWith(ctx, &in, func(look *facts.Look) error {
		in.TargetCard, in.Folder = look.Card(card), look.Places.Of(of.folder)
		if of.agent == "" {
			return nil
		}
		return look.AddTaker(ctx, &in, r.around.config.Agent(of.agent))
	})
	if answer.Complete || answer.err != nil {
		return answer
	}
	cards, err := r.board.cards(ctx, r.state, "", false)
	if err != nil {
		return handoverAnswer{err: err}
	}
	var unarchived []board.WorkOrder
	for _, card := range cards {
		if !card.Archived {
			unarchived = append(unarchived, card.WorkOrder)
		}
	}
	return r.askWith(ctx, &in, func(look *facts.Look) error { return look.AddEveryone(ctx, &in, unarchived) })
}

func (r *run) askWith(ctx context.Context, in *input.Handover, gather func(*facts.Look) error) handoverAnswer {
	if err := r.around.view.withLook("", gather); err != nil {
		return handoverAnswer{err: err}
	}
	answer, err := askHandover.Ask(ctx, *in)
	answer.err = err
	return answer
}
