package ops

import (
	"context"
	"fmt"
	"time"

	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/workboard"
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
		{Name: "remit.gateway", Scope: Read, Run: gatewayPresence, Summary: "Say whether the Gateway can start workers"},
		{Name: "remit.card.session", Scope: Read, Params: "id!", Run: cardSession, Summary: "Show the state of a card's session"},
		{Name: "remit.card.run", Scope: Write, Params: "id! engine", Run: runCard, Summary: "Start a card's worker, or give every reason why not"},
		{Name: "remit.card.open", Scope: Write, Params: "id! engine", Run: openCard, Summary: "Link a card to a new session, without starting work"},
		{Name: "remit.card.stop", Scope: Write, Params: "id! reason", Run: stopCard, Summary: "Abort a card's run and block the card"},
		{Name: "remit.dispatch", Scope: Write, Params: "boardId maxStarts", Run: runPass, Summary: "Dispatch, and say what became of every ready card"},
		{Name: "remit.dispatch.preview", Scope: Read, Params: "boardId maxStarts", Run: previewPass, Summary: "Say what a dispatch would do"},
	}
}

func (s *Session) onlooker() dispatch.Dispatcher {
	d := s.Dispatcher()
	d.Timeout = lookTimeout
	return d
}

func gatewayPresence(ctx context.Context, s *Session, _ workboard.Input) (any, error) {
	return s.onlooker().Presence(ctx), nil
}

func cardSession(ctx context.Context, s *Session, in workboard.Input) (any, error) {
	d := s.onlooker()
	card, err := d.Card(ctx, in.Text("id"))
	if err != nil {
		return nil, err
	}
	session, err := d.Session(ctx, card)
	return SessionResult{session}, err
}

func engineModel(in workboard.Input) (string, error) {
	model, known := dispatch.Engines[in.Text("engine")]
	if !known && in.Text("engine") != "" {
		return "", &workboard.Refusal{Message: fmt.Sprintf("the engine %.40q is neither codex nor claude", in.Text("engine"))}
	}
	return model, nil
}

func runCard(ctx context.Context, s *Session, in workboard.Input) (any, error) {
	model, err := engineModel(in)
	if err != nil {
		return nil, err
	}
	return s.Dispatcher().Start(ctx, in.Text("id"), model)
}

func openCard(ctx context.Context, s *Session, in workboard.Input) (any, error) {
	model, err := engineModel(in)
	if err != nil {
		return nil, err
	}
	card, err := s.Dispatcher().Open(ctx, in.Text("id"), in.Text("engine"), model)
	return CardResult{card}, err
}

func stopCard(ctx context.Context, s *Session, in workboard.Input) (any, error) {
	return s.Dispatcher().Stop(ctx, in.Text("id"), in.Text("reason"))
}

func runPass(ctx context.Context, s *Session, in workboard.Input) (any, error) {
	return pass(ctx, s.Dispatcher(), in)
}

// previewPass dials nothing, so that a reader's preview opens no connection with a writer's scope.
func previewPass(ctx context.Context, s *Session, in workboard.Input) (any, error) {
	d := s.Dispatcher()
	d.Caller, d.DryRun, d.Offline, d.Note = s.dispatcherToBe(), true, true, func(string) {}
	result, err := pass(ctx, d, in)
	if err == nil {
		result.GatewayUnavailable = false
	}
	return result, err
}

func pass(ctx context.Context, d dispatch.Dispatcher, in workboard.Input) (result PassResult, err error) {
	options, err := passOptions(in)
	if err != nil {
		return result, err
	}
	if result.Report, err = d.Pass(ctx, options); err != nil && result.Report != nil {
		result.Problem, err = err.Error(), nil
	}
	return result, err
}
