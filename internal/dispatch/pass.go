package dispatch

import (
	"cmp"
	"context"

	"github.com/remit/remit/internal/board"
)

// DefaultStarts is how many workers a pass starts unless it is told otherwise.
const DefaultStarts = 3

// Options narrows a pass.
type Options struct {
	Board     string
	MaxStarts int
	// WaitForReview also skips an owner who has a card in review.
	WaitForReview bool
	// Only, unless it is nil, has the ids of the cards that may start. The others are just judged.
	Only []string
	// Previewed, unless it is nil, has the cards that a preview showed. Each gets an outcome, and no card starts but
	// one that still has the terms given here.
	Previewed []Previewed
	// OfferTerms has a dry run give the terms of each card that would start.
	OfferTerms bool
	// ResultOnly spares a caller who reads no outcomes the verdicts on the cards that wait.
	ResultOnly bool
}

// Result is a pass as the Gateway reports one.
type Result struct {
	board.Pass
	Started       []Start   `json:"started"`
	StartFailures []Failure `json:"startFailures"`
}

// Report is a pass with what became of every ready card.
type Report struct {
	Result
	Outcomes           []Outcome `json:"outcomes"`
	GatewayUnavailable bool      `json:"gatewayUnavailable,omitzero"`
	DryRun             bool      `json:"dryRun,omitzero"`
}

// Pass runs the data pass and starts ready cards. A failure after the data pass comes with the
// report so far, since workers may have started.
func (d Dispatcher) Pass(ctx context.Context, options Options) (*Report, error) {
	s, err := d.newStarter(ctx, "")
	if err != nil {
		return nil, err
	}
	defer s.close()
	if err := s.connect(ctx); err != nil && !s.goesWithout(err) {
		return nil, err
	}
	report := &Report{DryRun: d.DryRun}
	options.Board, err = (board.OnBoard{BoardID: options.Board}).Board()
	if err != nil {
		return nil, err
	}
	var line queue
	err = d.change(ctx, func(store board.Store) (err error) {
		report.Pass, line, err = queueAfterDataPass(ctx, store, options)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, card := range report.SentBack {
		why := "a card that it depends on is not done"
		if card.Status == "scheduled" {
			why = "its time has not come"
		}
		report.add(Outcome{CardID: card.ID, Title: card.Title}.waiting(
			causeSentBack, nil, "it went back to %s, because %s", card.Status, why,
		))
	}
	for _, damage := range line.damaged {
		outcome, err := s.refuseDamaged(ctx, damage)
		if err != nil {
			return nil, err
		}
		report.add(outcome)
	}
	err = s.workThrough(ctx, line, options, report)
	err = cmp.Or(err, s.accountForAbsent(ctx, options, report))
	d.explain(ctx, line, report.Outcomes...)
	report.GatewayUnavailable = s.unavailable
	return report, err
}

// workThrough gives every card of the queue its outcome, even after an error.
func (s *starter) workThrough(ctx context.Context, line queue, options Options, report *Report) error {
	ready := map[string]*board.Card{}
	for _, card := range line.cards {
		ready[card.ID] = card
	}
	var others []*board.Card
	line.cards, others = options.split(line.cards)
	s.seen = options.seen()
	work := s.work
	if s.startsOnlyBoards() {
		work = s.workByBoard
	}
	// Each start looks at its card again, so a failure here lets no change through.
	err := s.noteChanges(ctx, line)
	err = cmp.Or(err, work(ctx, line, cmp.Or(options.MaxStarts, DefaultStarts), report))
	err = cmp.Or(err, s.passOver(ctx, line, others, report))
	onlyDataPass := s.unavailable && !s.DryRun && !options.bound()
	if err == nil && !options.ResultOnly && !onlyDataPass {
		err = s.judgeWaiting(ctx, ready, report.Outcomes)
	}
	if err == nil && options.OfferTerms {
		err = s.offerTerms(ctx, ready, report.Outcomes)
	}
	return err
}

func queueAfterDataPass(
	ctx context.Context, store board.Store, options Options,
) (pass board.Pass, line queue, err error) {
	pass, err = store.DataPass(ctx, options.Board)
	if err != nil {
		return pass, line, err
	}
	err = store.Read(ctx, func(tx *board.Tx) (err error) {
		line, err = readQueue(tx, options)
		return err
	})
	return pass, line, err
}

// work gives each card of the queue its outcome.
func (s *starter) work(ctx context.Context, line queue, maxStarts int, report *Report) (failure error) {
	var last *board.Card
	for _, card := range line.cards {
		outcome, waits := line.obstacle(card)
		switch {
		case waits:
		case failure != nil:
			outcome = outcome.waiting(causeInterrupted, nil, "the pass ended early")
		case s.unavailable && !s.DryRun:
			outcome = outcome.withoutGateway()
		case len(report.Started) >= maxStarts:
			outcome = outcome.waiting(causeLimit, last, "this pass has made its %d starts, the last for %s",
				maxStarts, describe(last))
		case s.claims >= 2*maxStarts:
			// Starts that fail after the claim block their cards, and must not empty the board.
			outcome = outcome.waiting(causeLimit, nil, "this pass has made its %d attempts", s.claims)
		default:
			outcome, failure = s.start(ctx, card, outcome)
			if s.goesWithout(failure) {
				outcome, failure = outcome.withoutGateway(), nil
			}
			if outcome.Outcome == Started {
				last, line.holders[outcome.Owner] = card, card
			}
		}
		report.add(outcome)
	}
	return failure
}

// passOver gives their outcomes to cards that may not start.
func (s *starter) passOver(ctx context.Context, line queue, cards []*board.Card, report *Report) (failure error) {
	for _, card := range cards {
		outcome, waits := line.obstacle(card)
		if !waits && failure == nil {
			outcome, _, failure = s.judgeCard(ctx, card, outcome)
		}
		if outcome.Outcome == "" {
			outcome = outcome.waiting(causeUnlisted, nil, "the preview did not list it to start")
		}
		report.add(outcome)
	}
	return failure
}

// judgeWaiting adds the verdict on each ready card whose turn did not come.
func (s *starter) judgeWaiting(ctx context.Context, ready map[string]*board.Card, outcomes []Outcome) (err error) {
	for i, outcome := range outcomes {
		card := ready[outcome.CardID]
		if card == nil || outcome.Outcome != Waiting || outcome.Worker != nil {
			continue
		}
		outcomes[i], err = s.judgeOutOfTurn(ctx, card, outcome)
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Report) add(o Outcome) {
	r.Outcomes = append(r.Outcomes, o)
	switch o.Outcome {
	case Started:
		r.Started = append(r.Started, o.Start())
		r.Count++
	case Refused:
		r.StartFailures = append(r.StartFailures, Failure{CardID: o.CardID, Title: o.Title, Error: o.Why()})
		r.Count++
	}
}
