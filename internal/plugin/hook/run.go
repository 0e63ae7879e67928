package hook

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"sync"
	"time"

	"github.com/remit/remit/internal/host/hostpath"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/store/record"
)

type runKey struct{ session, id string }

func keyOf(session, id string) runKey {
	_, rest := hookRun{SessionKey: session}.session()
	return runKey{rest, id}
}

// run is a run that the server knows of. Its methods need its lock.
type run struct {
	*server
	state openclaw.State

	mu sync.Mutex
	record.RunFile
	folder
	view    view
	active  time.Time       // of the last request
	settled bool            // it was stopped, or has finished its card itself
	told    map[string]bool // the findings that are on the card
	// refused has the ids of its refusals in the record of decisions: by tool and codes, and then by what they say.
	refused map[string]map[string]string
}

func (s *server) runOf(state openclaw.State, request Request) *run {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := keyOf(request.Run.SessionKey, request.Run.RunID)
	if s.runs[key] == nil {
		s.runs[key] = &run{
			server: s, state: state, told: map[string]bool{}, refused: map[string]map[string]string{}, active: time.Now(),
		}
	}
	return s.runs[key]
}

func (s *server) allRuns() map[runKey]*run {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.runs)
}

// anyRunIn reports whether a run in the session, other than the one excepted, meets a condition.
func (s *server) anyRunIn(sessionKey string, except *run, meets func(*run) bool) bool {
	session := keyOf(sessionKey, "").session
	for key, other := range s.allRuns() {
		if key.session != session || other == except {
			continue
		}
		other.mu.Lock()
		met := meets(other)
		other.mu.Unlock()
		if met {
			return true
		}
	}
	return false
}

func (r *run) begun() bool { return r.Run.CardID != "" }

func (r *run) identity() hookRun { return hookRun{SessionKey: r.Run.SessionKey, RunID: r.Run.RunID} }

// begin judges the run. A Gateway asks again when it tries another model, and the record then goes on.
func (r *run) begin(ctx context.Context, request Request) (Answer, error) {
	inst, err := r.open(ctx)
	if err != nil {
		return Answer{}, err
	}
	defer inst.Close()
	rules := r.currentRules(r.state)
	began := judgeStart(ctx, inst, rules, request, r.Containers)
	entry, verdict := began.entry, began.verdict
	if r.begun() && (entry.Allow || entry.Mode == record.ModeObserve) {
		r.reopenRecord()
	}
	if entry.Allow {
		r.Containers = verdict.Containers
	}
	r.active, r.Model = time.Now(), request.Run.model()
	if r.begun() || began.card.status == "" {
		return began.answer, nil
	}
	dir := cmp.Or(verdict.Decision.Cwd, verdict.Input.Agent.Workspace)
	if workspace := began.card.order.Workspace; workspace != nil && workspace.Kind == "worktree" &&
		workspace.SourcePath != "" && entry.Authority.Unrestricted {
		dir = filepath.ToSlash(hostpath.Canon(workspace.Path))
	}
	r.Gateway, r.Began = request.Gateway, began.card.facts(request.Run)
	r.CodeIsolated = isolatesCode(inst.Config, entry.Agent)
	r.Run = record.Run{
		CardID: entry.CardID, Title: entry.Title, RunID: entry.RunID, Agent: entry.Agent, SessionKey: entry.SessionKey,
		Caller:    entry.Caller,
		Authority: entry.Authority, Mode: entry.Mode, Allow: entry.Allow, Decision: entry.ID, Workspace: dir,
		StartedAt: time.Now().UTC().Truncate(time.Millisecond),
		Calls:     record.Calls{ByTool: map[string]record.Count{}, ByCode: map[string]int{}},
	}
	r.openRecord(ctx, !entry.Allow && entry.Mode == record.ModeEnforce && request.Ask == askRun)
	return began.answer, nil
}
