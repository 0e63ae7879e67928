package api

import (
	"context"
	"errors"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/approve"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/store/approval"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/sandbox"
)

const maxKeptShown = 1000

// CardView is the result of remit.card. A part that could not be had is absent, and has a problem.
type CardView struct {
	Card        *board.Card        `json:"card"`
	Holds       map[string]string  `json:"holds"`
	Diagnostics []board.Diagnostic `json:"diagnostics"`
	// Linked describes the cards to which the card's links lead.
	Linked []LinkedCard `json:"linked"`
	// Kept has the last entries that were pushed off the card, up to maxKeptShown.
	Kept board.Kept `json:"kept"`

	Approval *approval.Status `json:"approval,omitzero"`

	// Terms bind a start to the card as it is shown here.
	Terms dispatch.Terms `json:"terms,omitzero"`

	// Verdict is the decision in the word that the record of decisions would have.
	Verdict string `json:"verdict,omitzero"`

	JudgedAs        string          `json:"judgedAs"`
	Decision        *gate.Decision  `json:"decision,omitzero"`
	DecisionProblem string          `json:"decisionProblem,omitzero"`
	Cure            *AuthorityCure  `json:"cure,omitzero"`
	Sandbox         *sandbox.Report `json:"sandbox,omitzero"`
	// DispatchSandbox is a second container that the verdict covers: OpenClaw prepares one under the
	// card's own spelling of its session.
	DispatchSandbox *sandbox.Report `json:"dispatchSandbox,omitzero"`
	SandboxProblem  string          `json:"sandboxProblem,omitzero"`
}

// LinkedCard is the other end of a link.
type LinkedCard struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Status   string `json:"status"`
	Archived bool   `json:"archived,omitzero"`
}

func viewCard(ctx context.Context, s *Session, in board.CardID) (any, error) {
	view := &CardView{JudgedAs: s.dispatcherToBe().String()}
	if err := s.Board().Read(ctx, func(tx *tx) error { return view.read(tx, in.ID) }); err != nil {
		return nil, err
	}
	view.Terms, _ = s.Dispatcher().Terms(ctx, view.Card) // with none, the page starts nothing
	view.Card.Metadata.Attempts = s.Dispatcher().Attempts(ctx, view.Card)
	approvals := approve.Approvals{Location: s.Location, PathMap: s.PathMap}
	// The verdict says what keeps remit from looking.
	if found, err := approvals.Of(ctx, view.Card.ID); err == nil && found.State != approval.None {
		view.Approval = &found
	}
	at := s.Location
	report, err := gate.Check(ctx, gate.Options{
		As: view.JudgedAs, StateDir: at.StateDir, Profile: at.Profile, Environ: at.Environ, WorkDir: at.WorkDir,
		PathMap: s.PathMap, Explain: true,
	}, view.Card.ID)
	if err != nil {
		view.DecisionProblem, view.SandboxProblem = err.Error(), "the card could not be judged"
		return view, ctx.Err()
	}
	view.Decision = &report.Decisions[0]
	view.Verdict = record.Verdict(view.Decision.Allow, s.pluginMode(ctx))
	view.Cure = s.authorityCure(ctx, view.Card, view.Decision.Allow)
	if view.Decision.HeldBy != nil {
		return view, ctx.Err() // it has no container
	}
	agent, session := view.Decision.Agent, view.Decision.SessionKey
	stored := ident.StoredSessionKey(agent, session)
	view.Sandbox, err = s.describeSandbox(ctx, agent, stored)
	if err == nil && stored != session {
		view.DispatchSandbox, err = s.describeSandbox(ctx, agent, session)
	}
	if err != nil {
		view.SandboxProblem = err.Error()
	}
	return view, ctx.Err()
}

func (v *CardView) read(tx *tx, prefix string) error {
	id, err := tx.Resolve(prefix)
	if err != nil {
		return err
	}
	v.Card, err = tx.Card(id)
	if err != nil {
		return err
	}
	v.Kept, err = tx.Kept(v.Card, maxKeptShown)
	if err != nil {
		return err
	}
	v.Holds, err = tx.ForbiddenMoves(v.Card)
	if err != nil {
		return err
	}
	diagnostics, err := tx.DiagnosticsByCard()
	if err != nil {
		return err
	}
	v.Diagnostics = diagnostics[id]
	linked, err := tx.Cards(board.Filter{
		Summary: true, Where: "id IN (SELECT target_card_id FROM workboard_card_links WHERE card_id = ?)", Args: []any{id},
	})
	for _, card := range linked {
		v.Linked = append(v.Linked, LinkedCard{card.ID, card.Title, card.Status, card.Archived()})
	}
	return err
}

// describeSandbox looks at the container in which the card's worker would run.
func (s *Session) describeSandbox(ctx context.Context, agent, session string) (*sandbox.Report, error) {
	if agent == "" {
		return nil, errors.New("it is not known which agent would run the card")
	}
	at := s.Location
	report, err := sandbox.Describe(ctx, sandbox.Options{
		StateDir: at.StateDir, Profile: at.Profile, Environ: at.Environ, WorkDir: at.WorkDir, PathMap: s.PathMap,
		Agent: agent, Session: session,
	})
	if err != nil {
		return nil, err
	}
	return &report, nil
}

// pluginMode is the one that the config gives remit's plugin, if any.
func (s *Session) pluginMode(ctx context.Context) string {
	config, err := openclaw.ReadConfig(ctx, s.State)
	if err != nil {
		return ""
	}
	return config.Plugins.GatePlugin().Mode
}
