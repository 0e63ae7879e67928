package enforce

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/store"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/policy"
)

// maxAge bounds the use of a view. An engine, a checkout and a path's symlinks give no
// cheap sign of a change, so nothing but their age could prove that they are still true.
const maxAge = 900 * time.Millisecond

// view is one reading of the installation, which all sessions share. It gathers each fact when it is first asked
// for, and keeps no file open. It is safe for concurrent use.
type view struct {
	taken                    time.Time                 // before its first fact was read
	expires                  atomic.Pointer[time.Time] // when the next of its grants does, once they have been read
	settings                 *Settings
	configStamp, grantsStamp store.Stamp
	inst                     *openclaw.Installation // reopen it to read a database
	rules                    *policy.Evaluator
	tools                    []input.Tool

	answers   shared[string, answer]
	handovers shared[handover, handoverAnswer]
	gitFiles  shared[string, []string] // by folder

	lookMu sync.Mutex
	looks  map[string]*facts.Look // by model

	// The gate may wait for an engine, so it has its own lock, which no session without a card takes.
	gateMu sync.Mutex
	judges map[dispatchKind]*gatekeeper.Judge
}

// shared works out each key's value once, however many ask for it at the same time.
type shared[K comparable, V any] struct{ known sync.Map }

func (s *shared[K, V]) get(key K, work func() V) V {
	once, _ := s.known.LoadOrStore(key, sync.OnceValue(work))
	return once.(func() V)()
}

// isFresh reports whether a call may be judged by a view, which may be nil.
func (e *Enforcer) isFresh(v *view, notBefore time.Time) bool {
	if v == nil || time.Since(v.taken) >= maxAge || v.taken.Before(notBefore) || v.settings != e.current.Load() {
		return false
	}
	if expires := v.expires.Load(); expires != nil && !time.Now().Before(*expires) {
		return false
	}
	state := v.inst.State
	return v.grantsStamp == store.StampOf(grants.Path(state)) && v.configStamp == store.StampOf(state.ConfigPath)
}

// freshView reads the installation again only if it must.
func (e *Enforcer) freshView(ctx context.Context, notBefore time.Time) (*view, error) {
	e.viewMu.Lock()
	defer e.viewMu.Unlock()
	if e.isFresh(e.view, notBefore) {
		return e.view, nil
	}
	next, err := e.readView(ctx)
	if err != nil {
		return nil, err
	}
	if e.view == nil || e.view.grantsStamp != next.grantsStamp {
		e.tasks.Go(func() {
			err := grants.Notice(context.WithoutCancel(ctx), next.inst.State)
			e.warn(err, "a change to the grants could not be recorded")
		})
	}
	e.view = next
	if next.inst.Config != nil {
		e.soundView.Store(next)
	}
	return next, nil
}

func (e *Enforcer) readView(ctx context.Context) (*view, error) {
	state := e.State()
	v := &view{
		taken: time.Now(), settings: e.current.Load(),
		configStamp: store.StampOf(state.ConfigPath), grantsStamp: store.StampOf(grants.Path(state)),
		looks: map[string]*facts.Look{}, judges: map[dispatchKind]*gatekeeper.Judge{},
	}
	inst, err := openclaw.Open(ctx, v.settings.Where, "")
	if err != nil {
		return nil, err
	}
	defer inst.Close()
	v.inst, v.rules, v.tools = inst, e.currentRules(), inst.Release.ToolTable()
	return v, nil
}

// withLook lends the facts as a run on that model has them. Others wait meanwhile, so ask the policy afterwards.
func (v *view) withLook(model string, use func(*facts.Look) error) error {
	v.lookMu.Lock()
	defer v.lookMu.Unlock()
	if v.looks[model] == nil {
		look, err := facts.NewLook(v.inst.Reopen(), facts.Options{PathMap: v.settings.PathMap, Model: model})
		if err != nil {
			return err
		}
		v.looks[model] = look
		if next := look.Grants.File().NextExpiry(v.taken); !next.IsZero() {
			v.expires.CompareAndSwap(nil, &next)
		}
	}
	defer v.looks[model].Rest()
	return use(v.looks[model])
}

