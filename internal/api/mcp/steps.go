package mcp

import (
	"context"
	"fmt"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
)

// The functions here run the tools that do more than a Gateway's method.

type listParams struct {
	board.OverviewParams
	Refresh bool `json:"refreshDiagnostics" help:"store fresh diagnostics first"`
}

type listResult struct {
	Cards []board.Overview `json:"cards"`
}

func (t *confinement) list(ctx context.Context, s *api.Session, in listParams) (result listResult, err error) {
	if in.Refresh {
		if t != nil {
			return result, t.refuse("refreshDiagnostics writes to other cards")
		}
		if _, err := s.Call(ctx, "workboard.cards.diagnostics.refresh", nil); err != nil {
			return result, err
		}
	}
	err = s.Board().Read(ctx, func(tx *tx) (err error) {
		result.Cards, err = tx.Overviews(in.OverviewParams)
		return err
	})
	return result, err
}

func dataPass(ctx context.Context, s *api.Session, in board.OnBoard) (board.Pass, error) {
	boardID, err := in.Board()
	if err != nil {
		return board.Pass{}, err
	}
	return s.Board().DataPass(ctx, boardID)
}

type readResult struct {
	Card          *board.Card `json:"card"`
	WorkerContext string      `json:"workerContext"`
}

func read(tx *tx, in board.CardID) (result readResult, err error) {
	result.Card, err = tx.Card(in.ID)
	if err != nil {
		return result, err
	}
	result.WorkerContext, err = tx.WorkerContext(result.Card)
	return result, err
}

func check(ctx context.Context, s *api.Session, in board.CardID) (any, error) {
	return gate.Check(ctx, gate.Options{
		As: s.Caller.String(), Explain: true, PathMap: s.PathMap,
		StateDir: s.Location.StateDir, Profile: s.Location.Profile, Environ: s.Location.Environ, WorkDir: s.Location.WorkDir,
	}, in.ID)
}

// onClaimed is an operation that refuses a card which nobody has claimed.
func onClaimed[P board.Targeted](step api.Step[P, *board.Card]) api.Operation {
	return api.OnCard("", func(tx *tx, in P) (*board.Card, error) {
		card, err := tx.Changeable(in.Card())
		if err != nil {
			return nil, err
		}
		if card.Metadata.Claim == nil {
			return nil, fmt.Errorf("card %s is not claimed; call workboard_claim first", card.ID)
		}
		return step(tx, in)
	}, "")
}

type proofResult struct {
	Card    *board.Card `json:"card"`
	ProofID string      `json:"proofId"`
}

func prove(tx *tx, in board.ProofParams) (proofResult, error) {
	card, err := tx.AddProofWithArtifact(in)
	if err != nil {
		return proofResult{}, err
	}
	proof := card.Metadata.Proof
	return proofResult{card, proof[len(proof)-1].ID}, nil
}
