package dispatch

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/gatekeeper"
)

// A Gateway without [startMethod] takes only a board, and picks among its ready cards itself.
// So it is given a board only when the gate allows all of those.
const (
	boardMethod        = "workboard.cards.dispatch" // makes up to [DefaultStarts] starts
	limitedBoardMethod = "workboard.cards.dispatchWithOptions"

	onlyBoards = "this Gateway cannot start a single card, and "
)

func (l *link) startsOnlyBoards() bool {
	return l.client != nil && !l.client.Has(startMethod) && l.client.Has(boardMethod)
}

// workByBoard is [starter.work] for such a Gateway.
func (s *starter) workByBoard(ctx context.Context, line queue, maxStarts int, report *Report) (failure error) {
	for rest := slices.Clone(line.cards); len(rest) > 0; {
		boardID := rest[0].Board()
		cards := slices.DeleteFunc(slices.Clone(rest), func(c *board.Card) bool { return c.Board() != boardID })
		rest = slices.DeleteFunc(rest, func(c *board.Card) bool { return c.Board() == boardID })
		outcomes := make([]Outcome, len(cards))
		for i, card := range cards {
			outcome, _ := line.obstacle(card)
			outcomes[i] = outcome.waiting(causeInterrupted, nil, "the pass ended early")
		}
		if failure == nil {
			failure = s.startBoard(ctx, line, cards, maxStarts-len(report.Started), outcomes)
		}
		for _, outcome := range outcomes {
			report.add(outcome)
		}
	}
	return failure
}

// startBoard fills in the outcomes of cards of one board. After an error, some keep what they had.
func (s *starter) startBoard(
	ctx context.Context, line queue, cards []*board.Card, limit int, outcomes []Outcome,
) error {
	var allowed []*board.Card
	for i, card := range cards {
		judged, _, err := s.judgeCard(ctx, card, Outcome{CardID: card.ID, Title: card.Title, Owner: outcomes[i].Owner})
		if err != nil {
			return err
		}
		if judged.Outcome == Refused {
			outcomes[i] = judged
			continue
		}
		outcomes[i].SessionKey, outcomes[i].Warnings, outcomes[i].Worker = judged.SessionKey, judged.Warnings, judged.Worker
		if line.reviews[judged.Owner] == nil {
			allowed = append(allowed, card)
		}
	}
	allowed, err := s.stillAsSeen(ctx, line, allowed)
	if err != nil {
		return err
	}
	hold, err := s.boardHold(ctx, cards[0].Board(), allowed)
	if err != nil {
		return err
	}
	picks := line.picks(allowed)
	if !s.client.Has(limitedBoardMethod) {
		picks = picks[:min(len(picks), DefaultStarts)]
	}
	if hold == nil && (limit < 1 || limit < len(picks) && !s.client.Has(limitedBoardMethod)) {
		hold = &Wait{Cause: causeLimit, Message: onlyBoards + "its board would take more starts than are left"}
	}
	var answer boardAnswer
	switch {
	case hold != nil || len(picks) == 0:
	case s.DryRun:
		for _, card := range picks[:min(len(picks), limit)] {
			answer.Started = append(answer.Started, Start{CardID: card.ID})
		}
	default:
		answer, err = s.callBoard(ctx, cards[0].Board(), limit)
		if err != nil {
			for _, card := range picks {
				i := slices.Index(cards, card)
				outcomes[i] = outcomes[i].unconfirmed()
			}
			return err
		}
	}
	s.settle(ctx, line, cards, answer, hold, outcomes)
	return nil
}

// stillAsSeen reads again the cards whose start is bound to terms. One that has changed is left out, and so holds its
// board back.
func (s *starter) stillAsSeen(ctx context.Context, line queue, cards []*board.Card) (same []*board.Card, err error) {
	for _, card := range cards {
		if _, bound := s.seen[card.ID]; bound && line.changes[card.ID] == "" {
			line.changes[card.ID], err = s.changeSinceJudged(ctx, card)
			if err != nil {
				return nil, err
			}
		}
		if line.changes[card.ID] == "" {
			same = append(same, card)
		}
	}
	return same, nil
}

// boardHold names a card that the Gateway would find ready on the board, and that was not allowed as it now is.
func (s *starter) boardHold(ctx context.Context, boardID string, allowed []*board.Card) (hold *Wait, err error) {
	workOrders := map[string]board.WorkOrder{}
	for _, card := range allowed {
		workOrders[card.ID] = card.WorkOrder()
	}
	err = s.Board.OnCopy(ctx, func(rehearsal board.Store) error {
		// The Gateway begins with a data pass of its own.
		_, now, err := queueAfterDataPass(ctx, rehearsal, Options{Board: boardID})
		if len(now.damaged) > 0 {
			hold = &Wait{Cause: causeBoard, CardID: now.damaged[0].CardID, Message: onlyBoards + "a ready card cannot be read"}
		}
		for _, card := range slices.Backward(now.cards) {
			if !reflect.DeepEqual(workOrders[card.ID], card.WorkOrder()) {
				hold = &Wait{Cause: causeBoard, CardID: card.ID,
					Message: onlyBoards + "might start " + describe(card) + " too; move that one out of ready"}
			}
		}
		return err
	})
	return hold, err
}

type boardAnswer struct {
	Started       []Start
	StartFailures []Failure
}

func (s *starter) callBoard(ctx context.Context, boardID string, limit int) (answer boardAnswer, err error) {
	defer s.forgetFacts()
	if s.client.Has(limitedBoardMethod) {
		err = s.call(ctx, limitedBoardMethod, map[string]any{"boardId": boardID, "maxStarts": limit}, &answer)
	} else {
		err = s.call(ctx, boardMethod, map[string]any{"boardId": boardID}, &answer)
	}
	return answer, err
}

// settle gives each card that was not refused its outcome.
func (s *starter) settle(
	ctx context.Context, line queue, cards []*board.Card, answer boardAnswer, hold *Wait, outcomes []Outcome,
) {
	find := func(id string) int {
		return slices.IndexFunc(cards, func(c *board.Card) bool { return c.ID == id })
	}
	for _, start := range answer.Started {
		i := find(start.CardID)
		if i < 0 {
			s.Note("the Gateway also started card " + start.CardID + ", which became ready after the board was judged")
			continue
		}
		o := &outcomes[i]
		o.Outcome, o.Wait, o.SessionKey, o.RunID = Started, nil, cmp.Or(start.SessionKey, o.SessionKey), start.RunID
		line.holders[o.Owner] = cards[i]
	}
	for _, failure := range answer.StartFailures {
		if i := find(failure.CardID); i >= 0 {
			outcomes[i].Wait = nil
			outcomes[i] = s.refusedByGateway(ctx, outcomes[i], failure.Error, gatekeeper.Verdict{})
		}
	}
	for i, card := range cards {
		if o := &outcomes[i]; o.Outcome == Started || o.Outcome == Refused {
			continue
		}
		obstacle, _ := line.obstacle(card)
		passedOver := &Wait{Cause: causeLimit, Message: "the Gateway did not pick it in this pass"}
		outcomes[i].Outcome, outcomes[i].Wait = Waiting, cmp.Or(obstacle.Wait, hold, passedOver)
	}
}

// picks lists the first card of each owner who is free.
func (q queue) picks(cards []*board.Card) (picked []*board.Card) {
	q.holders = maps.Clone(q.holders)
	for _, card := range cards {
		if outcome, waits := q.obstacle(card); !waits {
			picked, q.holders[outcome.Owner] = append(picked, card), card
		}
	}
	return picked
}
