package enforce

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/host/process"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/runs/ledger"
)

// The bounds of the pause between two looks at what a call has left.
const (
	leastPause   = 20 * time.Millisecond
	longestPause = 5 * time.Second
)

var errNoEngine = errors.New("its sandbox is not one whose processes remit can list")

// remains looks for the processes that a finished call has left, and gives nil if there are none. Otherwise its channel
// is closed when the last of them has ended, or the context has.
type remains = func(ctx context.Context) <-chan struct{}

// trail follows one call's processes. It needs no lock.
type trail struct {
	run     *run
	command *process.Command
	box     *sandboxTable // nil on the host
	client  int           // the engine's client on the host, for as long as that runs the command
}

// trailsOf is called just before a call is let through. A sandboxed command that may reach the host has two.
func (r *run) trailsOf(judged judgement, reach ledger.Call) (trails []*trail) {
	if len(reach.Files) > 0 {
		return nil
	}
	origin := process.Origin{Owner: r.key.session + "\n" + r.key.id, Folder: filepath.FromSlash(r.around.files.Folder)}
	if reach.Anywhere {
		trails = append(trails, &trail{run: r, command: r.commandLog.Begin(origin)})
	}
	if r.around.access.Sandboxed && !r.around.onKernel && judged.call.Class == "shell" && judged.call.Kind == "" {
		box := &sandboxTable{
			view: r.around.view, agent: r.around.config.Agent(r.Run.Agent),
			folder: r.around.files.Folder, session: r.Run.SessionKey, sure: !reach.Anywhere,
		}
		origin.Place = box.place()
		trails = append(trails, &trail{run: r, command: r.commandLog.Begin(origin), box: box})
	}
	return trails
}

// findRemains gives nil if the call cannot have left a process. What it gives needs no lock.
func (w *writingCall) findRemains(ended Call) remains {
	if ended.Deferred {
		w.run.saveDoubt("a command waited for approval, and whatever it did later was not watched")
	}
	for _, t := range w.trails {
		t.end(ended)
	}
	running := slices.DeleteFunc(slices.Clone(w.commands), isClosed)
	if len(running) == 0 && len(w.trails) == 0 {
		return nil
	}
	return func(ctx context.Context) <-chan struct{} {
		for _, t := range w.trails {
			if gone := t.follow(ctx); gone != nil {
				running = append(running, gone)
			}
		}
		if len(running) == 0 {
			return nil
		}
		return allClosed(ctx, running)
	}
}

func (t *trail) end(ended Call) {
	if t.box != nil && ended.PID > 0 {
		t.client = ended.PID
		t.command.End(process.Ending{Away: true})
		return
	}
	t.command.End(process.Ending{Exited: ended.Exited, Group: ended.PID})
}

func (t *trail) follow(ctx context.Context) <-chan struct{} {
	began := time.Now()
	if !t.anyLeft(t.run.checkpoints.ctx, true) { // a hand-over waits for this one, so that the run can be finished
		t.box.close()
		return nil
	}
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		defer t.box.close()
		for cost := time.Since(began); ; {
			// The looks take a small share of a processor, and less as a process proves to be a lasting one.
			pause := min(max(leastPause, 4*cost, time.Since(began)/50), longestPause)
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
			}
			looked := time.Now()
			if !t.anyLeft(ctx, false) {
				return
			}
			cost = time.Since(looked)
		}
	}()
	return gone
}

// anyLeft says no where it cannot tell, and then has the run say so.
func (t *trail) anyLeft(ctx context.Context, first bool) bool {
	if t.client > 0 {
		host, err := t.onHost()
		if err == nil && host.Has(t.client) {
			return true
		}
		t.client = 0
	}
	table, err := t.table(ctx)
	switch {
	case ctx.Err() != nil:
		return true // it is for the next process to settle
	case errors.Is(err, container.ErrAbsent) && (!first || !t.box.sure):
		return false
	case err != nil:
		t.doubt("remit could not tell whether a command left a process, so later changes may be missing")
		return false
	}
	found := t.command.Remains(table)
	if found.Shared {
		t.doubt("a process that it is taken to have left may be that of another session's command")
	}
	if found.Stray {
		t.doubt("a process of unknown origin began in its folder during a command, and what that wrote later is not listed")
	}
	return found.Left
}

func (t *trail) table(ctx context.Context) (process.Table, error) {
	if t.box != nil {
		return t.box.read(ctx)
	}
	return t.onHost()
}

func (t *trail) onHost() (process.Table, error) {
	return process.OnHost(process.Gateway{PID: os.Getppid(), Port: t.run.state.Env[process.PortVariable]})
}

func (t *trail) doubt(why string) {
	t.run.mu.Lock()
	defer t.run.mu.Unlock()
	t.run.saveDoubt(why)
}

// sandboxTable asks the engine for a session's processes, since the Gateway may be in a container and not see them.
type sandboxTable struct {
	view            *view
	agent           config.Agent
	folder, session string
	sure            bool // the command cannot have run anywhere else

	look *facts.Look // its own, so that no call waits while the engine is asked
	name string
}

// place is the same for the sessions that share a container.
func (s *sandboxTable) place() string {
	switch s.agent.Sandbox.Scope {
	case "shared":
		return "shared"
	case "session":
		return "session " + s.session
	}
	return "agent " + s.agent.ID
}

func (s *sandboxTable) read(ctx context.Context) (process.Table, error) {
	backend := s.agent.Sandbox.Backend
	if !container.Supported(s.view.inst.Release, backend) {
		return process.Table{}, errNoEngine
	}
	if s.look == nil {
		inst := s.view.inst.Reopen()
		defer inst.Close()
		look, err := facts.NewLook(inst, facts.Options{PathMap: s.view.settings.PathMap})
		if err != nil {
			return process.Table{}, err
		}
		s.look, s.name = look, look.Containers.Name(ctx, s.agent, s.folder, s.session)
	}
	rows, err := s.look.Containers.Engine(backend).Top(ctx, s.name, process.Columns)
	if err != nil {
		return process.Table{}, err
	}
	return process.InContainer(rows)
}

func (s *sandboxTable) close() {
	if s != nil && s.look != nil {
		s.look.Close()
	}
}
