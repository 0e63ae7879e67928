// Package enforce judges the runs and the tool calls of OpenClaw's sessions, and follows each run that could write to
// its end: it keeps the run's record, has each call's changes put down to it, and stops a worker
// that has lost its card.
//
// Call [New], then [Enforcer.Configure] before any question.
package enforce

import (
	"context"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/host/process"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/runs/ledger"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/store/rulefiles"
	"github.com/remit/remit/policy"
)

// Settings are those of the Gateway whose sessions are judged.
type Settings struct {
	Where   statedir.Location
	Mode    string // record.ModeEnforce or record.ModeObserve
	PathMap []string
	Gateway string // the same for as long as its process lives
}

// Answer is the verdict on a sandbox, a run or a call.
type Answer struct {
	Allow    bool     // whatever the mode
	Confined bool     // a call is allowed on the ground that its session is on remit's own back end
	Followed bool     // the call may write, so its end must be told
	Message  string   // fit for anyone to read
	Problems []string // for the Gateway's log
}

// Listener hears what nobody asked about. Its methods may be called at the same time.
type Listener interface {
	Problem(text string)
	// Stopped names a session whose processes are to be ended.
	Stopped(sessionKey string)
}

// Enforcer follows the runs of one Gateway. It is safe for concurrent use.
type Enforcer struct {
	listener            Listener
	tasks               sync.WaitGroup  // what goes on beside the answers
	working             context.Context // ends at the hand-over
	stopWork            context.CancelFunc
	checkpoints         *checkpoints
	recordedCalls       atomic.Int64 // those that are open
	refusals            record.Refusals
	adopted, handedOver sync.Once
	current             atomic.Pointer[Settings] // the same pointer while nothing changes
	board               boardReader

	sandboxes  *sandboxes  // of the sessions on remit's own back end
	commandLog process.Log // of those on the host and in containers

	turns          *lru.Cache[runKey, *run] // the runs that have no card, of which those that are stored are in runs too
	ration         *record.Ration
	tallies        record.Counter
	talliesUnsaved bool

	viewMu sync.Mutex
	view   *view
	// soundView is the last whose config loaded.
	soundView atomic.Pointer[view]

	mu      sync.Mutex
	located statedir.State
	sources []policy.Source
	rules   *policy.Evaluator
	runs    map[runKey]*run
	strays  []stray
}

// New returns an enforcer, which watches the runs that it is told about until it is closed.
func New(ctx context.Context, listener Listener) *Enforcer {
	gatekeeper.Prepare()
	policy.Prepare("call.judged", askAccess.Name)
	ctx, stop := context.WithCancel(ctx)
	e := &Enforcer{listener: listener, stopWork: stop, runs: map[runKey]*run{}, ration: record.NewRation()}
	e.turns, _ = lru.NewWithEvict(maxTurns, e.forgotTurn) // only a size below 1 is refused
	e.sandboxes = newSandboxes()
	e.working, e.checkpoints = ctx, newCheckpoints(ctx)
	e.tasks.Go(func() { every(ctx, ledger.BeatEvery, e.beat) })
	e.current.Store(&Settings{})
	e.tasks.Go(func() { every(ctx, time.Minute, e.sandboxes.forgetIdle) })
	e.tasks.Go(func() { every(ctx, renewEvery, e.checkTurns) })
	e.tasks.Go(func() { every(ctx, renewEvery, e.renewCards) })
	e.tasks.Go(func() { every(ctx, watchEvery, e.saveTallies) })
	e.tasks.Go(func() { every(ctx, watchEvery, e.checkRuns) })
	e.tasks.Go(func() { every(ctx, retryEvery, e.retryRecords) })
	return e
}

// every does some work once in each period, until the context ends.
func every(ctx context.Context, period time.Duration, work func(context.Context)) {
	ticks := time.NewTicker(period)
	defer ticks.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
			work(ctx)
		}
	}
}

// HandOver waits for the work in the background, and leaves the open runs to the next process. The commands that
// run are still held to their grants.
func (e *Enforcer) HandOver() { e.handedOver.Do(e.handOverRuns) }

