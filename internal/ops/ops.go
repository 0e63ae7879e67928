// Package ops is the one table of operations behind RPC, MCP, the command line and the web page.
package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/remit/remit/internal/gateway"
	"github.com/remit/remit/internal/judge"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/workboard"
)

// The scopes that an operation can need.
const (
	Read  = gateway.Read
	Write = gateway.Write
)

// Errors of [Session.Call], beside those of the operation.
var (
	ErrUnknown = errors.New("no such operation")
	ErrScope   = errors.New("the caller may only read")
)

// Operation is one thing that a caller can do.
type Operation struct {
	Name    string // as the Gateway's method, such as workboard.cards.move
	Scope   string
	Summary string
	// Params names the parameters, with a trailing ! on a required one; see [Operation.Parameters].
	Params string
	// Alone keeps other calls of this process waiting. A change through [flowcontrol.Store] needs that.
	Alone bool
	// Run gives a result for [workboard.Marshal].
	Run func(ctx context.Context, s *Session, in workboard.Input) (any, error)
}

// Session is one caller on one installation.
type Session struct {
	Location openclaw.Location
	State    openclaw.State
	Caller   judge.Caller
	PathMap  []string
	// Offline is for an installation that has no Gateway, such as the example: none is dialled.
	Offline bool
	// Note hears of what has no bearing on a result, such as a damaged card that a list left out.
	Note func(string)
	// Clock stands in for [time.Now] in tests.
	Clock func() time.Time
}

// Open finds the installation, for a caller as --as names one.
func Open(location openclaw.Location, as string, note func(string)) (*Session, error) {
	caller, err := judge.ParseCaller(as)
	if err != nil {
		return nil, err
	}
	state, err := openclaw.Locate(location)
	if err != nil {
		return nil, err
	}
	return &Session{Location: location, State: state, Caller: caller, Note: note}, nil
}

// Find looks an operation up by name.
func Find(name string) (Operation, bool) {
	all := All()
	if at := slices.IndexFunc(all, func(op Operation) bool { return op.Name == name }); at >= 0 {
		return all[at], true
	}
	return Operation{}, false
}

var running sync.RWMutex

// Call runs an operation within the caller's scope. Calls may overlap.
func (s *Session) Call(ctx context.Context, name string, in workboard.Input) (any, error) {
	op, found := Find(name)
	if !found {
		return nil, fmt.Errorf("%w: %s", ErrUnknown, name)
	}
	if op.Scope != Read && s.Caller.Kind == Read {
		return nil, fmt.Errorf("%w, and %s needs %s", ErrScope, name, op.Scope)
	}
	if in == nil {
		in = workboard.Input{}
	}
	turn := running.RLocker()
	if op.Alone {
		turn = &running
	}
	turn.Lock()
	defer turn.Unlock()
	return op.Run(ctx, s, in)
}

// Board is the card store as this caller may use it. It does not check the caller's scope.
func (s *Session) Board() workboard.Store {
	return workboard.Store{
		State: s.State, Clock: s.Clock,
		Actor:    workboard.Actor{Owner: s.Caller.Agent, Authority: judge.Authority{Location: s.Location, Caller: s.Caller}},
		OnDamage: func(damage workboard.Damage) { s.Note(damage.Error()) },
	}
}
