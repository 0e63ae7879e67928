package enforce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/approval"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/store/rulefiles"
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

// start is the verdict on a run that begins.
type start struct {
	answer   Answer
	entry    record.Record
	card     runCard
	verdict  gatekeeper.Verdict
	mismatch bool // the run is not that of one card
}

// judgeStart records the verdict, and blocks the card of a run that is refused.
func (e *Enforcer) judgeStart(
	ctx context.Context, inst *openclaw.Installation, session Session, admitted []string, running bool,
) start {
	options := e.gateOptions(session.Caller)
	options.Model, options.Starting, options.Admitted = session.Model, true, admitted
	options.Running = running
	// The dispatch writes its model on the card, as part of the attempt.
	if id, _, dispatched := session.dispatch(); dispatched && options.Model != "" {
		// without that, the card must only be approved again
		_ = approval.NoteReport(inst.State, id, approval.Digest(options.Model))
	}
	judged := e.judgeRun(ctx, inst, options, session)
	agent := cmp.Or(judged.verdict.Input.Agent.ID, judged.card.AgentID)
	if agent != "" && !judged.mismatch && !session.isOf(agent) {
		judged.refuse(codeMismatch,
			fmt.Sprintf("the card is for agent %s, and the run is of agent %s", agent, session.agent()))
	}
	blocks := !judged.entry.Allow && judged.card.heldBy(session) && judged.entry.Mode == record.ModeEnforce
	judged.answer = judged.conclude(ctx, inst, blocks, record.Append)
	return judged
}

func (e *Enforcer) gateOptions(caller string) gatekeeper.Options {
	return gatekeeper.Options{Caller: facts.Caller{Kind: caller}, PathMap: e.settings().PathMap, Rules: e.currentRules()}
}

func (s *start) refuse(code, message string) {
	s.entry.Allow = false
	s.entry.Reasons = append(s.entry.Reasons, record.Reason{Code: code, Message: message})
}

// judgeRun changes nothing.
func (e *Enforcer) judgeRun(
	ctx context.Context, inst *openclaw.Installation, options gatekeeper.Options, session Session,
) start {
	ctx, cancel := context.WithTimeout(ctx, judgeTimeout)
	defer cancel()
	card, verdict, err := verdictOn(ctx, inst, options, session)
	judged := start{card: card, verdict: verdict, mismatch: errors.Is(err, errMismatch), entry: record.Record{
		ID: record.NewID(), Source: record.SourceHook, Mode: e.settings().Mode, PolicyDigest: options.Rules.Digest(),
		CardID: card.ID, Title: card.Title, Caller: options.Caller.String(),
		Agent:      cmp.Or(session.agent(), verdict.Input.Agent.ID),
		SessionKey: session.Key, RunID: session.RunID,
	}}
	switch {
	case errors.Is(err, board.ErrNoCard):
		judged.refuse(codeNoCard, err.Error())
	case judged.mismatch:
		judged.refuse(codeMismatch, err.Error())
	case err != nil:
		judged.refuse(codeUnjudged, err.Error())
	default:
		judged.entry.Allow = verdict.Decision.Allow
		judged.entry.Authority = verdict.Decision.Authority.Respell(filepath.FromSlash)
		judged.entry.SetReasons(verdict.Decision.Reasons, verdict.Decision.Warnings)
	}
	return judged
}

// keeper stores a record, and gives the id under which it can be found.
type keeper func(context.Context, statedir.State, record.Record) (id string, err error)

// conclude acts on the verdict, and words it.
func (s *start) conclude(ctx context.Context, inst *openclaw.Installation, blocks bool, keep keeper) Answer {
	answer := Answer{Allow: s.entry.Allow}
	if blocks {
		if err := blockCard(ctx, inst, s.entry.CardID, refusalOf(s.entry)); err != nil {
			answer.Problems = append(answer.Problems, fmt.Sprintf("card %s could not be blocked: %v", s.entry.CardID, err))
		} else {
			s.entry.Blocked = true
		}
	}
	// A rule that has been enforced must not vanish unnoticed.
	if err := rulefiles.Remember(inst.State); err != nil {
		answer.Problems = append(answer.Problems, fmt.Sprintf("the operator's rules could not be registered: %v", err))
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	if id, err := keep(ctx, inst.State, s.entry); err != nil {
		answer.Problems = append(answer.Problems, fmt.Sprintf("decision %s could not be recorded: %v", s.entry.ID, err))
	} else {
		s.entry.ID = id
	}
	if !s.entry.Allow {
		answer.Message = refusalOf(s.entry)
	}
	return answer
}

// refusalOf is fit for a card, which any agent can read, so the reasons' paths and names stay in the record.
func refusalOf(entry record.Record) string {
	return fmt.Sprintf("remit refused this run: %s (decision %s)", strings.Join(entry.Codes(), ", "), entry.ID)
}

func verdictOn(
	ctx context.Context, inst *openclaw.Installation, options gatekeeper.Options, run Session,
) (card runCard, verdict gatekeeper.Verdict, err error) {
	card, err = findRunCard(ctx, inst.State, run)
	if err != nil {
		return card, verdict, err
	}
	judge, err := gatekeeper.New(inst, options)
	if err != nil {
		return card, verdict, err
	}
	defer judge.Close()
	verdict, err = judge.Card(ctx, card.WorkOrder)
	return card, verdict, err
}
