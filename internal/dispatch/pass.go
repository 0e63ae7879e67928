package dispatch

import (
	"cmp"
	"context"

	"github.com/remit/remit/internal/judge"
	"github.com/remit/remit/internal/workboard"
)

// DefaultStarts is how many workers a pass starts unless it is told otherwise.
const DefaultStarts = 3

// Options narrows a pass.
type Options struct {
	Board     string
	MaxStarts int
	// WaitForReview also skips an owner who has a card in review.
	WaitForReview bool
}

// Result is a pass as the Gateway reports one.
type Result struct {
	workboard.Pass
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
	var line queue
	err = d.change(ctx, func(tx *workboard.Tx) (err error) {
		in := workboard.Input{"boardId": options.Board}
		if options.Board, err = in.Board(); err != nil {
			return err
		}
		if report.Pass, err = tx.DataPass(in); err != nil {
			return err
		}
		line, err = readQueue(tx, options)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, damage := range line.damaged {
		outcome := Outcome{CardID: damage.CardID}.refused(codeDamaged, damage.Problem, "Run remit doctor.")
		report.add(s.record(ctx, outcome, judge.Verdict{}))
	}
	err = s.work(ctx, line, cmp.Or(options.MaxStarts, DefaultStarts), report)
	report.GatewayUnavailable = s.unavailable
	return report, err
}

// work gives each card of the queue its outcome.
func (s *starter) work(ctx context.Context, line queue, maxStarts int, report *Report) (failure error) {
	var last *workboard.Card
	for _, card := range line.cards {
		outcome, waits := line.obstacle(card)
		switch {
		case waits:
		case failure != nil:
			outcome = outcome.waiting(causeInterrupted, nil, "the pass ended early")
		case s.unavailable && !s.DryRun:
			outcome = outcome.withoutGateway()
		case len(report.Started) >= maxStarts:
			outcome = outcome.waiting(causeLimit, last, "this pass has made its %d starts, the last for %s", maxStarts, describe(last))
		case s.claims >= 2*maxStarts:
			// Starts that fail after the claim block their cards, and must not empty the board.
			outcome = outcome.waiting(causeLimit, nil, "this pass has made its %d attempts", s.claims)
		default:
			if outcome, failure = s.start(ctx, card, outcome); s.goesWithout(failure) {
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
