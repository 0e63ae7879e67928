package enforce

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
)

type runKey struct {
	session, id string
	turn        bool // it has no card
}

// keyOf leaves the agent out of a worker's key, since the Gateway gives that with and without one.
func keyOf(session Session) runKey {
	if session.namesCard() {
		_, rest := session.splitKey()
		return runKey{rest, session.RunID, false}
	}
	return runKey{ident.StoredSessionKey(ident.NormalizeAgentID(session.agent()), session.Key), session.RunID, true}
}

// run is a run that the enforcer knows of. Its methods need its lock. A card's is stored, and a turn from
// its first call that could write.
type run struct {
	*Enforcer
	key   runKey
	state statedir.State

	stopped atomic.Bool // it was revoked, and that is enforced

	mu sync.Mutex
	record.RunFile
	origin   origin
	folder   string // where it works now; a turn's record keeps the first
	around   *surroundings
	lastCard runCard         // that for which they are read
	changed  time.Time       // when it last began, or its card was seen to change
	active   time.Time       // of the last request
	settled  bool            // it was stopped, or has finished its card itself
	reported map[string]bool // the findings that are on the card
	// refused has the ids of its refusals in the record of decisions: by tool and codes, and then by what they say.
	refused map[string]map[string]string
	reports int // the tries to tell its card of its findings

	writing  map[*writingCall]bool // its calls that may write, until all that they changed is stored
	boundsOf *sessionAccess        // the answer that its record's bounds have last taken in
	lock     *flock.Flock
	job      chan struct{} // closed once the last piece of work in the background is done; nil after that
	ended    time.Time     // by the steady clock
	unsaved  bool
	stale    bool // its record lacks only what can wait
	covered  bool // the stored record is unfinished, so another process would compare the folder
}

func (e *Enforcer) lockRun(session Session) *run {
	r := e.runOf(session)
	r.mu.Lock()
	r.origin.note(session)
	return r
}

func (e *Enforcer) runOf(session Session) *run {
	e.mu.Lock()
	defer e.mu.Unlock()
	key := keyOf(session)
	if !session.namesCard() {
		turn, known := e.turns.Get(key)
		if !known {
			turn = cmp.Or(e.runs[key], e.newRun(key))
			e.turns.Add(key, turn)
		}
		return turn
	}
	if e.runs[key] == nil {
		e.runs[key] = e.newRun(key)
	}
	return e.runs[key]
}

func (e *Enforcer) newRun(key runKey) *run {
	return &run{
		Enforcer: e, key: key, state: e.located, active: time.Now(), around: unread(),
		reported: map[string]bool{}, refused: map[string]map[string]string{}, writing: map[*writingCall]bool{},
	}
}

// allRuns lists those that name a card, and the turns that are stored.
func (e *Enforcer) allRuns() []*run {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Collect(maps.Values(e.runs))
}

// anyRunIn reports whether a run in the session, other than the one excepted, meets a condition.
func (e *Enforcer) anyRunIn(sessionKey string, except *run, meets func(*run) bool) bool {
	session := keyOf(Session{Key: sessionKey}).session
	for _, other := range e.allRuns() {
		if other.key.session != session || other == except {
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

func (r *run) begun() bool { return !r.Run.StartedAt.IsZero() }

func (r *run) hasCard() bool { return r.Run.CardID != "" }

// card reads the run's card as it is now.
func (r *run) card(ctx context.Context) (runCard, error) {
	if !r.hasCard() {
		return noCard, nil
	}
	return r.board.card(ctx, r.state, r.Run.CardID)
}

func (r *run) session() Session { return sessionOf(r.Run) }

func sessionOf(run record.Run) Session {
	return Session{Key: run.SessionKey, RunID: run.RunID, AgentID: run.Agent}
}
