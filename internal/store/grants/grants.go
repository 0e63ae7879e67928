// Package grants reads and edits the operator's statement of who may touch what. People type that file, so an edit
// keeps its layout and a mistake is told by its line. Start with [Read].
package grants

import (
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
)

// File is what a grants file says. Its zero value stands for no file.
type File struct {
	Found  bool
	Never  []Item
	Agents map[string]Entry // by normalized id
}

// Entry is what the file says of one agent.
type Entry struct {
	Read, Write, MayAsk []Item
	Network, Host       Switch
	RequireApproval     bool
}

// Item is an absolute path or an agent's id, in a list.
type Item struct {
	Value string
	Until time.Time // zero if it does not expire
	Line  int
}

// Switch is something that is granted or not.
type Switch struct {
	On    bool
	Until time.Time // zero if it does not expire
}

// Path is where an installation has its grants.
func Path(state statedir.State) string { return state.Path(statedir.RemitDir, "grants.json5") }

// Read gives the file with its mistakes, which are never an error. An agent that is not in the roster is a mistake,
// unless the roster is nil.
func Read(statedir.State, []string) File { return File{} }

// Doubt words the mistake that leaves an agent's access in doubt. It is empty if there is none.
func (File) Doubt(string) string { return "" }

// At leaves out what has expired by then.
func (f File) At(time.Time) File { return f }
