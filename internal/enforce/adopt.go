package enforce

import (
	"context"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/runs/ledger"
	"github.com/remit/remit/internal/store/record"
)

// restartTime is more than a Gateway with an open run takes to replace a process that was killed.
const restartTime = 10 * time.Second

// stray is an unfinished run that another Gateway began.
// OpenClaw's commands load the plugin too, so that one may be alive.
type stray struct {
	state statedir.State
	file  record.RunFile
	held  time.Time // when it was last seen held, or first seen
}

// adopt takes over the runs that an earlier process left unfinished. Those of a Gateway that has ended are over.
func (e *Enforcer) adopt(ctx context.Context, state statedir.State, gatewayID string) {
	files, _, err := record.Runs(state)
	e.warn(err, "the record of runs could not be read")
	var strays []stray
	var own []record.RunFile
	for _, file := range files {
		switch {
		case file.Run.Trigger == record.TriggerUndo:
		case !file.Unfinished() && !file.Untold:
			if !record.IsHeld(state, file) {
				record.Forget(state, file)
			}
		case file.Gateway == gatewayID:
			own = append(own, file)
		default:
			strays = append(strays, stray{state, file, time.Now()})
		}
	}
	e.takeOverAll(ctx, state, own, false)
	e.closeStrays(ctx, strays)
}

// closeStrays ends the runs whose Gateway has gone, and keeps the others for a later look.
func (e *Enforcer) closeStrays(ctx context.Context, strays []stray) {
	var left []stray
	var orphans []record.RunFile
	for _, other := range strays {
		if record.IsHeld(other.state, other.file) {
			left = append(left, stray{other.state, other.file, time.Now()})
			continue
		}
		if time.Since(other.held) < restartTime && mayBeAlive(other.file.Gateway) {
			left = append(left, other)
			continue
		}
		file, err := record.Reread(other.state, other.file)
		if err == nil && (file.Unfinished() || file.Untold) {
			orphans = append(orphans, file)
		}
	}
	e.takeOverAll(ctx, e.State(), orphans, true)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.strays = append(e.strays, left...)
}

// mayBeAlive goes by the process id that begins a Gateway's id. Another process may have it by now.
func mayBeAlive(gatewayID string) bool {
	digits, _, _ := strings.Cut(gatewayID, "-")
	pid, err := strconv.Atoi(digits)
	if err != nil || pid <= 0 || pid == os.Getppid() {
		return false
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return runtime.GOOS == "windows" || process.Signal(syscall.Signal(0)) == nil
}

// takeOverAll resumes the runs' open calls together, since two of them may have had the same folder. It settles those
// whose end nobody will tell.
func (e *Enforcer) takeOverAll(ctx context.Context, state statedir.State, files []record.RunFile, orphaned bool) {
	if len(files) == 0 {
		return
	}
	windows, err := e.checkpoints.resume(ctx, state, files)
	e.warn(err, "the calls that an earlier process followed could not be read")
	goesOn := map[string]bool{}
	for _, file := range files {
		goesOn[file.Name()] = !orphaned && file.Run.EndedAt.IsZero()
	}
	byRun := map[string][]*ledger.Window{}
	var over []*ledger.Window
	for _, window := range windows {
		byRun[window.Run] = append(byRun[window.Run], window)
		if goesOn[window.Run] && window.By() != checkpoint.ByBackground {
			window.GoOn()
		} else {
			window.EndUnseen()
			over = append(over, window)
		}
	}
	for _, window := range over {
		e.warn(window.Settle(e.checkpoints.ctx), "what the last call of run %s changed could not be stored", window.Shown)
	}
	for _, file := range files {
		e.takeOver(ctx, file, orphaned, byRun[file.Name()])
	}
}

// takeOverCalls leaves those that go on to be ended by the run's next request.
func (r *run) takeOverCalls(windows []*ledger.Window) {
	r.endSpan(time.Now())
	for _, window := range windows {
		span := window.Span()
		if window.By() != checkpoint.ByTool {
			r.Spans = append(r.Spans, span)
		}
		if span.Until.IsZero() {
			close(r.addCall("", window).opened)
		} else if window.By() == checkpoint.ByBackground {
			runs.Doubt(&r.Run, "a process that it left may have gone on after remit lost sight of it")
		}
	}
	slices.SortStableFunc(r.Spans, func(a, b record.Span) int { return a.From.Compare(b.From) })
}

func (e *Enforcer) takeOver(ctx context.Context, file record.RunFile, orphaned bool, calls []*ledger.Window) {
	r := e.lockRun(sessionOf(file.Run))
	defer r.mu.Unlock()
	if r.begun() {
		return // the run has gone on under a new record, which a later process finds beside this one
	}
	r.RunFile, r.settled, r.folder = file, orphaned, file.Run.Workspace
	r.hold()
	r.keep()
	r.takeOverCalls(calls)
	switch {
	case file.Uncompared:
		r.sumUp(ctx)
	case orphaned && file.Unfinished():
		runs.Doubt(&r.Run, "the Gateway ended during the run, so what it did last may be missing, or another's")
		r.end(ctx)
	case !r.Closing.IsZero():
		r.Closing = time.Now() // nobody has watched the card since
	}
}
