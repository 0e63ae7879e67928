package statedir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/lenient"
)

const (
	configLockWait = 20 * time.Second
	configLockPoll = 25 * time.Millisecond
	// configLockLife is OpenClaw's limit for a lock that names no process.
	configLockLife = 30 * time.Second
	// configLockGrace protects a writer in a container, whose process cannot be seen from here.
	configLockGrace = 3 * time.Second
)

// configLock is the content of FILE.lock, by which OpenClaw's writers of a config file take turns.
type configLock struct {
	PID       int    `json:"pid,omitzero"`
	CreatedAt string `json:"createdAt"`
	StartTime *int64 `json:"starttime,omitzero"`
}

// LockConfigFile takes OpenClaw's lock on one file of the config, for the owner of like. It waits for a live holder,
// and takes over from a dead one.
func LockConfigFile(ctx context.Context, file string, like fs.FileInfo) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, configLockWait)
	defer cancel()
	path := file + ".lock"
	for {
		own, _ := json.Marshal(configLock{ // these fields always encode
			PID: os.Getpid(), CreatedAt: time.Now().UTC().Format(time.RFC3339Nano), StartTime: ownStartTime(),
		})
		// The lock appears whole, because OpenClaw never takes over an empty one.
		err := fileowner.CreateFile(path, own, 0o644, like)
		if err == nil {
			return func() { removeIfHolds(path, string(own)) }, nil
		}
		if !errors.Is(err, fs.ErrExist) && !errors.Is(err, fileowner.ErrSwept) {
			return nil, fmt.Errorf("lock the config: %w", err)
		}
		reclaimConfigLock(path)
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("another program holds %s, so nothing was written. "+
				"Run the command again; if nothing is changing the config, delete that file first", path)
		case <-time.After(configLockPoll):
		}
	}
}

// reclaimConfigLock removes a stale lock. As in OpenClaw, a folder beside it lets only one process do so.
func reclaimConfigLock(path string) {
	text, err := lenient.ReadText(path, maxLockBytes)
	info, statErr := os.Lstat(path)
	var lock configLock
	if err != nil || statErr != nil || json.Unmarshal([]byte(text), &lock, lenient.JSON) != nil || !lock.stale(info) {
		return
	}
	guard := path + ".reclaim"
	if os.Mkdir(guard, 0o700) == nil {
		removeIfHolds(path, text)
		_ = os.Remove(guard)
	} else if left, err := os.Lstat(guard); err == nil && time.Since(left.ModTime()).Abs() > configLockLife {
		_ = os.Remove(guard) // its maker was killed
	}
}

func (l configLock) stale(file fs.FileInfo) bool {
	if l.PID > 0 {
		owner := LockOwner{PID: l.PID, StartTime: l.StartTime}
		return time.Since(file.ModTime()).Abs() > configLockGrace && !owner.alive()
	}
	created, err := time.Parse(time.RFC3339, l.CreatedAt)
	return l.CreatedAt != "" && (err != nil || time.Since(created) > configLockLife)
}

// removeIfHolds may fail, which leaves a lock that the next writer finds stale.
func removeIfHolds(path, text string) {
	if now, err := lenient.ReadText(path, maxLockBytes); err == nil && now == text {
		_ = os.Remove(path)
	}
}