// storedSession is read anew each time, since a session may be younger than the view.
func (v *view) storedSession(ctx context.Context, agent, key string) (config.Session, error) {
	inst := v.inst.Reopen()
	defer inst.Close()
	return inst.Session(ctx, agent, key)
}

// gitFilesOf gives the config files and hook folders that the checkout in a folder names.
func (v *view) gitFilesOf(folder string) []string {
	return v.gitFiles.get(folder, func() []string {
		user := checkout.UserOf(v.inst.State.UserHome, v.inst.State.Env)
		return slashed(user.Guarded(filepath.FromSlash(folder)))
	})
}

// subject is a session about which the model is asked. Sessions that are alike share an answer.
type subject struct {
	Agent, Kind string
	Model       string // if it is not the agent's own
	Key         string // only names the session in the words of what it overrides
	Stored      config.Session
	Card        *board.WorkOrder // nil if it has none
}

// sessionAccess is the model's answer on a session.
type sessionAccess struct {
	Sandboxed  bool             `json:"sandboxed"`
	Bound      bool             `json:"bound"`
	Problem    string           `json:"problem"`
	Paths      []input.HeldPath `json:"paths"`
	Unbounded  input.Unbounded  `json:"unbounded"`
	ShellRoams bool             `json:"shellRoams"`
	CardMount  string           `json:"cardMount"`

	once sync.Once
	held *policy.Held

	areasOnce sync.Once
	areas     []checkout.Area
}

// allHeld lasts as long as the answer, which outlives a view while nothing changes.
func (a *sessionAccess) allHeld() *policy.Held {
	a.once.Do(func() { a.held = policy.NewHeld(a.Paths) })
	return a.held
}

var askAccess = policy.NewQuestion[input.Access, *sessionAccess]("access.session")

// answer is the model's, with those of its facts that a call needs.
type answer struct {
	access   *sessionAccess
	facts    input.Access
	barriers facts.Barriers
	err      error
}

// ask asks the model. The config must have loaded, and the answer is shared, so do not change it.
func (v *view) ask(ctx context.Context, of subject) answer {
	key, err := json.Marshal(of, lenient.JSON)
	if err != nil {
		return answer{err: err}
	}
	return v.answers.get(string(key), func() (found answer) {
		var asked input.Access
		found.err = v.withLook(of.Model, func(look *facts.Look) error {
			asked = v.factsOf(look, of)
			found.facts, found.barriers = asked, look.Grants.Barriers()
			return nil
		})
		if found.err == nil {
			found.access, found.err = askAccess.Ask(ctx, asked)
		}
		return found
	})
}

func (v *view) factsOf(look *facts.Look, of subject) input.Access {
	var card input.AccessCard
	if of.Card != nil {
		card = look.Card(*of.Card)
	}
	return look.SessionWith(v.inst.Config.Agent(of.Agent), of.Kind, cmp.Or(of.Key, "in question"), of.Stored, card)
}

// dispatchKind is what the cards that one judge hears have in common.
type dispatchKind struct{ caller, model string }

// verdict is the gate's, on the card of a run that was let in with those containers.
func (v *view) verdict(
	ctx context.Context, kind dispatchKind, admitted []string, card board.WorkOrder,
) (policy.Decision, error) {
	v.gateMu.Lock()
	defer v.gateMu.Unlock()
	if v.judges[kind] == nil {
		judge, err := gatekeeper.New(v.inst.Reopen(), gatekeeper.Options{
			Caller: facts.Caller{Kind: kind.caller}, PathMap: v.settings.PathMap, Rules: v.rules,
			Model: kind.model, Starting: true, Running: true,
		})
		if err != nil {
			return policy.Decision{}, err
		}
		v.judges[kind] = judge
	}
	judge := v.judges[kind]
	defer judge.Look.Rest()
	judge.Look.Containers.Admitted = admitted
	verdict, err := judge.Card(ctx, card)
	return verdict.Decision, err
}
