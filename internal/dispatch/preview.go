package dispatch

import (
	"cmp"
	"context"
	"slices"

	"github.com/remit/remit/internal/board"
)

// Previewed is a card as a preview showed it.
type Previewed struct {
	CardID string `json:"cardId" required:"yes" help:"the card's id"`
	Title  string `json:"title" help:"names the card in its outcome if it is gone"`
	Terms  string `json:"terms" help:"as the preview gave them; a card with none does not start"`
}

// bound reports whether the caller has said which cards may start.
func (o Options) bound() bool { return o.Only != nil || o.Previewed != nil }

// seen gives the terms of each card that the preview listed to start.
func (o Options) seen() map[string]Terms {
	seen := map[string]Terms{}
	for _, card := range o.Previewed {
		if card.Terms != "" {
			seen[card.CardID] = Terms(card.Terms)
		}
	}
	return seen
}

// split parts the cards that may start from the others.
func (o Options) split(cards []*board.Card) (listed, others []*board.Card) {
	seen := o.seen()
	for _, card := range cards {
		if (o.Only == nil || slices.Contains(o.Only, card.ID)) && (o.Previewed == nil || seen[card.ID] != "") {
			listed = append(listed, card)
		} else {
			others = append(others, card)
		}
	}
	return listed, others
}

// offerTerms gives each card that would start the terms under which it was judged.
func (s *starter) offerTerms(ctx context.Context, cards map[string]*board.Card, outcomes []Outcome) (err error) {
	for i, outcome := range outcomes {
		if outcome.Outcome != Started {
			continue
		}
		outcomes[i].Terms, err = s.termsOn(ctx, s.inst, cards[outcome.CardID])
		if err != nil {
			return err
		}
	}
	return nil
}

// accountForAbsent gives an outcome to each card that the caller named, and that the pass did not find ready.
func (s *starter) accountForAbsent(ctx context.Context, options Options, report *Report) (failure error) {
	named := slices.Clone(options.Previewed)
	for _, id := range options.Only {
		named = append(named, Previewed{CardID: id})
	}
	told := map[string]bool{"": true}
	for _, outcome := range report.Outcomes {
		told[outcome.CardID] = true
	}
	for _, absent := range named {
		if told[absent.CardID] {
			continue
		}
		told[absent.CardID] = true
		outcome := Outcome{CardID: absent.CardID, Title: absent.Title}
		card, change, err := s.whereabouts(ctx, absent.CardID, "ready")
		if err != nil {
			failure = cmp.Or(failure, err)
			report.add(outcome.unread())
			continue
		}
		if card != nil {
			outcome.Title = card.Title
		}
		if change == "" && options.Board != "" && card.Board() != options.Board {
			change = "it is now on the board " + card.Board()
		}
		report.add(outcome.changed(cmp.Or(change, "it was not ready when the pass began")))
	}
	return failure
}
