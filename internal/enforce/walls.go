package enforce

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"time"

	"github.com/remit/remit/internal/cell"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
)

const (
	problemConfig = "OpenClaw's config does not load"
	problemLeft   = "the agent is no longer on the sandbox back end remit, and its next turn will not be"
)

// wallsBasis is all that a session's walls rest on, besides the checkouts on the disk.
type wallsBasis struct {
	Viewed  time.Time
	Session Sandboxed
	RunID   string // of its card's run
}

// knownWalls is the model's latest answer on a session.
type knownWalls struct {
	basis wallsBasis
	facts input.WallFacts
	walls input.Walls
	// searched is when the last search for checkouts began.
	searched time.Time
}

// Walls gives a session's present walls. They have a problem if it may have no sandbox.
// The answer is shared, so do not change it.
func (e *Enforcer) Walls(ctx context.Context, of Sandboxed) (input.Walls, error) {
	return e.wallsOf(ctx, of, time.Time{})
}

// wallsOf searches for checkouts once in a view, and again if that was before the time given.
func (e *Enforcer) wallsOf(ctx context.Context, of Sandboxed, searchedSince time.Time) (input.Walls, error) {
	ctx, cancel := context.WithTimeout(ctx, judgeTimeout)
	defer cancel()
	v, err := e.freshView(ctx, time.Time{})
	if err != nil {
		return input.Walls{}, err
	}
	if v.inst.Config == nil {
		return input.Walls{Problem: problemConfig}, nil
	}
	box, of, err := e.openSandbox(ctx, of)
	if err != nil {
		return input.Walls{}, err
	}
	basis := wallsBasis{Viewed: v.taken, Session: of}
	if worker := e.workerIn(of.SessionKey); worker != nil {
		if worker.stopped.Load() {
			return input.Walls{Problem: errRevoked.Error()}, nil
		}
		basis.RunID = worker.key.id
	}
	box.mu.Lock()
	defer box.mu.Unlock()
	switch {
	case !reflect.DeepEqual(box.known.basis, basis):
		err = box.readWalls(ctx, v, basis)
	case box.known.searched.Before(searchedSince) && box.known.walls.Problem == "":
		err = box.searchAgain(ctx, v)
	}
	if err != nil {
		return input.Walls{}, err
	}
	return box.known.walls, nil
}

func (box *sandbox) readWalls(ctx context.Context, v *view, basis wallsBasis) error {
	asked, err := v.subjectOf(ctx, Session{
		Key: basis.Session.SessionKey, RunID: basis.RunID, AgentID: basis.Session.Agent,
	})
	if err != nil {
		return err
	}
	own := box.cell.Folders(basis.Session.Work, basis.Session.Provided)
	next := knownWalls{basis: basis, searched: time.Now()}
	err = v.withLook("", func(look *facts.Look) error {
		access := v.factsOf(look, asked)
		if !access.Agent.Sandbox.OnKernel() {
			next.walls.Problem = problemLeft
		} else {
			next.facts = look.Walls(access, own)
		}
		return nil
	})
	if err == nil && next.walls.Problem == "" {
		next.walls, err = cell.Walls(ctx, next.facts)
	}
	if err == nil {
		box.known = next
	}
	return err
}

// searchAgain finds a checkout that the last command has made, and skills that have come or gone.
func (box *sandbox) searchAgain(ctx context.Context, v *view) error {
	next, of := box.known, box.known.basis.Session
	var search func(input.WallFacts) []input.GitFile
	err := v.withLook("", func(look *facts.Look) error {
		search = look.GitFiles
		return nil
	})
	if err != nil {
		return err
	}
	next.searched, next.facts.Own = time.Now(), box.cell.Folders(of.Work, of.Provided)
	next.facts.GitFiles = search(next.facts)
	if !reflect.DeepEqual(next.facts.GitFiles, box.known.facts.GitFiles) ||
		!reflect.DeepEqual(next.facts.Own, box.known.facts.Own) {
		next.walls, err = cell.Walls(ctx, next.facts)
	}
	if err == nil {
		box.known = next
	}
	return err
}

// subjectOf reads a session's card and what OpenClaw has stored of it.
func (v *view) subjectOf(ctx context.Context, session Session) (asked subject, err error) {
	asked = subject{Agent: session.AgentID, Kind: session.kind(v.inst.Config)}
	asked.Stored, err = v.storedSession(ctx, session.AgentID, session.Key)
	if !session.namesCard() {
		return asked, err
	}
	card, err := findRunCard(ctx, v.inst.State, session) // the gate has judged the stored session
	asked.Key, asked.Card = session.Key, &card.WorkOrder
	return asked, err
}

// openSandbox also gives the session with its agent.
func (e *Enforcer) openSandbox(ctx context.Context, of Sandboxed) (*sandbox, Sandboxed, error) {
	if of.SessionKey == "" || !filepath.IsAbs(of.Work) {
		return nil, of, errors.New("the plugin names no session, or no folder for it")
	}
	if of.Agent == "" {
		v, err := e.freshView(ctx, time.Time{})
		if err == nil {
			of.Agent, err = v.agentOf(ctx, of)
		}
		if err != nil {
			return nil, of, err
		}
	}
	if !(Session{Key: of.SessionKey, AgentID: of.Agent}).isOf(of.Agent) {
		return nil, of, errNoAgent
	}
	box, err := e.sandboxes.open(e.State(), of)
	return box, of, err
}

// agentOf is for a key that names no agent, such as "global". OpenClaw tells a back end nothing else but the folder.
func (v *view) agentOf(ctx context.Context, of Sandboxed) (string, error) {
	cfg := v.inst.Config
	if cfg == nil {
		return "", errors.New(problemConfig)
	}
	if session := (Session{Key: of.SessionKey}); session.namesCard() {
		card, err := findRunCard(ctx, v.inst.State, session)
		if err != nil || card.AgentID != "" {
			return card.AgentID, err
		}
	}
	var confined, atHome []config.Agent
	for _, agent := range cfg.Roster {
		if agent.Sandbox.Backend != input.OwnBackend {
			continue
		}
		confined = append(confined, agent)
		if canonical(agent.Workspace) == canonical(of.Work) {
			atHome = append(atHome, agent)
		}
	}
	for _, agents := range [][]config.Agent{atHome, confined} {
		if len(agents) == 1 {
			return agents[0].ID, nil
		}
	}
	return "", fmt.Errorf("%w: its key is %s", errNoAgent, of.SessionKey)
}

// workerIn gives the latest run that was dispatched in a card's session, if one is known. It takes no run's lock.
func (e *Enforcer) workerIn(sessionKey string) (latest *run) {
	session := Session{Key: sessionKey}
	if !session.namesCard() {
		return nil
	}
	var latestAt int64
	for _, r := range e.allRuns() {
		_, at, dispatched := Session{RunID: r.key.id}.dispatch()
		if dispatched && r.key.session == keyOf(session).session && at >= latestAt {
			latest, latestAt = r, at
		}
	}
	return latest
}
