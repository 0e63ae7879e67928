// Package cell runs the commands of one session, each in a new sandbox. It keeps the session's own /tmp and home,
// gives a command its environment and its streams, ends one whose walls have closed in, and explains a failure at
// a wall. Start with [Open].
package cell

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// Cell is what one session has of its own. It is safe for concurrent use.
type Cell struct {
	state statedir.State
	agent string
	// userHome is canonical.
	userHome string
	// dir is out of the session's reach, and has the time of the last use. What is in tmp and home is the session's
	// doing, so follow no link there.
	dir, tmp, home string

	life  context.Context // ends with Close
	end   context.CancelFunc
	tasks sync.WaitGroup // commands, spares and sweeps

	mu    sync.Mutex
	spare *spare
}

// Open makes a session's folders, or finds them as its last command left them.
func Open(state statedir.State, agent, sessionKey string) (*Cell, error) {
	agent = ident.NormalizeAgentID(agent)
	key := sha256.Sum256([]byte(ident.StoredSessionKey(agent, sessionKey)))
	dir := filepath.Join(hostpath.Canon(state.Path(statedir.CellsDir)), fmt.Sprintf("%s-%.16x", agent, key))
	c := &Cell{
		state: state, agent: agent, userHome: hostpath.Canon(state.UserHome),
		dir: dir, tmp: filepath.Join(dir, "tmp"), home: filepath.Join(dir, "home"),
	}
	if err := c.makeFolders(); err != nil {
		return nil, fmt.Errorf("make the session's folders: %w", err)
	}
	c.life, c.end = context.WithCancel(context.Background())
	return c, nil
}

func (c *Cell) makeFolders() error {
	like, err := fileowner.MkdirAll(c.dir)
	if err != nil {
		return err
	}
	return errors.Join(fileowner.Mkdir(c.tmp, like), fileowner.Mkdir(c.home, like))
}

// markInUse makes the folders again if another process has removed them. Whatever needs them reports a failure.
func (c *Cell) markInUse() {
	err := os.Chtimes(c.dir, time.Time{}, time.Now())
	if errors.Is(err, fs.ErrNotExist) && c.life.Err() == nil {
		_ = c.makeFolders()
	}
}

// Folders gives the facts of the session's own folders, and counts as a use of them.
func (c *Cell) Folders(work string, provided []input.Alias) input.SessionFolders {
	c.markInUse()
	own := input.SessionFolders{Work: hostpath.Canon(work), WorkSpelling: filepath.Clean(work), Tmp: c.tmp, Home: c.home}
	own.Provided = plainFolders(own, provided)
	return own
}

// Close ends the session's commands and its spare sandbox, and keeps its folders.
func (c *Cell) Close() {
	c.mu.Lock()
	c.end()
	c.mu.Unlock()
	c.tasks.Wait()
}

// begin counts a task for which Close must wait, unless it is too late. Call c.tasks.Done at its end.
func (c *Cell) begin() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.life.Err() != nil {
		return false
	}
	c.tasks.Add(1)
	return true
}
