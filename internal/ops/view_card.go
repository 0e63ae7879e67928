package ops

import (
	"context"
	"errors"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/workboard"
	"github.com/remit/remit/sandbox"
)

// CardView is the result of remit.card. A part that could not be had is absent, and has a problem.
type CardView struct {
	Card        *workboard.Card        `json:"card"`
	Holds       map[string]string      `json:"holds"`
	Diagnostics []workboard.Diagnostic `json:"diagnostics"`
	// Linked describes the cards to which the card's links lead.
	Linked []LinkedCard `json:"linked"`

	JudgedAs        string          `json:"judgedAs"`
	Decision        *gate.Decision  `json:"decision,omitzero"`
	DecisionProblem string          `json:"decisionProblem,omitzero"`
	Sandbox         *sandbox.Report `json:"sandbox,omitzero"`
	SandboxProblem  string          `json:"sandboxProblem,omitzero"`
}

// LinkedCard is the other end of a link.
type LinkedCard struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status string `json:"status"`
}

func viewCard(ctx context.Context, s *Session, in workboard.Input) (any, error) {
	view := &CardView{JudgedAs: s.dispatcherToBe().String()}
	if err := s.Board().Read(ctx, func(tx *tx) error { return view.read(tx, in.Text("id")) }); err != nil {
		return nil, err
	}
	at := s.Location
	report, err := gate.Check(ctx, gate.Options{
		As: view.JudgedAs, StateDir: at.StateDir, Profile: at.Profile, Environ: at.Environ, WorkDir: at.WorkDir, PathMap: s.PathMap, Explain: true,
	}, view.Card.ID)
	if err != nil {
		view.DecisionProblem, view.SandboxProblem = err.Error(), "the card could not be judged"
		return view, ctx.Err()
	}
	view.Decision = &report.Decisions[0]
	if view.Sandbox, err = s.describeSandbox(ctx, *view.Decision); err != nil {
		view.SandboxProblem = err.Error()
	}
	return view, ctx.Err()
}

func (v *CardView) read(tx *tx, prefix string) error {
	id, err := tx.Resolve(prefix)
	if err != nil {
		return err
	}
	if v.Card, err = tx.Card(id); err != nil {
		return err
	}
	if v.Holds, err = tx.Holds(v.Card); err != nil {
		return err
	}
	diagnostics, err := tx.DiagnosticsByCard()
	if err != nil {
		return err
	}
	v.Diagnostics = diagnostics[id]
	linked, err := tx.Cards(workboard.Filter{
		Summary: true, Where: "id IN (SELECT target_card_id FROM workboard_card_links WHERE card_id = ?)", Args: []any{id},
	})
	for _, card := range linked {
		v.Linked = append(v.Linked, LinkedCard{card.ID, card.Title, card.Status})
	}
	return err
}

// describeSandbox looks at the container in which the card's worker would run.
func (s *Session) describeSandbox(ctx context.Context, decision gate.Decision) (*sandbox.Report, error) {
	if decision.Agent == "" {
		return nil, errors.New("it is not known which agent would run the card")
	}
	at := s.Location
	report, err := sandbox.Describe(ctx, sandbox.Options{
		StateDir: at.StateDir, Profile: at.Profile, Environ: at.Environ, WorkDir: at.WorkDir, PathMap: s.PathMap,
		Agent: decision.Agent, Session: openclaw.StoredSessionKey(decision.Agent, decision.SessionKey),
	})
	if err != nil {
		return nil, err
	}
	return &report, nil
}
