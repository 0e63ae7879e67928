package record

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store"
)

const (
	tallyFile = "calls.json"
	// maxTallies bounds the agents. Those that have been silent longest make room.
	maxTallies = 1000
)

var tallyFormat = store.Format{Version: 1, Hot: true}

// Tally counts the calls of all an agent's sessions that have no card. They are too many for a file each.
type Tally struct {
	Agent string    `json:"agent"`
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
	Calls Calls     `json:"calls"`
}

type storedTallies struct {
	store.Header
	Agents []Tally `json:"agents"`
}

// Tallies reads those of all agents, by their ids.
func Tallies(state statedir.State) ([]Tally, error) {
	var stored storedTallies
	err := tallyFormat.Read(state.Path(statedir.RemitDir, tallyFile), &stored)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return stored.Agents, nil
}

// withTally adds to a list that is sorted by agent.
func withTally(all []Tally, more Tally) []Tally {
	at, found := slices.BinarySearchFunc(all, more.Agent, func(tally Tally, agent string) int {
		return strings.Compare(tally.Agent, agent)
	})
	if !found {
		all = slices.Insert(all, at, Tally{Agent: more.Agent, First: more.First})
	}
	if more.Last.After(all[at].Last) {
		all[at].Last = more.Last
	}
	all[at].Calls.Add(more.Calls)
	if len(all) <= maxTallies {
		return all
	}
	silent := slices.MinFunc(all, func(a, b Tally) int { return a.Last.Compare(b.Last) })
	return slices.DeleteFunc(all, func(tally Tally) bool { return tally.Agent == silent.Agent })
}

// Counter gathers counts in memory, so that no call waits for the disk. The zero value is ready for use.
type Counter struct {
	mu      sync.Mutex
	unsaved []Tally
}

// Add counts calls that an agent has just made.
func (c *Counter) Add(agent string, calls Calls) {
	now := time.Now().UTC().Truncate(time.Millisecond)
	c.keep(Tally{Agent: agent, First: now, Last: now, Calls: calls})
}

func (c *Counter) keep(tallies ...Tally) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, tally := range tallies {
		c.unsaved = withTally(c.unsaved, tally)
	}
}

// Save adds the new counts, if there are any, to those that any process has stored. After an error it still has them.
func (c *Counter) Save(ctx context.Context, state statedir.State) error {
	c.mu.Lock()
	taken := c.unsaved
	c.unsaved = nil
	c.mu.Unlock()
	if len(taken) == 0 {
		return nil
	}
	err := whileLocked(ctx, state, func() error {
		all, err := Tallies(state)
		if err != nil && !errors.Is(err, store.ErrDamaged) { // counts that are lost begin again
			return err
		}
		for _, tally := range taken {
			all = withTally(all, tally)
		}
		return tallyFormat.Write(state.Path(statedir.RemitDir, tallyFile), &storedTallies{Agents: all})
	})
	if err != nil {
		c.keep(taken...)
		return fmt.Errorf("store the counts: %w", err)
	}
	return nil
}
