package enforce

import (
	"context"
	"sync"
	"time"

	"github.com/remit/remit/internal/cell"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// A sandbox that nobody has asked about for this long is forgotten. Its folders stay.
const sandboxIdleTime = 15 * time.Minute

// Sandboxed is a session on remit's own back end, as OpenClaw describes it. Its JSON is the plugin's.
type Sandboxed struct {
	Agent      string        `json:"agent"` // empty if the key names none
	SessionKey string        `json:"sessionKey"`
	Work       string        `json:"work"`
	Provided   []input.Alias `json:"provided"`
}

// sandbox is what is kept of such a session between its commands.
type sandbox struct {
	cell *cell.Cell
	// These two are guarded by the lock of all sandboxes.
	described Sandboxed
	used      time.Time

	mu    sync.Mutex
	known knownWalls
}

// sandboxes are those of one Gateway. It is safe for concurrent use.
type sandboxes struct {
	mu        sync.Mutex
	bySession map[string]*sandbox
	commands  map[*runningCommand]bool
}

func newSandboxes() *sandboxes {
	return &sandboxes{bySession: map[string]*sandbox{}, commands: map[*runningCommand]bool{}}
}

func (s Sandboxed) key() string {
	return ident.StoredSessionKey(ident.NormalizeAgentID(s.Agent), s.SessionKey)
}

// open gives a session's sandbox. The session must name its agent.
func (all *sandboxes) open(state statedir.State, of Sandboxed) (*sandbox, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	key := of.key()
	if all.bySession[key] == nil {
		opened, err := cell.Open(state, ident.NormalizeAgentID(of.Agent), key)
		if err != nil {
			return nil, err
		}
		all.bySession[key] = &sandbox{cell: opened}
	}
	box := all.bySession[key]
	box.described, box.used = of, time.Now()
	return box, nil
}

// descriptionOf gives what OpenClaw last said of a session.
func (all *sandboxes) descriptionOf(agent, sessionKey string) (Sandboxed, bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	box := all.bySession[Sandboxed{Agent: agent, SessionKey: sessionKey}.key()]
	if box == nil {
		return Sandboxed{}, false
	}
	return box.described, true
}

// forget closes the sandboxes that meet a condition.
func (all *sandboxes) forget(meets func(key string, box *sandbox) bool) {
	all.mu.Lock()
	var forgotten []*sandbox
	for key, box := range all.bySession {
		if meets(key, box) {
			forgotten = append(forgotten, box)
			delete(all.bySession, key)
		}
	}
	all.mu.Unlock()
	for _, box := range forgotten {
		box.cell.Close()
	}
}

func (all *sandboxes) forgetIdle(context.Context) {
	all.forget(func(_ string, box *sandbox) bool { return time.Since(box.used) > sandboxIdleTime })
}

// close ends the spare sandboxes.
func (all *sandboxes) close() { all.forget(func(string, *sandbox) bool { return true }) }
