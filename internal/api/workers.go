package api

import (
	"context"
	"fmt"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/param"
)

// lookTimeout keeps a Gateway that hangs from holding up a question that can do without it.
const lookTimeout = 5 * time.Second

// SessionResult is the result of remit.card.session. Its session is null for a card that has none.
type SessionResult struct {
	Session *dispatch.SessionState `json:"session"`
}

// PassResult is the result of remit.dispatch and its preview.
type PassResult struct {
	*dispatch.Report
	// Problem says why the pass ended early. Workers may have started before that.
	Problem string `json:"problem,omitzero"`
}

// workerOperations give what the Gateway's methods have no room for: every reason, and every card's outcome.
func workerOperations() []Operation {
	return []Operation{
		Define(Read, "remit.gateway", gatewayPresence, "Say whether the Gateway can start workers"),
		Define(Read, "remit.card.session", cardSession, "Show the state of a card's session"),
		Define(Write, "remit.card.run", runCard, "Start a card's worker, or give every reason why not"),
		Define(Write, "remit.card.open", openCard, "Link a card to a new session, without starting work"),
		Define(Write, "remit.card.stop", stopCard, "Abort a card's run and block the card"),
		Define(Write, "remit.card.takeBack", takeBack,
			"End a card's run and its claim, and give it to an agent, if named, that can start it"),
		Define(Write, "remit.dispatch", runPass, "Dispatch, and say what became of every ready card"),
		Define(Read, "remit.dispatch.preview", previewPass, "Say what a dispatch would do"),
	}
}

func (s *Session) onlooker() dispatch.Dispatcher {
	d := s.Dispatcher()
	d.Timeout = lookTimeout
	return d
}

// dispatcherFor gives the dispatcher of a change, or of the question what that change would do.
// A dryRun that is no boolean changes nothing.
func (s *Session) dispatcherFor(dryRun param.Switch) dispatch.Dispatcher {
	if dryRun == param.Absent || dryRun == param.Off {
		return s.Dispatcher()
	}
	d := s.onlooker()
	d.DryRun, d.Note = true, func(string) {}
	return d
}

func gatewayPresence(ctx context.Context, s *Session, _ struct{}) (any, error) {
	return s.onlooker().Presence(ctx), nil
}

func cardSession(ctx context.Context, s *Session, in board.CardID) (any, error) {
	d := s.onlooker()
	card, err := d.Card(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	session, err := d.Session(ctx, card)
	return SessionResult{session}, err
}

type engineParams struct {
	board.CardID
	Engine string `json:"engine" enum:"codex claude" help:"stands for a model, in place of the agent's own"`
}

func engineModel(in engineParams) (string, error) {
	model, known := dispatch.Engines[in.Engine]
	if !known && in.Engine != "" {
		return "", &board.Refusal{Message: fmt.Sprintf("the engine %.40q is neither codex nor claude", in.Engine)}
	}
	return model, nil
}

type runParams struct {
	engineParams
	Terms  *string      `json:"terms" help:"start the card only if it still has these, as remit.card gave them"`
	DryRun param.Switch `json:"dryRun" help:"give the outcome, and start nothing"`
}

func runCard(ctx context.Context, s *Session, in runParams) (any, error) {
	model, err := engineModel(in.engineParams)
	if err != nil {
		return nil, err
	}
	outcome, err := s.dispatcherFor(in.DryRun).StartAsSeen(ctx, in.ID, model, (*dispatch.Terms)(in.Terms))
	if err != nil && outcome.Unconfirmed {
		err = fmt.Errorf("the Gateway did not confirm the start, so the worker may be running: %w", err)
	}
	return outcome, err
}

func openCard(ctx context.Context, s *Session, in engineParams) (any, error) {
	model, err := engineModel(in)
	if err != nil {
		return nil, err
	}
	card, err := s.Dispatcher().Open(ctx, in.ID, in.Engine, model)
	return CardResult{card}, err
}

type stopParams struct {
	board.CardID
	board.WithReason
}

func stopCard(ctx context.Context, s *Session, in stopParams) (any, error) {
	return s.Dispatcher().Stop(ctx, in.ID, in.Reason)
}

type takeBackParams struct {
	board.CardID
	AgentID string       `json:"agentId" help:"an agent of the config"`
	DryRun  param.Switch `json:"dryRun" help:"say whether that agent could start the card, and change nothing"`
}

func takeBack(ctx context.Context, s *Session, in takeBackParams) (any, error) {
	return s.dispatcherFor(in.DryRun).TakeBack(ctx, in.ID, in.AgentID)
}

type previewedParams struct {
	passParams
	Only      param.List                           `json:"only" help:"start no card but these, as a preview listed them"`
	Previewed param.Optional[[]dispatch.Previewed] `json:"previewed" help:"a preview's outcomes; start no card but one that it listed, and that has not changed since"`
}

func runPass(ctx context.Context, s *Session, in previewedParams) (any, error) {
	options, err := in.options()
	if err != nil {
		return nil, err
	}
	// A list that is malformed binds the pass as an empty one does.
	if in.Only.Given {
		options.Only = append([]string{}, in.Only.Items...)
	}
	if in.Previewed.Given {
		options.Previewed = append([]dispatch.Previewed{}, in.Previewed.Value...)
	}
	return pass(ctx, s.Dispatcher(), options)
}

// previewPass dials nothing, so that a reader's preview opens no connection with a writer's scope.
func previewPass(ctx context.Context, s *Session, in passParams) (any, error) {
	options, err := in.options()
	if err != nil {
		return nil, err
	}
	d := s.dispatcherFor(param.On)
	d.Caller, d.Offline, options.OfferTerms = s.dispatcherToBe(), true, true
	result, err := pass(ctx, d, options)
	if err == nil {
		result.GatewayUnavailable = false
	}
	return result, err
}

func pass(ctx context.Context, d dispatch.Dispatcher, options dispatch.Options) (result PassResult, err error) {
	result.Report, err = d.Pass(ctx, options)
	if err != nil && result.Report != nil {
		result.Problem, err = err.Error(), nil
	}
	return result, err
}
