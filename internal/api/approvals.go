package api

import (
	"context"
	"reflect"
	"slices"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/store/approval"
)

// OnReport is [OnCard] for a worker's report. On a claimed card, what it adds does not void an approval,
// unless the caller is another agent than the card's.
func OnReport[P board.Targeted](name string, step Step[P, *board.Card], summary string) Operation {
	op := OnCard(name, step, summary)
	op.run = func(ctx context.Context, s *Session, params any) (any, error) {
		var added []string
		result, err := OnCard(name, func(tx *tx, in P) (*board.Card, error) {
			before, _ := tx.Card(in.Card().ID) // the step refuses a card that is not there
			after, err := step(tx, in)
			added = nil
			if err != nil || before == nil || before.Metadata.Claim == nil || !approval.Any(s.State) ||
				s.Caller.Agent != "" && s.Caller.Agent != ident.NormalizeAgentID(before.AgentID) {
				return after, err
			}
			added, err = newTexts(tx, before, after)
			return after, err
		}, summary).run(ctx, s, params)
		if err == nil && len(added) > 0 {
			err = approval.NoteReport(s.State, result.(CardResult).Card.ID, added...)
		}
		return result, err
	}
	return op
}

func newTexts(tx *tx, before, after *board.Card) (digests []string, err error) {
	was, err := tx.Instructions(before)
	if err != nil {
		return nil, err
	}
	now, err := tx.Instructions(after)
	for _, entry := range now.Entries {
		if !slices.ContainsFunc(was.Entries, func(old board.Instruction) bool { return reflect.DeepEqual(old, entry) }) {
			for _, text := range entry.Texts {
				digests = append(digests, approval.Digest(text))
			}
		}
	}
	return digests, err
}
