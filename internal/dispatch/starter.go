package dispatch

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/policy"
)

const startMethod = "workboard.cards.start"

// starter takes single cards through the gate to the Gateway.
type starter struct {
	*link
	model string
	// settledStatus is that of a single card, for which no data pass has stored it.
	settledStatus string
	// seen has, by card, the terms to which the caller has bound its start.
	seen map[string]Terms

	rules       *policy.Evaluator
	judge       *gatekeeper.Judge
	refusals    record.Refusals
	unavailable bool // there is no Gateway, and the pass goes on without one
	claims      int  // calls after which the card had been claimed
}

func (d Dispatcher) newStarter(ctx context.Context, model string) (*starter, error) {
	l, err := d.newLink(ctx)
	if err != nil {
		return nil, err
	}
	return &starter{link: l, model: model}, nil
}

func (s *starter) close() {
	s.forgetFacts()
	s.link.close()
}

func (s *starter) forgetFacts() {
	if s.judge != nil {
		s.judge.Close()
		s.judge = nil
	}
}

// connect leaves an agent unconnected: each of its cards is refused.
func (s *starter) connect(ctx context.Context) error {
	if s.Caller.Kind == "agent" {
		_, err := s.endpoint()
		if errors.Is(err, gateway.ErrNotRunning) {
			return nil
		}
		return err
	}
	if err := s.dial(ctx); err != nil {
		return err
	}
	return s.hasWorkboard()
}

func (l *link) hasWorkboard() error {
	if len(l.client.Methods) > 0 && !l.client.Has(startMethod) && !l.startsOnlyBoards() {
		return fmt.Errorf("%w: %s; enable Workboard in OpenClaw, or upgrade it", gateway.ErrUnknownMethod, startMethod)
	}
	return nil
}

// judgeCard puts the verdict into the outcome, and records a refusal.
func (s *starter) judgeCard(
	ctx context.Context, card *board.Card, outcome Outcome,
) (_ Outcome, verdict gatekeeper.Verdict, err error) {
	verdict, err = s.verdict(ctx, card)
	if err != nil {
		outcome = outcome.waiting(causeInterrupted, nil, "it could not be judged")
		return outcome, verdict, fmt.Errorf("card %s: %w", card.ID, err)
	}
	outcome = outcome.judged(verdict)
	if outcome.Outcome == Refused {
		outcome = s.record(ctx, outcome, verdict)
	}
	return outcome, verdict, nil
}

// start judges a card and, if it is allowed, asks the Gateway for its worker. With an error the
// outcome is a waiting one.
func (s *starter) start(ctx context.Context, card *board.Card, outcome Outcome) (Outcome, error) {
	outcome, verdict, err := s.judgeCard(ctx, card, outcome)
	if err != nil || outcome.Outcome == Refused {
		return outcome, err
	}
	if s.DryRun {
		outcome.Outcome = Started
		return outcome, nil
	}
	change, err := s.changeSinceJudged(ctx, card)
	if err != nil {
		return outcome.unread(), err
	}
	if change != "" {
		return outcome.changed(change), nil
	}

	params := map[string]string{"id": card.ID}
	if model := verdict.Input.Dispatch.Model; model != "" {
		params["provider"], params["model"], _ = strings.Cut(model, "/")
	}
	var started Start
	err = s.call(ctx, startMethod, params, &started)
	s.forgetFacts() // a start takes time, and makes containers
	if refusal, ok := errors.AsType[*gateway.Error](err); ok && errors.Is(err, gateway.ErrRefused) {
		return s.refusedByGateway(ctx, outcome, refusal.Error(), verdict), nil
	}
	if err != nil {
		return outcome.unconfirmed(), err
	}
	s.claims++
	outcome.Outcome, outcome.SessionKey, outcome.RunID = Started, started.SessionKey, started.RunID
	return outcome, nil
}

func (s *starter) refusedByGateway(
	ctx context.Context, outcome Outcome, message string, verdict gatekeeper.Verdict,
) Outcome {
	fix := "The card is as it was."
	switch current, err := s.Card(ctx, outcome.CardID); {
	case err != nil:
		s.claims++
		fix = fmt.Sprintf("Look at the card, which the Gateway may have blocked. It could not be read again: %v", err)
	case current.Status == "blocked":
		s.claims++
		fix = "The Gateway has blocked the card; unblock it once the cause is gone."
	}
	return s.record(ctx, outcome.refused(codeGateway, message, fix), verdict)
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
