// Package process tells which processes a command of OpenClaw's has left, on the host or in a container. OpenClaw ends
// none of them when the command exits.
//
// Call [Log.Begin] before a command starts and [Command.End] when its call returns. Then give [Command.Remains] one
// [Table] after another, until nothing is left.
package process

import "time"

// Process is one that lives, which a zombie does not.
type Process struct {
	PID, Parent, Group int
	// Born is the latest time at which it can have started.
	Born time.Time
}

// Table has the processes of one machine or container at one moment.
type Table struct {
	all map[int]Process
	// slack is how much earlier than its Born a process may have started.
	slack time.Duration
	facts facts
}

// facts are those that cost something, and so are asked only of a few processes.
type facts interface {
	// marked reports whether some command is known to have started it.
	marked(Process) bool
	// held reports whether it is a command itself, whose runner still waits for it.
	held(Process) bool
	// orphaned reports whether its parent is one that adopts what commands leave.
	orphaned(Process) bool
	// dir gives its working folder, if that can be told.
	dir(Process) string
}

func tableOf(processes []Process, slack time.Duration) Table {
	all := make(map[int]Process, len(processes))
	for _, p := range processes {
		all[p.PID] = p
	}
	return Table{all: all, slack: slack}
}

// bornIn reports whether a process can have started in a span. One that goes on has no end.
func (t Table) bornIn(p Process, from, until time.Time) bool {
	return !p.Born.Before(from) && (until.IsZero() || !p.Born.Add(-t.slack).After(until))
}

// line gives a process and its ancestors. A table is not read in one moment, so its parents could form a ring.
func (t Table) line(pid int) (line []Process) {
	for p, known := t.all[pid]; known && len(line) < len(t.all); p, known = t.all[p.Parent] {
		line = append(line, p)
	}
	return line
}

// groupsFrom gives those of the groups that still have a member, and the groups of all that those have started.
// A group outlives the parents in it, so a family is not lost when they end.
func (t Table) groupsFrom(groups map[int]bool) map[int]bool {
	found := map[int]bool{}
	for grown := len(groups) > 0; grown; {
		grown = false
		for _, p := range t.all {
			parent, known := t.all[p.Parent]
			if !found[p.Group] && (groups[p.Group] || groups[p.PID] || known && found[parent.Group]) {
				found[p.Group], grown = true, true
			}
		}
	}
	return found
}

// founders gives the eldest of each group that began at that time or later.
func (t Table) founders(from time.Time) map[int]Process {
	eldest := map[int]Process{}
	for _, p := range t.all {
		if other, known := eldest[p.Group]; !known || p.precedes(other) {
			eldest[p.Group] = p
		}
	}
	for group, p := range eldest {
		if p.Born.Before(from) || group == 0 { // the kernel's threads are in none
			delete(eldest, group)
		}
	}
	return eldest
}

func (p Process) precedes(other Process) bool {
	switch {
	case p.PID == p.Group || other.PID == other.Group:
		return p.PID == p.Group
	case p.Born.Equal(other.Born):
		return p.PID < other.PID
	}
	return p.Born.Before(other.Born)
}

// Has reports whether that process lives, or any in its group.
func (t Table) Has(pid int) bool { return len(t.groupsFrom(map[int]bool{pid: true})) > 0 }
