package dispatch

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/remit/remit/internal/gateway"
	"github.com/remit/remit/internal/judge"
	"github.com/remit/remit/internal/workboard"
	"github.com/remit/remit/policy"
)

const startMethod = "workboard.cards.start"

// starter takes single cards through the gate to the Gateway.
type starter struct {
	*link
	model string

	rules       *policy.Evaluator
	judge       *judge.Judge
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
	if len(l.client.Methods) > 0 && !l.client.Has(startMethod) {
		return fmt.Errorf("%w: %s; enable Workboard in OpenClaw, or upgrade it", gateway.ErrUnknownMethod, startMethod)
	}
	return nil
}

// start judges a card and, if it is allowed, asks the Gateway for its worker. With an error the
// outcome is a waiting one.
func (s *starter) start(ctx context.Context, card *workboard.Card, outcome Outcome) (Outcome, error) {
	verdict, model, err := s.verdict(ctx, card)
	if err != nil {
		return outcome.waiting(causeInterrupted, nil, "it could not be judged"), fmt.Errorf("card %s: %w", card.ID, err)
	}
	outcome.SessionKey, outcome.Warnings = verdict.Input.Session.Key, verdict.Decision.Warnings
	if outcome.Reasons = verdict.Decision.Reasons; !verdict.Decision.Allow {
		outcome.Outcome = Refused
		return s.record(ctx, outcome, verdict), nil
	}
	if s.DryRun {
		outcome.Outcome = Started
		return outcome, nil
	}
	if current, err := s.Card(ctx, card.ID); err != nil || !reflect.DeepEqual(current.Placement(), card.Placement()) {
		return outcome.waiting(causeChanged, nil, "it changed while it was being judged"), ctx.Err()
	}

	params := map[string]string{"id": card.ID}
	if model != "" {
		params["provider"], params["model"], _ = strings.Cut(model, "/")
	}
	var started Start
	err = s.call(ctx, startMethod, params, &started)
	s.forgetFacts() // a start takes time, and makes containers
	if refusal, ok := errors.AsType[*gateway.Error](err); ok && errors.Is(err, gateway.ErrRefused) {
		fix := "The card is as it was."
		if current, err := s.Card(ctx, card.ID); err == nil && current.Status == "blocked" {
			s.claims++
			fix = "The Gateway has blocked the card; unblock it once the cause is gone."
		}
		return s.record(ctx, outcome.refused(codeGateway, refusal.Error(), fix), verdict), nil
	}
	if err != nil {
		return outcome.waiting(causeInterrupted, nil, "the Gateway did not confirm the start; look at the card"), err
	}
	s.claims++
	outcome.Outcome, outcome.SessionKey, outcome.RunID = Started, started.SessionKey, started.RunID
	return outcome, nil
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
