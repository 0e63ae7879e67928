// Package dispatch starts workers on the Gateway for the cards that the gate allows, and follows
// their sessions. Start with [Dispatcher.Pass].
package dispatch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/remit/remit/internal/gateway"
	"github.com/remit/remit/internal/judge"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/workboard"
)

// DefaultStarts is how many workers a pass starts unless it is told otherwise.
const DefaultStarts = 3

// Dispatcher is one caller on one installation.
type Dispatcher struct {
	Location openclaw.Location
	Board    workboard.Store
	Caller   judge.Caller
	PathMap  []string
	Gateway  gateway.Named
	// Timeout bounds each request to the Gateway. Zero is 30 seconds.
	Timeout time.Duration
	// Offline dials nothing, as if no Gateway were running.
	Offline bool
	// DryRun has Pass, Start and Sync give their result and write nothing.
	DryRun bool
	// Note hears of what has no bearing on a result.
	Note func(string)
}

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

// Start starts one card, by its whole id, with no data pass. The model is provider/model or an
// alias, or empty for the agent's own.
func (d Dispatcher) Start(ctx context.Context, id, model string) (Outcome, error) {
	var card, settled *workboard.Card
	var line queue
	// The Gateway settles the card itself, so a card that does not start stays as it was.
	err := d.Board.Rehearse(ctx, func(tx *workboard.Tx) (err error) {
		if card, err = tx.Card(id); err != nil {
			return err
		}
		if settled, err = tx.Settle(card); err != nil {
			return err
		}
		line, err = readHolders(tx, false)
		return err
	})
	if err != nil {
		return Outcome{}, err
	}
	s, err := d.newStarter(ctx, model)
	if err != nil {
		return Outcome{}, err
	}
	defer s.close()
	outcome, waits := line.obstacle(card)
	switch {
	case card.Archived():
		return outcome.refused(codeStatus, "the card is archived", "Restore it first."), nil
	case !slices.Contains([]string{"backlog", "todo", "ready"}, settled.Status):
		return outcome.refused(codeStatus, "a card that is "+settled.Status+" cannot start", "Move it to backlog, todo or ready."), nil
	case len(card.Parents()) > 0 && settled.Status != "ready":
		return outcome.refused(codeStatus, "the card's parents are not all done", "Finish them first."), nil
	case waits:
		return outcome, nil
	}
	if err := s.connect(ctx); err != nil && (!d.DryRun || !s.goesWithout(err)) {
		return Outcome{}, err
	}
	return s.start(ctx, card, outcome)
}

// goesWithout reports whether an error only means that there is no Gateway to start workers, and
// none was named. It says so once.
func (s *starter) goesWithout(err error) bool {
	absent := errors.Is(err, gateway.ErrNotRunning) || errors.Is(err, gateway.ErrUnknownMethod)
	if !absent || s.named().Given() {
		return false
	}
	s.unavailable = true
	s.Note("no worker can start: " + err.Error())
	return true
}

// change writes, unless this is a dry run.
func (d Dispatcher) change(ctx context.Context, run func(*workboard.Tx) error) error {
	if d.DryRun {
		return d.Board.Rehearse(ctx, run)
	}
	return d.Board.Write(ctx, run)
}

// Card reads a card as it is now.
func (d Dispatcher) Card(ctx context.Context, id string) (card *workboard.Card, err error) {
	err = d.Board.Read(ctx, func(tx *workboard.Tx) (err error) {
		card, err = tx.Card(id)
		return err
	})
	return card, err
}
