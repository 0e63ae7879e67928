package enforce

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/remit/remit/internal/cell"
	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/input"
)

// ending is a reason to end a command.
type ending string

const (
	errRevoked   ending = "the run has been revoked"
	errRunOver   ending = "the card's run is over"
	errDiscarded ending = "the session has been reset or removed"
)

func (e ending) Error() string { return string(e) }

// Command is what a confined session asks a shell to run. Its JSON is the plugin's.
type Command struct {
	Script   string            `json:"script"`
	Args     []string          `json:"args"` // from $1 on
	Env      map[string]string `json:"env"`
	Dir      string            `json:"dir"`
	Terminal bool              `json:"terminal"`
	// Asked is when OpenClaw asked for it.
	Asked time.Time `json:"-"`
}

// searchLife bounds how long before a command its checkouts may have been searched for.
const searchLife = 100 * time.Millisecond

// searchSince is the start of the oldest search that will do.
func (c Command) searchSince() time.Time {
	if time.Since(c.Asked) > searchLife {
		return time.Now()
	}
	return c.Asked
}

// SearchAhead finds a command's checkouts while OpenClaw starts its stand-in. The command reports any failure.
func (e *Enforcer) SearchAhead(ctx context.Context, of Sandboxed, command Command) {
	_, _ = e.wallsOf(ctx, of, command.searchSince())
}

// argv reads no profile, which would replace the PATH.
func (c Command) argv() []string {
	shell := []string{"/bin/sh"}
	for _, bash := range []string{"/bin/bash", "/usr/bin/bash"} {
		if _, err := os.Stat(bash); err == nil {
			shell = []string{bash, "--noprofile", "--norc"}
			break
		}
	}
	return append(append(shell, "-c", c.Script, shell[0]), c.Args...)
}

type runningCommand struct {
	session string
	worker  *run // nil without a card
	end     context.CancelCauseFunc
}

// Execute runs a command in a new sandbox, in either mode, and ends it once it has more than its session.
// An error means that it did not start.
func (e *Enforcer) Execute(
	ctx context.Context, of Sandboxed, command Command, stdin, stdout, stderr *os.File,
) (int, error) {
	box, of, err := e.openSandbox(ctx, of)
	if err != nil {
		return 0, err
	}
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	defer e.sandboxes.watch(&runningCommand{of.key(), e.workerIn(of.SessionKey), end})()
	e.awaitCheckpoints(ctx, of)
	v, err := e.freshView(ctx, time.Time{})
	if err != nil {
		return 0, err
	}
	var pathPrepend []string
	if cfg := v.inst.Config; cfg != nil {
		pathPrepend = cfg.PathPrepend(cfg.Agent(of.Agent))
	}
	since := command.searchSince()
	exit, err := box.cell.Run(ctx, cell.Command{
		Argv: command.argv(), Env: command.Env, PathPrepend: pathPrepend, Dir: command.Dir, Terminal: command.Terminal,
		Stdin: stdin, Stdout: stdout, Stderr: stderr,
		Walls: func(ctx context.Context) (input.Walls, error) { return e.wallsOf(ctx, of, since) },
	})
	if why, ended := errors.AsType[ending](context.Cause(ctx)); ended && err == nil {
		fmt.Fprintf(stderr, "remit: ended this command, because %s\n", why)
	}
	return exit, err
}

// Expect starts a spare sandbox for a session whose turn begins.
func (e *Enforcer) Expect(ctx context.Context, of Sandboxed) error {
	box, of, err := e.openSandbox(ctx, of)
	if err != nil {
		return err
	}
	walls, err := e.Walls(ctx, of)
	if err == nil && walls.Problem == "" {
		box.cell.Prepare(walls)
	}
	return nil // its first command says what is wrong
}

// Discard ends a session's commands, and removes its private folders.
func (e *Enforcer) Discard(of Sandboxed) error {
	of.Agent = Session{Key: of.SessionKey, AgentID: of.Agent}.agent()
	if of.Agent == "" {
		return nil // its folders go once they have been unused for long enough
	}
	key := of.key()
	e.sandboxes.end(errDiscarded, func(c *runningCommand) bool { return c.session == key })
	box, err := e.sandboxes.open(e.State(), of)
	if err != nil {
		return err
	}
	e.sandboxes.forget(func(other string, _ *sandbox) bool { return other == key })
	return box.cell.Remove()
}

func (r *run) endCommands(why error) {
	r.sandboxes.end(why, func(c *runningCommand) bool { return c.worker == r })
}

// watch keeps a command within reach of [sandboxes.end], until the function that it gives is called.
func (all *sandboxes) watch(command *runningCommand) (ended func()) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.commands[command] = true
	return func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		delete(all.commands, command)
	}
}

// end ends the commands that meet a condition, and does not wait for that.
func (all *sandboxes) end(why error, meets func(*runningCommand) bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for command := range all.commands {
		if meets(command) {
			command.end(why)
		}
	}
}

// ExpectCommand ties a command of the back end remit to the call that asks for it. Call the function that it gives
// once that command has ended, or can no longer start.
func (e *Enforcer) ExpectCommand(of Sandboxed) (over func()) {
	done := make(chan struct{})
	e.eachCallOf(of, func(writes *writingCall) {
		if !writes.over && writes.window.By() != checkpoint.ByTool {
			writes.commands = append(writes.commands, done)
		}
	})
	return sync.OnceFunc(func() { close(done) })
}

// commandWait is how much longer than its call a command waits for the checkpoint. No hook's time runs out here.
const commandWait = time.Minute

func (e *Enforcer) awaitCheckpoints(ctx context.Context, of Sandboxed) {
	var late []*writingCall
	e.eachCallOf(of, func(writes *writingCall) {
		if writes.late {
			late = append(late, writes)
		}
	})
	for _, writes := range late {
		err := writes.window.Await(ctx, commandWait)
		writes.run.mu.Lock()
		if writes.late && ctx.Err() == nil {
			writes.late = false
			writes.goAhead(err)
		}
		writes.run.mu.Unlock()
	}
}

// eachCallOf visits a session's calls that may write, with their run's lock.
func (e *Enforcer) eachCallOf(of Sandboxed, visit func(*writingCall)) {
	session := keyOf(Session{Key: of.SessionKey, AgentID: of.Agent}).session
	for _, r := range e.allRuns() {
		// OpenClaw tells a back end no agent where the key names none.
		if r.key.session != session && (of.Agent != "" || !r.key.turn || !strings.HasSuffix(r.key.session, of.SessionKey)) {
			continue
		}
		r.mu.Lock()
		for writes := range r.writing {
			visit(writes)
		}
		r.mu.Unlock()
	}
}
