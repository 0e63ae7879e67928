package release

import (
	"cmp"
	_ "embed"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"
)

// Tool is an entry of the table of tools. The policy's input has it as it is, so no key may be renamed.
type Tool struct {
	Name string `json:"name"`
	// shell, read, write, browser, host, memory, send, spawn, schedule, card, move, work, reassign or none.
	Class string `json:"class"`
	// The bundled plugin that gives it. Empty for one of OpenClaw's core.
	Plugin string `json:"plugin"`
	// The command-line runtime whose own tool it is. OpenClaw offers no such tool, and only sees its calls.
	Runtime string `json:"runtime"`
	// Whether it is offered only where an allow list asks for it.
	Optional bool `json:"optional"`
	// Whether a card's worker needs it. A dispatch asks for it on the worker's behalf.
	Required bool `json:"required"`
	// A tool without which it is of no use, or with which it is switched.
	RestsOn string `json:"restsOn"`

	// What it can touch outside a sandbox: none, files (any path, unless tools.fs.workspaceOnly is set),
	// media (the workspace and the media roots), memory (the agent's memory files) or host (anything).
	Roots string `json:"roots"`
	// The parameters that name paths.
	Paths []ToolPath `json:"paths"`
	// The parameters that name whoever gets text or work from the call.
	Targets []ToolTarget `json:"targets"`
	// The other parameters by which a call is judged.
	Options []string `json:"options"`

	// Whether a worker reports with it on its own card.
	Reports bool `json:"reports"`
	// Whether it can change the status or the claim of the card that it is given.
	Moves bool `json:"moves"`
	// Where it puts that card. Empty when the call says where, or the card is only closed.
	Status string `json:"status"`
	// Whether it can end the card's claim, or pass the card to another agent.
	Closes bool `json:"closes"`
	// Whether it makes the card done.
	Finishes bool `json:"finishes"`
	// Whether it can put a finished card back to work.
	Reopens bool `json:"reopens"`
	// What OpenClaw writes on the card when the call gives no text.
	Unsaid string `json:"unsaid"`
}

// ToolPath is a parameter that names paths.
type ToolPath struct {
	// A dot leads into an object, and a list stands for each of its items, as in attachments.media.
	Param string `json:"param"`
	// Whether the tool may write the path. Otherwise it reads it.
	Writes bool `json:"writes"`
	// path; media, which may be a URL or data in place of a path; or patch, a text whose headers name the paths.
	Form string `json:"form"`
}

// ToolTarget is a parameter that names whoever gets text or work.
type ToolTarget struct {
	// In the notation of a path's parameter.
	Param string `json:"param"`
	// card, session, agent, or the folder or project in which a new session works.
	Kind string `json:"kind"`
}

// The file is written by hand. It leaves out what is false or empty, the roots none and the form path.
//
//go:embed tools.json
var toolFile []byte

// AllTools gives the tools of every known release. The list is shared, and must not be changed.
var AllTools = sync.OnceValue(func() (tools []Tool) {
	if err := json.Unmarshal(toolFile, &tools, json.RejectUnknownMembers(true)); err != nil {
		panic(fmt.Sprintf("the table of tools: %v", err))
	}
	for i := range tools {
		tools[i].Roots = cmp.Or(tools[i].Roots, "none")
		for j, path := range tools[i].Paths {
			tools[i].Paths[j].Form = cmp.Or(path.Form, "path")
		}
	}
	return tools
})
