package enforce

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/policy"
)

var errNoAgent = errors.New("the session does not name one agent")

// begin judges the run. A Gateway asks again when it tries another model, and the record then goes on.
func (r *run) begin(ctx context.Context, session Session, atCall bool) (Answer, error) {
	inst, err := r.open(ctx)
	if err != nil {
		return Answer{}, err
	}
	defer inst.Close()
	r.active, r.Model = time.Now(), session.Model
	if session.namesCard() {
		return r.beginOnCard(ctx, inst, session, atCall), nil
	}
	if r.begun() {
		r.reopenRecord()
		return Answer{Allow: true}, nil
	}
	err = r.beginWithoutCard(ctx, inst, session)
	return Answer{Allow: err == nil}, err
}

func (r *run) beginOnCard(ctx context.Context, inst *openclaw.Installation, session Session, atCall bool) Answer {
	began := r.judgeStart(ctx, inst, session, r.Containers)
	entry := began.entry
	if r.begun() && (entry.Allow || entry.Mode == record.ModeObserve) {
		r.reopenRecord()
	}
	if entry.Allow {
		r.Containers = began.verdict.Containers
	}
	if r.begun() || began.card.Status == "" {
		return began.answer
	}
	r.startRecord(inst, session, entry.Agent, began.folder())
	r.Began = began.card.facts(session)
	r.Run.CardID, r.Run.Title = entry.CardID, entry.Title
	r.Run.Allow, r.Run.Decision, r.Run.Authority = entry.Allow, entry.ID, entry.Authority
	r.openRecord(ctx, !entry.Allow && entry.Mode == record.ModeEnforce && !atCall)
	return began.answer
}

// folder is where the card's worker works.
func (s *start) folder() string {
	workspace := s.card.Workspace
	if workspace != nil && workspace.Kind == "worktree" && workspace.SourcePath != "" && s.entry.Authority.Unrestricted {
		return canonical(workspace.Path)
	}
	return cmp.Or(s.verdict.Decision.Cwd, s.verdict.Input.Agent.Workspace)
}

// beginWithoutCard asks no gate, which judges only cards.
func (r *run) beginWithoutCard(ctx context.Context, inst *openclaw.Installation, session Session) error {
	if inst.Config == nil {
		return inst.ConfigErr
	}
	if !session.isOf(session.agent()) {
		return errNoAgent
	}
	look, err := facts.NewLook(inst, facts.Options{PathMap: r.settings().PathMap, Model: session.Model})
	if err != nil {
		return err
	}
	defer look.Close()
	agent := inst.Config.Agent(session.agent())
	asked, err := look.Session(ctx, agent, session.kind(), session.Key, input.AccessCard{})
	if err != nil {
		return err
	}
	folder, err := policy.Ask[string](ctx, "access.working_folder", asked)
	if err != nil {
		return err
	}
	session.Key = ident.StoredSessionKey(agent.ID, session.Key) // a run's file is named after it
	r.startRecord(inst, session, agent.ID, folder)
	r.Began, r.Run.Allow = noCard.facts(session), true
	r.openRecord(ctx, false)
	return nil
}

func (r *run) startRecord(inst *openclaw.Installation, session Session, agent, folder string) {
	settings := r.settings()
	r.Gateway, r.CodeIsolated = settings.Gateway, isolatesCode(inst.Config, agent)
	r.Run = record.Run{
		RunID: session.RunID, Agent: agent, SessionKey: session.Key, Caller: session.Caller,
		Mode: settings.Mode, Workspace: folder, StartedAt: time.Now().UTC().Truncate(time.Millisecond),
		Calls: record.Calls{ByTool: map[string]record.Count{}, ByCode: map[string]int{}},
	}
}
