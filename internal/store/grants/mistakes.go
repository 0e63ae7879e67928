package grants

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/openclaw/ident"
)

// maxTold is how many mistakes one message has.
const maxTold = 10

// Mistake is something in the file that cannot be understood.
type Mistake struct {
	Line    int    // 0 if it is about the whole file
	Message string // with the file's name and the line

	entry string // the agent in whose entry it is; empty if it may concern any agent
	what  string // the message without its place
}

func (f *File) addMistake(line int, entry, what string) {
	place := f.Path
	if line > 0 {
		place = fmt.Sprintf("%s, line %d", f.Path, line)
	}
	f.Mistakes = append(f.Mistakes, Mistake{Line: line, Message: place + ": " + what, entry: entry, what: what})
}

// Problem words the file's mistakes as one message. It is empty if there is none.
func (f File) Problem() string {
	if len(f.Mistakes) == 0 {
		return ""
	}
	told := []string{f.Mistakes[0].Message}
	for _, mistake := range f.Mistakes[1:min(len(f.Mistakes), maxTold)] {
		told = append(told, fmt.Sprintf("line %d: %s", mistake.Line, mistake.what))
	}
	if more := len(f.Mistakes) - maxTold; more > 0 {
		told = append(told, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(told, "; ")
}

// Doubt words the mistakes that leave an agent's access in doubt. It is empty if there is none, and for an agent that
// is plainly not bound whatever they were meant to say.
func (f File) Doubt(agent string) string {
	if len(f.Mistakes) == 0 || f.plainlyUnbound(ident.NormalizeAgentID(agent)) {
		return ""
	}
	return f.Problem()
}

func (f File) plainlyUnbound(id string) bool {
	mistakeIn := func(entry string) bool {
		return slices.ContainsFunc(f.Mistakes, func(m Mistake) bool { return m.entry == entry })
	}
	if entry, listed := f.Agents[id]; listed {
		return entry.Host.at(time.Now()).On && !mistakeIn(id)
	}
	return !f.Binds(id) && !mistakeIn("")
}
