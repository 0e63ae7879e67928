package release

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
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
	// The runtime whose own tool it is, such as claude-cli or code-mode. No tool list offers it.
	Runtime string `json:"runtime"`
	// Whether the release is known to lack it. A tool list may still name it.
	Absent bool `json:"absent"`
	// Whether it is offered only where an allow list asks for it.
	Optional bool `json:"optional"`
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
	// The ways in which a call could get past the grants, besides those that its class implies.
	Exits []ToolExit `json:"exits"`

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
	// A name such as filePath stands for file_path too.
	Param string `json:"param"`
	// Whether the tool may write the path. Otherwise it reads it.
	Writes bool `json:"writes"`
	// path; media, which may be a URL or data in place of a path; guess, which may also be bare bytes; patch, a text
	// whose headers name the paths; or text, a message whose MEDIA: lines do.
	Form string `json:"form"`
}

// ToolExit is a way in which a call could get past the grants.
type ToolExit struct {
	// One of those in access/unbounded.rego, which says when a session is refused it, and why.
	Kind string `json:"kind"`
	// The parameter by which a call takes it; empty if every call does. It is in the notation of a path's
	// parameter, or begins with "**." for a key at any depth, with or without spaces around it.
	Param string `json:"param"`
	// The values of the parameter action with which it is taken; empty for all.
	Actions []string `json:"actions"`
	// Regular expressions for a whole value, in any letter case. With neither, any value that is not blank takes it.
	Only   string `json:"only"`
	Unless string `json:"unless"`
}

// ToolTarget is a parameter that names whoever gets text or work.
type ToolTarget struct {
	// In the notation of an exit's parameter.
	Param string `json:"param"`
	// card, session, label (of a session), agent, job (a scheduled one), job session (in which that runs), or the
	// folder or project in which a new session works.
	Kind string `json:"kind"`
}

// toolEntry is a tool as the newest release that has it defines it.
type toolEntry struct {
	Tool `json:",inline"`
	// Releases has what differs in a release, and in those whose data builds on it.
	Releases map[string]toolReach `json:"releases"`
}

type toolReach struct {
	Class string `json:"class"`
	Roots string `json:"roots"`
}

// The file is written by hand. It leaves out what is false or empty, the roots none and the form path.
//
//go:embed tools.json
var toolFile []byte

var toolEntries = sync.OnceValue(func() (entries []toolEntry) {
	if err := json.Unmarshal(toolFile, &entries, json.RejectUnknownMembers(true)); err != nil {
		panic(fmt.Sprintf("the table of tools: %v", err))
	}
	for i, entry := range entries {
		entries[i].Roots = cmp.Or(entry.Roots, "none")
		for j, path := range entry.Paths {
			entry.Paths[j].Form = cmp.Or(path.Form, "path")
		}
	}
	return entries
})

// ToolTable gives the tools of every known release, each as this one has it. Their lists are shared.
func (r Release) ToolTable() []Tool {
	plugins := r.Tools.pluginsByTool()
	// A state that also fits another release may have any tool.
	certain := !r.StandIn && len(r.Alike) == 0
	var lineage []string
	for version := r.Version; version != ""; version = baseOf(version) {
		lineage = append(lineage, version)
	}
	tools := make([]Tool, len(toolEntries()))
	for i, entry := range toolEntries() {
		tool := entry.Tool
		for _, version := range slices.Backward(lineage) {
			if reach, differs := entry.Releases[version]; differs {
				tool.Class, tool.Roots = reach.Class, reach.Roots
			}
		}
		if plugin, present := plugins[tool.Name]; present {
			tool.Plugin = plugin
		} else {
			// A plugin that the release does not bundle can be installed beside it.
			tool.Absent = certain && tool.Runtime == "" && (tool.Plugin == "" || r.Tools.Bundled[tool.Plugin] != nil)
		}
		tools[i] = tool
	}
	return tools
}

// pluginsByTool has every tool of the release, and no plugin for one of the core.
func (c ToolCatalog) pluginsByTool() map[string]string {
	plugins := map[string]string{}
	for _, name := range c.Core {
		plugins[name] = ""
	}
	for plugin, names := range c.Bundled {
		for _, name := range names {
			plugins[name] = plugin
		}
	}
	return plugins
}
