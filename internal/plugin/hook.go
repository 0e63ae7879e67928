package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/decisions"
	"github.com/remit/remit/internal/gateway"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/rulefiles"
)

// Together these stay under the 12 s after which index.js kills the process.
const (
	judgeTimeout  = 7 * time.Second
	blockTimeout  = 3 * time.Second
	recordTimeout = time.Second
)

// Codes for a run that could not be put to the policy, or is not the run that the policy judged.
const (
	codeNoCard   = "run.no_card"
	codeMismatch = "run.mismatch"
	codeUnjudged = "run.unjudged"
)

// Hook answers one request of the plugin. The location is used if the request names no state
// directory. An error means that there is no verdict, which the plugin takes as a refusal.
func Hook(ctx context.Context, request HookRequest, where openclaw.Location) (HookAnswer, error) {
	if request.StateDir != "" {
		where.StateDir, where.Profile = request.StateDir, ""
	}
	inst, err := openclaw.Open(ctx, where, "")
	if err != nil {
		return HookAnswer{}, err
	}
	defer inst.Close()
	options := gate.Options{
		StateDir: where.StateDir, Profile: where.Profile, Environ: where.Environ, WorkDir: where.WorkDir,
		PathMap: request.PathMap, As: request.Run.caller(), Model: request.Run.model(), Starting: true,
	}
	digest, err := gate.PolicyDigest(options)
	if request.Ask == askStatus {
		return HookAnswer{Version: hookVersion, Policy: digest}, err
	}

	// A policy that has no digest cannot judge either, and that is recorded below.
	record := decisions.Record{
		ID: decisions.NewID(), Source: decisions.SourceHook, Mode: request.mode(), PolicyDigest: digest,
		Caller: options.As, Agent: request.Run.agent(), SessionKey: request.Run.SessionKey, RunID: request.Run.RunID,
	}
	held := judgeRun(ctx, inst, options, request.Run, &record)
	answer := HookAnswer{Version: hookVersion, Allow: record.Allow, Policy: record.PolicyDigest}
	if !record.Allow {
		// Any agent can read a card, so the reasons' paths and names stay in the record.
		answer.Message = fmt.Sprintf("remit refused this run: %s (decision %s)", strings.Join(record.Codes(), ", "), record.ID)
	}
	if !record.Allow && held && record.Mode == decisions.ModeEnforce {
		if err := blockCard(ctx, inst, record.CardID, answer.Message); err != nil {
			answer.Problems = append(answer.Problems, fmt.Sprintf("card %s could not be blocked: %v", record.CardID, err))
		} else {
			record.Blocked = true
		}
	}
	// A rule that has been enforced must not vanish unnoticed.
	if err := rulefiles.Remember(inst.State); err != nil {
		answer.Problems = append(answer.Problems, fmt.Sprintf("the operator's rules could not be registered: %v", err))
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	if _, err := decisions.Append(ctx, inst.State, record); err != nil {
		answer.Problems = append(answer.Problems, fmt.Sprintf("decision %s could not be recorded: %v", record.ID, err))
	}
	return answer, nil
}

// judgeRun puts the verdict into the record, and reports whether the run holds the record's card.
func judgeRun(ctx context.Context, inst *openclaw.Installation, options gate.Options, run hookRun, record *decisions.Record) (held bool) {
	ctx, cancel := context.WithTimeout(ctx, judgeTimeout)
	defer cancel()
	refuse := func(code, message string) {
		record.Allow = false
		record.Reasons = append(record.Reasons, decisions.Reason{Code: code, Message: message})
	}

	card, err := findRunCard(ctx, inst.State, run)
	record.CardID, record.Title = card.id, card.title
	var report gate.Report
	if err == nil {
		report, err = gate.Check(ctx, options, card.id)
	}
	switch {
	case errors.Is(err, gate.ErrNoCard):
		refuse(codeNoCard, err.Error())
	case errors.Is(err, errMismatch):
		refuse(codeMismatch, err.Error())
	case err != nil:
		refuse(codeUnjudged, err.Error())
	case report.Decisions[0].CardID != card.id: // Check also takes a prefix
		refuse(codeNoCard, "the card is no longer there")
	default:
		decision := report.Decisions[0]
		record.Allow, record.Authority = decision.Allow, decision.Authority
		record.PolicyDigest = cmp.Or(report.Policy, record.PolicyDigest)
		record.SetReasons(decision.Reasons, decision.Warnings)
		if agent := cmp.Or(decision.Agent, card.agent); agent != "" && !run.isOf(agent) {
			refuse(codeMismatch, fmt.Sprintf("the card is for agent %s, and the run is of agent %s", agent, run.agent()))
		}
	}
	return card.heldBy(run)
}

func blockCard(ctx context.Context, inst *openclaw.Installation, id, reason string) error {
	ctx, cancel := context.WithTimeout(ctx, blockTimeout)
	defer cancel()
	client, err := gateway.DialLocal(ctx, inst, gateway.Write)
	if err != nil {
		return err
	}
	defer client.Close()
	return client.Call(ctx, "workboard.cards.block", map[string]string{"id": id, "reason": reason}, nil)
}
