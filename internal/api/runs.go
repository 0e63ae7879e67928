package api

import (
	"context"
	"errors"
	"time"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/runs/diff"
)

// An answer is one frame, so a diff has to be cut somewhere.
const (
	maxDiffFiles     = 2000
	defaultDiffBytes = 1 << 20
	maxDiffBytes     = 64 << 20
)

var errOperatorsOnly = errors.New(
	"only an operator may read a diff, since it can show files that an agent may not read",
)

type listRunsParams struct {
	CardID string         `json:"cardId" help:"a card's id"`
	Run    string         `json:"run" help:"a run's id, or the start of it"`
	Path   param.Verbatim `json:"path" help:"only runs that changed this file, or something in this folder"`
	Agent  string         `json:"agent" help:"only this agent's runs"`
	Since  param.Moment   `json:"since" help:"only runs that had not ended by then: 90m, 7d, 2026-10-01 or a number of Unix milliseconds"`
	Limit  param.Number   `json:"limit" help:"how many runs to give; 50 unless given"`
}

func listRuns(ctx context.Context, s *Session, in listRunsParams) (runs.Listing, error) {
	since, err := in.Since.Time("since", time.Now())
	if err != nil {
		return runs.Listing{}, err
	}
	return audit.Runs(ctx, s.State, runs.Filter{
		Card: in.CardID, Run: in.Run, Path: string(in.Path), Agent: in.Agent, Since: since,
		Limit: int(max(in.Limit.Or(50), 1)),
	})
}

type diffParams struct {
	Run         string           `json:"run" required:"yes" help:"a run's id, or the start of it"`
	Paths       []param.Verbatim `json:"paths" help:"only these files and folders, from the run's workspace or absolute"`
	ShowSecrets bool             `json:"showSecrets" help:"also show the files that look secret; needs operator.write"`
	MaxBytes    param.Number     `json:"maxBytes" help:"how many bytes of lines to give in all; 1 MiB unless given, and at most 64"`
}

func diffRun(ctx context.Context, s *Session, in diffParams) (diff.Diff, error) {
	if s.Caller.Agent != "" {
		return diff.Diff{}, errOperatorsOnly
	}
	if in.ShowSecrets {
		if err := s.MayWrite(ctx, "showing secrets"); err != nil {
			return diff.Diff{}, err
		}
	}
	book, err := runs.OpenBook(ctx, s.State)
	if err != nil {
		return diff.Diff{}, err
	}
	defer book.Close()
	file, err := book.Find(in.Run)
	if err != nil {
		return diff.Diff{}, err
	}
	options := diff.Options{Location: s.Location, ShowSecrets: in.ShowSecrets}
	for _, path := range in.Paths {
		options.Paths = append(options.Paths, string(path))
	}
	whole, err := diff.Of(ctx, book, file, options)
	if err != nil {
		return diff.Diff{}, err
	}
	return whole.Bounded(maxDiffFiles, int(min(in.MaxBytes.Or(defaultDiffBytes), maxDiffBytes))), ctx.Err()
}
