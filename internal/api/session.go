package api

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/stamping"
)

// ErrUnknown is returned by [Session.Call] for a name that no operation has.
var ErrUnknown = errors.New("no such operation")

// Session is one caller on one installation.
type Session struct {
	Location statedir.Location
	State    statedir.State
	Caller   facts.Caller
	PathMap  []string
	// Offline is for an installation that has no Gateway, such as the example: none is dialled.
	Offline bool
	// AsGateway lets any operator who sets a card's workspace widen its authority, as OpenClaw's methods do.
	AsGateway bool
	// KeepAll refuses a write that would push something off a full card.
	KeepAll bool
	// Note hears of what has no bearing on a result, such as a damaged card that a list left out.
	Note func(string)
	// Clock stands in for [time.Now] in tests.
	Clock func() time.Time
}

// Open finds the installation, for a caller as --as names one.
func Open(location statedir.Location, as string, note func(string)) (*Session, error) {
	caller, err := facts.ParseCaller(as)
	if err != nil {
		return nil, err
	}
	state, err := statedir.Locate(location)
	if err != nil {
		return nil, err
	}
	return &Session{Location: location, State: state, Caller: caller, Note: note}, nil
}

// running gives each call one turn, and every turn to one that must not overlap with others.
var running = semaphore.NewWeighted(everyTurn)

const everyTurn = 1 << 30

// Call runs an operation of the table. Its params are its own struct, a [param.Object] or nil.
func (s *Session) Call(ctx context.Context, name string, params any) (any, error) {
	op, found := Find(name)
	if !found {
		return nil, fmt.Errorf("%w: %s", ErrUnknown, name)
	}
	return s.Run(ctx, op, params)
}

// Run runs an operation within the caller's scope. Calls may overlap.
func (s *Session) Run(ctx context.Context, op Operation, params any) (any, error) {
	if op.Scope != Read {
		if err := s.MayWrite(ctx, op.Name); err != nil {
			return nil, err
		}
	}
	turns := int64(1)
	if op.exclusive {
		turns = everyTurn
	}
	if err := running.Acquire(ctx, turns); err != nil {
		return nil, err
	}
	defer running.Release(turns)
	return op.run(ctx, s, params)
}

// Board is the card store as this caller may use it. It does not check the caller's scope.
func (s *Session) Board() board.Store {
	return board.Store{
		State: s.State, Clock: s.Clock,
		Actor:      board.Actor{Owner: s.Caller.Agent, Stamper: s.stamper},
		OnDamage:   func(damage board.Damage) { s.Note(damage.Error()) },
		OnOverflow: s.noteOverflow, KeepAll: s.KeepAll,
	}
}

// stamper reads the config as it is now. Each write has its own, so a process that runs for long follows the config.
func (s *Session) stamper(ctx context.Context) (board.Stamper, error) {
	inst, err := openclaw.Open(ctx, s.Location, "")
	if err != nil {
		return nil, err
	}
	defer inst.Close()
	return s.editor(inst), nil
}

func (s *Session) editor(inst *openclaw.Installation) stamping.Editor {
	edit, paths := facts.Editor(inst, s.Caller)
	edit.OperatorsWiden = s.AsGateway
	return stamping.Editor{Facts: edit, Canon: paths.Canon, Note: s.Note}
}

func (s *Session) noteOverflow(o board.Overflow) {
	note := "the card has no room for " + o.What
	if o.KeptFor != "" {
		note += ", which remit keeps: see " + s.State.Shell().Remit("workboard show", o.KeptFor, "--kept")
	}
	s.Note(note)
}
