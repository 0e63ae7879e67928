package mcp

import (
	"context"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/workboard"
)

func list(ctx context.Context, a *agent, in workboard.Input) (any, error) {
	if in["refreshDiagnostics"] == true {
		if a.tie != nil {
			return nil, a.tie.refuse("refreshDiagnostics writes to other cards")
		}
		if _, err := operation("cards.diagnostics.refresh")(ctx, a, nil); err != nil {
			return nil, err
		}
	}
	var result struct {
		Cards []workboard.Overview `json:"cards"`
	}
	err := a.session.Board().Read(ctx, func(tx *tx) (err error) {
		result.Cards, err = tx.Overviews(in)
		return err
	})
	return result, err
}

func read(ctx context.Context, a *agent, in workboard.Input) (any, error) {
	var result struct {
		Card          *workboard.Card `json:"card"`
		WorkerContext string          `json:"workerContext"`
	}
	err := a.session.Board().Read(ctx, func(tx *tx) (err error) {
		if result.Card, err = tx.Card(in.Text("id")); err == nil {
			result.WorkerContext, err = tx.WorkerContext(result.Card)
		}
		return err
	})
	return result, err
}

func check(ctx context.Context, a *agent, in workboard.Input) (any, error) {
	s := a.session
	return gate.Check(ctx, gate.Options{
		As: s.Caller.String(), Explain: true, PathMap: s.PathMap,
		StateDir: s.Location.StateDir, Profile: s.Location.Profile, Environ: s.Location.Environ, WorkDir: s.Location.WorkDir,
	}, in.Text("id"))
}
