package cell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/remit/remit/internal/host/bwrap"
	"github.com/remit/remit/internal/input"
)

// Command is one command of a session.
type Command struct {
	Argv []string
	// Env is laid over the variables that the session has anyway.
	Env map[string]string
	// PathPrepend is the agent's tools.exec.pathPrepend.
	PathPrepend []string
	Dir         string
	// The streams are relayed, so none of them enters the sandbox, and they stay open. Stdin may be nil.
	Stdin, Stdout, Stderr *os.File
	// Terminal gives the command a terminal of its own.
	Terminal bool
	// Last says that no other command will follow, so that no spare sandbox is started.
	Last bool
	// Walls gives the session's walls of the moment. It is called for as long as the command runs.
	Walls func(context.Context) (input.Walls, error)
}

// maxAttempts is for a spare that has died, and for a disk that changes while a sandbox is made.
const maxAttempts = 3

var errClosed = errors.New("the session's sandbox has been closed")

// Run runs a command in a new sandbox, and gives its exit status. An error means that it did not start.
// The command, and all that it started, ends with the context, or once the walls no longer give all that it has.
func (c *Cell) Run(ctx context.Context, cmd Command) (exit int, err error) {
	if !c.begin() {
		return 0, errClosed
	}
	defer c.tasks.Done()
	leave, err := admit(c.agent)
	if err != nil {
		return 0, err
	}
	defer leave()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()

	walls, err := cmd.Walls(ctx)
	if err != nil {
		return 0, err
	}
	if walls.Problem != "" {
		return 0, errors.New(walls.Problem)
	}
	for range maxAttempts {
		exit, err = c.runWithin(ctx, walls, cmd)
		if _, lasting := errors.AsType[*bwrap.Obstacle](err); err == nil || lasting || ctx.Err() != nil {
			break
		}
	}
	if !cmd.Last && err == nil {
		c.Prepare(walls)
	}
	c.tasks.Go(c.sweep)
	return exit, err
}

func (c *Cell) runWithin(ctx context.Context, walls input.Walls, cmd Command) (exit int, err error) {
	c.markInUse()
	layout, err := bwrap.Lay(walls)
	if err != nil {
		return 0, err
	}
	release, err := layout.Reserve()
	if err != nil {
		return 0, err
	}
	defer release()

	run := running{cell: c, cmd: cmd, has: reach{walls}, layout: layout}
	// The home is furnished while the sandbox starts.
	var meanwhile sync.WaitGroup
	meanwhile.Go(func() {
		run.home = c.furnishHome(run.has)
		run.env = c.environment(run.has, cmd)
	})
	sandbox := c.takeSpare(layout)
	if sandbox == nil {
		sandbox, err = bwrap.Start(ctx, layout)
	}
	meanwhile.Wait()
	if err != nil {
		return 0, err
	}
	return run.in(ctx, sandbox)
}

// running is a command whose walls are settled.
type running struct {
	cell   *Cell
	cmd    Command
	has    reach
	layout *bwrap.Layout
	home   furnishing
	env    []string
}

// in uses up the sandbox.
func (r running) in(ctx context.Context, sandbox *bwrap.Sandbox) (exit int, err error) {
	defer r.cell.tasks.Go(sandbox.Close)
	streams, err := openStreams(r.cmd, sandbox)
	if err != nil {
		return 0, err
	}
	watched, end := context.WithCancelCause(ctx)
	defer end(nil)
	r.cell.tasks.Go(func() { end(r.watchWalls(watched)) })
	r.cell.tasks.Go(func() { end(r.watchDisk(watched)) })

	exit, err = sandbox.Run(watched, bwrap.Command{
		Argv: r.cmd.Argv, Env: r.env, Dir: r.cmd.Dir, Terminal: r.cmd.Terminal,
		Stdin: streams.inside[0], Stdout: streams.inside[1], Stderr: streams.inside[2],
		Started: func() { go streams.relayInput() },
	})
	end(nil)
	output := streams.finish(ctx)
	if err != nil {
		return 0, err
	}
	if why, ended := errors.AsType[ending](context.Cause(watched)); ended {
		streams.say(ctx, []string{"ended this command, because " + string(why)})
		return exit, nil
	}
	streams.say(ctx, append(r.homeNote(), r.note(output, exit)...))
	return exit, nil
}

// maxCommands bounds those of one agent that one process runs at once.
const maxCommands = 128

var commands = struct {
	sync.Mutex
	byAgent map[string]int
}{byAgent: map[string]int{}}

func admit(agent string) (leave func(), err error) {
	commands.Lock()
	defer commands.Unlock()
	if commands.byAgent[agent] >= maxCommands {
		return nil, fmt.Errorf("agent %s has %d commands running, so end one of them first", agent, maxCommands)
	}
	commands.byAgent[agent]++
	return func() {
		commands.Lock()
		defer commands.Unlock()
		commands.byAgent[agent]--
	}, nil
}
