// Package graph follows the steps between holders. The policy says what each holder has and which steps it can take,
// and this package only searches that. A step leads to a hub, and from there to all who hear it, so a graph grows
// with its holders and steps and not with their pairs.
package graph

import (
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// Node is one way in which holders act. Only a group of cards has several holders.
type Node struct {
	Holders []policy.Subject `json:"holders"`
	// Agent is the one that works on them, if they are cards.
	Agent string `json:"agent,omitempty"`
	// Relay is true when the node only takes work from others, and its own access is not listed.
	Relay bool         `json:"relay,omitempty"`
	Paths []HeldPath   `json:"grants,omitempty"`
	Steps []input.Step `json:"steps,omitempty"`
	Hears []string     `json:"hears,omitempty"`
	// Seen is as in [Access].
	Seen string `json:"-"`
}

// HeldPath is a path that a node has without another holder.
type HeldPath = input.HeldPath

// Access is one way in which a holder reaches a host path.
type Access struct {
	Path     string `json:"path"`             // canonical; the root for a holder that nothing confines
	Stored   string `json:"stored,omitempty"` // the spelling that was stored, where it differs
	Writable bool   `json:"writable"`
	// Except has the paths inside it that this entry does not give, in order.
	Except []string `json:"except,omitempty"`
	// WritableBelow marks a reader that can write inside the path, by routes that the map leaves out.
	WritableBelow bool           `json:"writableBelow,omitempty"`
	Holder        policy.Subject `json:"holder"`
	Via           string         `json:"via"`
	// Kind is how the holder has the path, or the one at the end of its route.
	Kind string `json:"kind"`
	// UpperBound is true where remit cannot tell what is reached, and assumes the most.
	UpperBound bool `json:"upperBound,omitempty"`
	// Seen is "configured", "running", or "stopped" for a mount of a container that does not run.
	Seen string `json:"seen"`
	// Agent is the one that works on the holder, if that is a card.
	Agent string `json:"agent,omitempty"`
	// Route leads from the holder to one that has the path directly. A direct entry has none.
	Route []Step `json:"route,omitempty"`
	// EndVia is how that one has it.
	EndVia string `json:"endVia,omitempty"`
	// Part is true in a comparison, for a path that the other side had excepted from a folder that both have.
	Part bool `json:"-"`
	// Also has further such paths of the same holder, for which this entry stands.
	Also []string `json:"also,omitempty"`
	// Setting is the dotted config key that gives it.
	Setting string `json:"-"`
}

// Step is one holder putting work to another.
type Step struct {
	From policy.Subject `json:"from"`
	To   policy.Subject `json:"to"`
	By   string         `json:"by"` // the tool or setting
	Kind string         `json:"kind"`
	// Granted is true when the grants' mayAsk permits the step.
	Granted bool `json:"granted,omitzero"`
}

// Configured is how access is seen unless an engine reported it.
const Configured = "configured"

// direct gives the entry of a holder that has the path itself.
func direct(g HeldPath, holder policy.Subject, agent string) Access {
	if g.Stored == g.Path {
		g.Stored = ""
	}
	return Access{
		Path: g.Path, Stored: g.Stored, Writable: g.Writable, Holder: holder, Via: g.Via, Kind: g.Kind,
		UpperBound: g.UpperBound, Seen: Configured, Agent: agent, Setting: g.Setting, Except: g.Except,
	}
}

// Touches reports whether the entry gives a path, or something inside it.
func (a Access) Touches(path string) bool { return Touches(a.heldPath(), path) }

func (a Access) heldPath() HeldPath {
	return HeldPath{
		Path: a.Path, Stored: a.Stored, Writable: a.Writable, Via: a.Via, Kind: a.Kind, UpperBound: a.UpperBound,
		Setting: a.Setting, Except: a.Except,
	}
}
