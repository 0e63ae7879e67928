package statedir

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/lenient"
)

// ErrInUse is returned by [State.HoldGuard] and [LockDB] when another process has the state.
var ErrInUse = errors.New("the state directory is in use")

// LockOwner is a live process named by one of OpenClaw's lock files.
type LockOwner struct {
	PID       int    `json:"pid"`
	StartTime *int64 `json:"startTime"`
	Role      string `json:"role"`
}

func (o LockOwner) String() string {
	return fmt.Sprintf("OpenClaw is running (%s, pid %d)", cmp.Or(o.Role, "gateway"), o.PID)
}

// StartedRemit reports whether the owner is OpenClaw's doctor, and started this very process.
func (o LockOwner) StartedRemit() bool {
	return o.Role == "sqlite-maintenance" && o.PID == os.Getppid()
}

// LockOwner finds a running Gateway by its lock files, and changes nothing.
// One whose files or process are out of sight is found only by [State.HoldGuard] or [LockDB].
func (s State) LockOwner() (LockOwner, bool) {
	for _, path := range s.lockFiles() {
		// A lock file outlives a killed owner, so only a live process counts.
		var owner LockOwner
		if ReadLock(path, &owner) && owner.PID > 0 && owner.alive() {
			return owner, true
		}
	}
	return LockOwner{}, false
}

// ReadLock fills a value with JSON tags from one of OpenClaw's lock files, and reports whether it could.
func ReadLock(path string, into any) bool {
	text, err := lenient.ReadText(path, maxLockBytes)
	return err == nil && json.Unmarshal([]byte(text), into, lenient.JSON) == nil
}

// lockFiles lists where each release, run by any user, would keep its locks on this state.
func (s State) lockFiles() []string {
	short := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return hex.EncodeToString(sum[:4])
	}
	resolved, err := filepath.EvalSymlinks(s.Dir)
	if err != nil {
		resolved = s.Dir
	}
	byConfig := "gateway." + short(s.ConfigPath) + ".lock"
	temp := cmp.Or(s.getenv("TMPDIR"), s.getenv("TMP"), s.getenv("TEMP"), os.TempDir())
	var paths []string
	for _, place := range [][2]string{{s.Path("tmp"), stateLock}, {temp, "gateway.state." + short(resolved) + ".lock"}} {
		folders, _ := os.ReadDir(place[0])
		for _, folder := range folders {
			if name := folder.Name(); name == "openclaw" || strings.HasPrefix(name, "openclaw-") {
				paths = append(paths, filepath.Join(place[0], name, byConfig), filepath.Join(place[0], name, place[1]))
			}
		}
	}
	return paths
}

const (
	stateLock    = "gateway.state.lock"
	maxLockBytes = 1 << 20
)

// GatewayPort is the port that a live Gateway wrote into its lock file, or 0.
func (s State) GatewayPort() int {
	for _, path := range s.lockFiles() {
		var lock struct {
			LockOwner
			Port int `json:"port"`
		}
		if ReadLock(path, &lock) && 0 < lock.Port && lock.Port <= math.MaxUint16 &&
			cmp.Or(lock.Role, "gateway") == "gateway" && lock.PID > 0 && lock.alive() {
			return lock.Port
		}
	}
	return 0
}
