package enforce

import (
	"cmp"
	"context"
	"time"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/store/record"
)

// begin judges a card's run. A Gateway asks again when it tries another model, and the record then goes on.
func (r *run) begin(ctx context.Context, session Session, atCall bool) (Answer, error) {
	inst, err := r.open(ctx)
	if err != nil {
		return Answer{}, err
	}
	defer inst.Close()
	r.active, r.Model = time.Now(), session.Model
	answer := r.beginOnCard(ctx, inst, session, atCall)
	if r.begun() && r.Run.EndedAt.IsZero() {
		r.noteStart(ctx)
	}
	return answer, nil
}

func (r *run) beginOnCard(ctx context.Context, inst *openclaw.Installation, session Session, atCall bool) Answer {
	began := r.judgeStart(ctx, inst, session, r.Containers, r.begun() && r.Run.Allow)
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
	r.Run.Allow, r.Run.Decision = entry.Allow, entry.ID
	r.Run.Authority, r.Admitted = entry.Authority, entry.Authority
	r.Writable = began.writable()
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

// writable is empty unless the kernel holds the worker.
func (s *start) writable() (areas []checkout.Area) {
	for _, held := range s.verdict.Input.HeldBy.Paths {
		if held.Writable {
			areas = append(areas, checkout.Area{Dir: held.Path, Except: held.Except})
		}
	}
	return areas
}

func (r *run) startRecord(inst *openclaw.Installation, session Session, agent, folder string) {
	settings := r.settings()
	r.Gateway, r.CodeIsolated = settings.Gateway, isolatesCode(inst.Config, agent)
	r.folder, r.Followed = folder, true
	r.Run = record.Run{
		RunID: session.RunID, Agent: agent, SessionKey: session.Key, Caller: session.Caller,
		Trigger: record.TriggerCard,
		Mode:    settings.Mode, Workspace: folder, StartedAt: time.Now().UTC().Truncate(time.Millisecond),
		Calls: record.Calls{ByTool: map[string]record.Count{}, ByCode: map[string]int{}},
	}
}
