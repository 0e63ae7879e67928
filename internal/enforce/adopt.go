package enforce

import (
	"context"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/runs"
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
	for _, file := range files {
		switch {
		case !file.Unfinished() && !file.Untold:
			if !record.IsHeld(state, file) {
				record.Forget(state, file)
			}
		case file.Gateway == gatewayID:
			e.takeOver(ctx, file, false)
		default:
			strays = append(strays, stray{state, file, time.Now()})
		}
	}
	e.closeStrays(ctx, strays)
}

// closeStrays ends the runs whose Gateway has gone, and keeps the others for a later look.
func (e *Enforcer) closeStrays(ctx context.Context, strays []stray) {
	var left []stray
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
			e.takeOver(ctx, file, true)
		}
	}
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

func (e *Enforcer) takeOver(ctx context.Context, file record.RunFile, orphaned bool) {
	r := e.lockRun(sessionOf(file.Run))
	defer r.mu.Unlock()
	if r.begun() {
		return // the run has gone on under a new record, which a later process finds beside this one
	}
	r.RunFile, r.settled = file, orphaned
	r.hold()
	switch {
	case file.Uncompared:
		r.compare(ctx)
	case orphaned && file.Unfinished():
		runs.Doubt(&r.Run, "the Gateway ended during the run, and the folder was compared later")
		r.end(ctx)
	case !r.Closing.IsZero():
		r.Closing = time.Now() // nobody has watched the card since
	}
}