// Close hands over, and frees all that is left. No command may be running.
func (e *Enforcer) Close() {
	e.HandOver()
	e.tasks.Wait()
	e.checkpoints.close()
	e.sandboxes.close()
	e.board.close()
}

func (e *Enforcer) handOverRuns() {
	e.stopWork()
	impatient := time.AfterFunc(handOverTime, e.checkpoints.giveUp)
	e.tasks.Wait()
	impatient.Stop()
	for _, r := range e.allRuns() {
		r.handOver()
	}
	e.saveTallies(context.Background())
}

// Configure takes the present settings. The first call also takes over the runs of an earlier process.
func (e *Enforcer) Configure(ctx context.Context, settings Settings) error {
	if !reflect.DeepEqual(settings, e.settings()) {
		state, err := statedir.Locate(settings.Where)
		if err != nil {
			return err
		}
		e.mu.Lock()
		e.located = state
		e.current.Store(&settings)
		e.mu.Unlock()
	}
	e.adopted.Do(func() { e.adopt(ctx, e.State(), settings.Gateway) })
	return nil
}

// PolicyDigest identifies the rules in force.
func (e *Enforcer) PolicyDigest() string { return e.currentRules().Digest() }

// Begin judges a run that starts. One with no card is always allowed.
func (e *Enforcer) Begin(ctx context.Context, session Session) (Answer, error) {
	r := e.lockRun(session)
	defer r.mu.Unlock()
	if !session.namesCard() {
		defer r.renewSoon(ctx)
		return Answer{Allow: true}, r.beginTurn(session)
	}
	return r.begin(ctx, session, false)
}

// Judge answers for a tool call. A run that did not ask at its start is judged now. A call that could write is
// answered once its checkpoint has been made.
func (e *Enforcer) Judge(ctx context.Context, session Session, call Call) (Answer, error) {
	asked := time.Now()
	r := e.lockRun(session)
	answer, writes, err := r.judge(ctx, session, call)
	r.mu.Unlock()
	if writes != nil {
		answer.Followed = true
		writes.open(checkpointWait - time.Since(asked))
	}
	return answer, err
}

func (r *run) judge(ctx context.Context, session Session, call Call) (Answer, *writingCall, error) {
	r.endCalls((*writingCall).isUntold)
	if !session.namesCard() {
		return r.judgeInTurn(ctx, session, call)
	}
	if !r.begun() {
		answer, err := r.begin(ctx, session, true)
		if err != nil || !r.begun() {
			return answer, nil, err
		}
	}
	answer, writes := r.judgeOnCard(ctx, call)
	return answer, writes, nil
}

// Called takes note that a tool call is over.
func (e *Enforcer) Called(ctx context.Context, session Session, call Call) error {
	r := e.lockRun(session)
	defer r.mu.Unlock()
	for writes := range r.writing {
		if writes.isUntold() || call.ID != "" && writes.id == call.ID {
			writes.end(call)
		}
	}
	return r.settleOwnChange(ctx, call)
}

// End takes note that a run is over.
func (e *Enforcer) End(ctx context.Context, session Session) {
	r := e.lockRun(session)
	defer r.mu.Unlock()
	r.end(ctx)
}

func (e *Enforcer) warn(err error, format string, args ...any) {
	if err != nil {
		e.listener.Problem(fmt.Sprintf(format, args...) + ": " + err.Error())
	}
}

// currentRules compiles the operator's rules again only when their files have changed.
func (e *Enforcer) currentRules() *policy.Evaluator {
	sources := rulefiles.Read(e.State())
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.rules == nil || !reflect.DeepEqual(sources, e.sources) {
		e.rules, e.sources = policy.New(sources...), sources
	}
	return e.rules
}

func (e *Enforcer) settings() Settings { return *e.current.Load() }

// State is the state directory of the present settings.
func (e *Enforcer) State() statedir.State {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.located
}

func (e *Enforcer) open(ctx context.Context) (*openclaw.Installation, error) {
	return openclaw.Open(ctx, e.settings().Where, "")
}
