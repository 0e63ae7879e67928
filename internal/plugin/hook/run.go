package hook

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/host/hostpath"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/record"
	"github.com/remit/remit/internal/runs"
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
	view     view
	snapshot chan struct{}   // closed once the folder's state has been recorded
	active   time.Time       // of the last request
	settled  bool            // it was stopped, or has finished its card itself
	told     map[string]bool // the refusals that are in the record of decisions, and the findings on the card
}

func (s *server) runOf(state openclaw.State, request Request) *run {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := keyOf(request.Run.SessionKey, request.Run.RunID)
	if s.runs[key] == nil {
		s.runs[key] = &run{server: s, state: state, told: map[string]bool{}, active: time.Now()}
	}
	return s.runs[key]
}

func (s *server) allRuns() map[runKey]*run {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.runs)
}

// adopt takes over the runs that an earlier process left open. Those of an earlier Gateway are over.
func (s *server) adopt(ctx context.Context, state openclaw.State, gatewayID string) {
	files, _, err := record.Runs(state)
	s.warn(err, "the record of runs could not be read")
	for _, file := range files {
		if !file.Run.EndedAt.IsZero() {
			record.ForgetSnapshot(state, file.Run)
			continue
		}
		r := s.runOf(state, Request{Run: hookRun{SessionKey: file.Run.SessionKey, RunID: file.Run.RunID}})
		r.mu.Lock()
		if r.RunFile = file; file.Gateway != gatewayID {
			runs.Doubt(&r.Run, "the Gateway ended during the run, and the folder was compared later")
			r.settled = true
			r.end(ctx)
		} else if !r.Closing.IsZero() {
			r.Closing = time.Now() // nobody has watched the card since
		}
		r.mu.Unlock()
	}
}

func (r *run) begun() bool { return r.Run.CardID != "" }

func (r *run) identity() hookRun { return hookRun{SessionKey: r.Run.SessionKey, RunID: r.Run.RunID} }

func (r *run) save() {
	r.warn(record.SaveRun(r.state, r.RunFile), "run %s could not be recorded", r.Run.RunID)
}

// begin judges the run. A Gateway asks again when it tries another model, and the record then goes on.
func (r *run) begin(ctx context.Context, request Request) (Answer, error) {
	inst, err := r.open(ctx)
	if err != nil {
		return Answer{}, err
	}
	defer inst.Close()
	rules := r.currentRules(r.state)
	began := judgeStart(ctx, inst, rules, request)
	entry, verdict := began.entry, began.verdict
	if r.active, r.Model = time.Now(), request.Run.model(); r.begun() || began.card.status == "" {
		return began.answer, nil
	}
	folder := cmp.Or(verdict.Decision.Cwd, verdict.Input.Agent.Workspace)
	if workspace := began.card.order.Workspace; workspace != nil && workspace.Kind == "worktree" && workspace.SourcePath != "" && entry.Authority.Unrestricted {
		folder = filepath.ToSlash(hostpath.Canon(workspace.Path))
	}
	r.Gateway, r.Began = request.Gateway, began.card.facts(request.Run)
	r.Run = record.Run{
		CardID: entry.CardID, Title: entry.Title, RunID: entry.RunID, Agent: entry.Agent, SessionKey: entry.SessionKey, Caller: entry.Caller,
		Authority: entry.Authority, Mode: entry.Mode, Allow: entry.Allow, Decision: entry.ID, Workspace: folder,
		StartedAt: time.Now().UTC().Truncate(time.Millisecond), Calls: record.Calls{ByTool: map[string]record.Count{}, ByCode: map[string]int{}},
	}
	if !entry.Allow && entry.Mode == record.ModeEnforce && request.Ask == askRun {
		r.Run.EndedAt, r.settled = r.Run.StartedAt, true
	} else if folder != "" {
		r.takeSnapshot(ctx)
	}
	r.save()
	return began.answer, nil
}

// takeSnapshot works while the model thinks about its first step.
func (r *run) takeSnapshot(ctx context.Context) {
	done, recorded := make(chan struct{}), r.Run
	r.snapshot = done
	r.tasks.Go(func() {
		defer close(done)
		ctx, cancel := context.WithTimeout(ctx, runs.LookTimeout)
		defer cancel()
		snapshot := checkout.Take(ctx, filepath.FromSlash(recorded.Workspace), nil)
		r.warn(record.SaveSnapshot(r.state, recorded, snapshot), "the folder of run %s could not be recorded", recorded.RunID)
	})
}

// end records the end at once, so that a folder which kills this process is not looked at for ever.
func (r *run) end(ctx context.Context) {
	if !r.begun() || !r.Run.EndedAt.IsZero() {
		return
	}
	r.Run.EndedAt = time.Now().UTC().Truncate(time.Millisecond)
	snapshot, file := r.snapshot, r.RunFile
	r.Run.Uncertain = append(slices.Clone(r.Run.Uncertain), runs.Comparing)
	r.save()
	r.tasks.Go(func() {
		if snapshot != nil {
			<-snapshot
		}
		ctx := context.WithoutCancel(ctx)
		runs.Compare(ctx, r.state, &file)
		r.noteOtherWriters(&file.Run)
		r.mu.Lock()
		r.Run.Changed, r.Run.Findings, r.Run.Uncertain, r.Before = file.Run.Changed, file.Run.Findings, file.Run.Uncertain, file.Before
		r.save()
		r.tellPlanted(ctx)
		r.mu.Unlock()
		record.PruneRuns(r.state, record.KeptRuns, func(old record.RunFile) bool { return len(runs.Standing(old)) > 0 })
	})
}

// noteOtherWriters needs no run's lock. It looks at the runs that this process still knows of.
func (r *run) noteOtherWriters(own *record.Run) {
	for _, other := range r.allRuns() {
		other.mu.Lock()
		theirs, shared := other.Run, other == r && other.view.shared
		other.mu.Unlock()
		atOnce := theirs.Calls.Allowed > 0 && (theirs.EndedAt.IsZero() || theirs.EndedAt.After(own.StartedAt)) && theirs.StartedAt.Before(own.EndedAt)
		if other != r && atOnce && (hostpath.ContainsSlashed(own.Workspace, theirs.Workspace) || hostpath.ContainsSlashed(theirs.Workspace, own.Workspace)) {
			runs.Doubt(own, fmt.Sprintf("a run of card %s had the same folder meanwhile", theirs.CardID))
		} else if shared {
			runs.Doubt(own, "another container could write the folder meanwhile")
		}
	}
}

func (r *run) tellPlanted(ctx context.Context) {
	var names []string
	for _, found := range r.Run.Findings {
		if name := found.What + " in " + found.Path; !r.told[name] && len(names) < 5 {
			r.told[name], names = true, append(names, fmt.Sprintf("%.200q", name))
		}
	}
	if len(names) == 0 {
		return
	}
	inst, err := r.open(ctx)
	if err == nil {
		defer inst.Close()
		body := fmt.Sprintf("remit: %s: this run left %s, which Git would run on the host. Do not use Git in its workspace before you have read that. See remit runs %s.",
			runs.CodePlanted, strings.Join(names, ", "), r.Run.CardID)
		err = tell(ctx, inst, gateway.Write, "workboard.cards.comment", map[string]string{"id": r.Run.CardID, "body": body}, nil)
	}
	r.warn(err, "card %s could not be told of %s", r.Run.CardID, runs.CodePlanted)
}
