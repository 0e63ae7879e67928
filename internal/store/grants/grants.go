// Package grants reads and edits the operator's statement of who may touch what. People type that file, so an edit
// keeps its layout and a mistake is told by its line. Start with [Read].
package grants

import (
	"slices"
	"time"

	"github.com/remit/remit/internal/openclaw/ident"
)

// File is what a grants file says. Its zero value stands for no file.
type File struct {
	Found    bool
	Path     string // of the file that was read
	Never    []Item
	Agents   map[string]Entry // by normalized id
	Mistakes []Mistake        // in the order of their lines
}

// Entry is what the file says of one agent.
type Entry struct {
	Read, Write, MayAsk []Item
	Network, Host       Switch
	RequireApproval     bool
	Line                int
}

// Item is an absolute path or an agent's id, in a list.
type Item struct {
	Value   string
	Written string    // as it is spelt in the file
	Until   time.Time // zero if it does not expire
	Line    int
}

// Switch is something that is granted or not.
type Switch struct {
	On    bool
	Until time.Time // zero if it does not expire
}

// Kind is a key of the file that grants something, or withholds it.
type Kind string

// KindNever is at the top of the file, and the others are in an agent's entry.
const (
	KindRead            Kind = "read"
	KindWrite           Kind = "write"
	KindMayAsk          Kind = "mayAsk"
	KindNetwork         Kind = "network"
	KindHost            Kind = "host"
	KindRequireApproval Kind = "requireApproval"
	KindNever           Kind = "never"
)

// Binds reports whether the file, as far as it could be read, has anything to hold an agent to.
// It must agree with the policy's access.bound.
func (f File) Binds(agent string) bool {
	if entry, listed := f.Agents[ident.NormalizeAgentID(agent)]; listed {
		return !entry.Host.On
	}
	return len(f.Never) > 0
}

// At leaves out what has expired by then. An entry stays, even when nothing is left in it.
func (f File) At(now time.Time) File {
	if !f.Found {
		return f
	}
	live := func(items []Item) []Item {
		return slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return expired(item.Until, now) })
	}
	agents := make(map[string]Entry, len(f.Agents))
	for id, entry := range f.Agents {
		entry.Read, entry.Write, entry.MayAsk = live(entry.Read), live(entry.Write), live(entry.MayAsk)
		entry.Network, entry.Host = entry.Network.at(now), entry.Host.at(now)
		agents[id] = entry
	}
	f.Never, f.Agents = live(f.Never), agents
	return f
}

func (s Switch) at(now time.Time) Switch {
	if expired(s.Until, now) {
		return Switch{}
	}
	return s
}

func expired(until, now time.Time) bool { return !until.IsZero() && !now.Before(until) }

// NextExpiry is the first moment after now at which [File.At] changes. It is zero if there is none.
func (f File) NextExpiry(now time.Time) (next time.Time) {
	for _, grant := range f.grants() {
		if grant.Until.After(now) && (next.IsZero() || grant.Until.Before(next)) {
			next = grant.Until
		}
	}
	return next
}
