package process

import (
	"slices"
	"sync"
	"time"

	"github.com/remit/remit/internal/hostpath"
)

// maxRemembered bounds the commands that are kept though nothing is left of them.
const maxRemembered = 256

// Log has the latest commands, so that what one has started is not taken for another's. Its zero value is empty, and it
// is safe for concurrent use.
type Log struct {
	mu       sync.Mutex
	commands []*Command
}

// Origin says where a command runs, and for whom.
type Origin struct {
	Place  string // the same for commands that see the same processes
	Owner  string // the same for commands that need not be told apart
	Folder string // its owner's, as the processes of that place spell it
}

// Ending is what OpenClaw says of a command when its call returns. The zero value says nothing.
type Ending struct {
	Exited bool // the command itself is over
	Group  int  // it goes on, and leads this group
	Away   bool // it goes on, in a group that is not known
}

// placed reports whether the command itself need not be looked for.
func (e Ending) placed() bool { return e.Exited || e.Group > 0 }

// Command is one call's.
type Command struct {
	Origin
	log         *Log
	from, until time.Time // of the call
	ending      Ending
	groups      map[int]bool // those that it is known to have left
}

// Remains is what one table shows of a command.
type Remains struct {
	Left bool
	// Shared is true if another owner's command could as well have started what is left.
	Shared bool
	// Stray is true if an orphan with no mark appeared in its folder during the call. That is not counted as left.
	Stray bool
}

// Begin notes a command that is about to start.
func (l *Log) Begin(origin Origin) *Command {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.commands) >= maxRemembered {
		over := slices.IndexFunc(l.commands, func(c *Command) bool { return !c.until.IsZero() && len(c.groups) == 0 })
		l.commands = slices.Delete(l.commands, max(over, 0), max(over, 0)+1)
	}
	c := &Command{Origin: origin, log: l, from: time.Now()}
	l.commands = append(l.commands, c)
	return c
}

// End notes that the call has returned.
func (c *Command) End(ending Ending) {
	c.log.mu.Lock()
	defer c.log.mu.Unlock()
	c.until, c.ending = time.Now(), ending
	if ending.Group > 0 {
		c.groups = map[int]bool{ending.Group: true}
	}
}

// Remains looks for what the command has left. Each table must be newer than the last.
func (c *Command) Remains(t Table) Remains {
	c.log.mu.Lock()
	defer c.log.mu.Unlock()
	var found Remains
	groups := t.groupsFrom(c.groups)
	for group, founder := range t.founders(c.from) {
		if groups[group] || c.claim(t, founder) == impossible {
			continue
		}
		if !t.facts.marked(founder) {
			found.Stray = found.Stray || c.isStray(t, founder)
			continue
		}
		if others, shared := c.contest(t, founder); !others {
			groups[group], found.Shared = true, found.Shared || shared
		}
	}
	c.groups, c.ending.Away = t.groupsFrom(groups), false
	found.Left = len(c.groups) > 0
	return found
}

// claim says how likely a command is to have started a group.
type claim int

const (
	impossible claim = iota
	afterCall        // something that was left of it could have
	duringCall
	named // OpenClaw says so
)

func (c *Command) claim(t Table, founder Process) claim {
	parent, hasParent := t.all[founder.Parent]
	during := t.bornIn(founder, c.from, c.until)
	switch {
	case c.ending.Group == founder.Group:
		return named
	case founder.Born.Before(c.from):
		return impossible
	case hasParent && t.facts.marked(parent): // it is whose its parent is
		return impossible
	case t.facts.held(founder) && (c.ending.placed() || !during):
		return impossible
	case !t.facts.held(founder) && !t.facts.orphaned(founder):
		return impossible
	case during:
		return duringCall
	case len(c.groups) > 0 || c.ending.Away:
		return afterCall
	}
	return impossible
}

// isStray passes over the children of the shell that started the Gateway, which are the operator's. What adopts orphans
// is nearly always the first process, or a service manager just below it.
func (c *Command) isStray(t Table, p Process) bool {
	adopted := !t.facts.held(p) && (p.Parent == 1 || t.all[p.Parent].Parent == 1)
	return adopted && c.claim(t, p) == duringCall && c.nearness(t.facts.dir(p)) > 0
}

// contest reports whether a group is another command's, and if not, whether it could be another owner's. Commands carry
// no mark of their own, so of those that could have started it, the one in whose folder it works has it.
func (c *Command) contest(t Table, founder Process) (others, shared bool) {
	own := c.claim(t, founder)
	for _, rival := range c.log.commands {
		if rival == c || rival.Place != c.Place {
			continue
		}
		theirs := rival.claim(t, founder)
		// A container dates a process so coarsely that one of the last call's can seem to be this one's.
		foundEarlier := rival.groups[founder.Group] && (own < duringCall || rival.until.Before(c.from))
		if theirs > own || foundEarlier {
			return true, false
		}
		if theirs < own || rival.Owner == c.Owner {
			continue
		}
		dir := t.facts.dir(founder)
		if rival.nearness(dir) > c.nearness(dir) {
			return true, false
		}
		shared = shared || rival.nearness(dir) == c.nearness(dir)
	}
	return false, shared
}

// nearness is 0 for a folder outside its own, and grows as its own is the closer.
func (c *Command) nearness(dir string) int {
	if !hostpath.Contains(c.Folder, dir) {
		return 0
	}
	return len(c.Folder)
}
