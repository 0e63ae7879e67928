package hook

import (
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/release"
)

// wantedTable tells the plugin which parameters of a call to send. The plugin asks each process for it, so it
// is never older than the binary. It covers every known release, so it outlasts an upgrade of OpenClaw.
type wantedTable struct {
	Known map[string]wanted `json:"known"`
	Other wanted            `json:"other"` // for a tool that the table lacks
}

type wanted struct {
	Params   []string           `json:"params,omitempty"`
	Children []string           `json:"children,omitempty"` // the parameters of each item of the list children
	Options  []string           `json:"options,omitempty"`  // those of which each value is sent, with its type
	Paths    []release.ToolPath `json:"paths,omitempty"`
	Texts    bool               `json:"texts,omitzero"`   // the digests of its texts
	Outcome  bool               `json:"outcome,omitzero"` // word of the call's end
	// Writes says what a call could write, so that the plugin knows when to wait for a checkpoint.
	Writes string `json:"writes,omitempty"`
}

// The values of [wanted.Writes].
const (
	writesNamed = "named"
	writesAny   = "any"
)

// An operator's rules see these two of any tool.
var everyToolsParams = []string{"id", "command"}

func newWantedTable() *wantedTable {
	table := &wantedTable{Known: map[string]wanted{}}
	var all []release.ToolPath
	for _, tool := range release.Newest().ToolTable() {
		own := wantedOf(tool)
		table.Known[tool.Name] = own
		table.Other.Params = append(table.Other.Params, own.Params...)
		all = append(all, tool.Paths...)
	}
	slices.Sort(table.Other.Params)
	table.Other.Params = slices.Compact(table.Other.Params)
	table.Other.Paths, table.Other.Writes = guessedPaths(all), writesAny
	return table
}

func wantedOf(tool release.Tool) wanted {
	own := wanted{Paths: tool.Paths, Texts: tool.Plugin == "workboard", Outcome: tool.Moves, Writes: writesOf(tool)}
	names := slices.Concat(everyToolsParams, tool.Options)
	for _, target := range tool.Targets {
		if strings.HasPrefix(target.Param, "**.") { // it can have several values
			own.Options = append(own.Options, target.Param)
		} else {
			names = append(names, target.Param)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		holdsPaths := slices.ContainsFunc(tool.Paths, func(path release.ToolPath) bool { return path.Param == name })
		if ofChild, nested := strings.CutPrefix(name, "children."); nested {
			own.Children = append(own.Children, ofChild)
		} else if !holdsPaths { // a patch's text stays in the Gateway, even where it is called command
			own.Params = append(own.Params, name)
		}
	}
	own.Options = append(own.Options, exitParams(tool.Exits)...)
	return own
}

func writesOf(tool release.Tool) string {
	switch {
	case tool.Class == "shell" || tool.Class == "host":
		return writesAny
	case slices.ContainsFunc(tool.Paths, func(path release.ToolPath) bool { return path.Writes }):
		return writesNamed
	}
	return ""
}

func exitParams(exits []release.ToolExit) (names []string) {
	for _, exit := range exits {
		if exit.Param != "" {
			names = append(names, exit.Param)
		}
		if len(exit.Actions) > 0 {
			names = append(names, "action")
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// guessedPaths has each parameter once. An unknown tool is taken to write one only if every known tool does.
// Where known tools take only media, it may take the media's bytes, which the form "guess" allows for.
func guessedPaths(all []release.ToolPath) (paths []release.ToolPath) {
	for _, path := range all {
		if path.Form == "media" {
			path.Form = "guess"
		}
		i := slices.IndexFunc(paths, func(other release.ToolPath) bool { return other.Param == path.Param })
		if i < 0 {
			paths = append(paths, path)
			continue
		}
		paths[i].Writes = paths[i].Writes && path.Writes
		if path.Form == "path" {
			paths[i].Form = path.Form
		}
	}
	return paths
}
