package gatekeeper

import (
	"slices"

	"github.com/remit/remit/internal/input"
)

// index picks, from the facts that grow with the number of agents, those that bear on one card.
type index struct {
	workspaces []string
	// Places in workspaces, by the workspace itself and by each folder above it.
	at, below  map[string][]int
	exceptions map[string][]input.Exception
}

func newIndex(base input.Gate) *index {
	x := &index{base.Caller.Workspaces, map[string][]int{}, map[string][]int{}, map[string][]input.Exception{}}
	for i, workspace := range x.workspaces {
		x.at[workspace] = append(x.at[workspace], i)
		for _, folder := range foldersAbove(workspace) {
			x.below[folder] = append(x.below[folder], i)
		}
	}
	for _, exception := range base.Host.Except {
		x.exceptions[exception.Path] = append(x.exceptions[exception.Path], exception)
	}
	return x
}

func foldersAbove(path string) (folders []string) {
	for i := range len(path) {
		if path[i] == '/' {
			folders = append(folders, path[:max(i, 1)])
		}
	}
	return folders
}

// workspacesFor gives the caller's workspaces that overlap a restricted card's roots. A card with no such root gets
// them all, to adopt them or to be told of them.
func (x *index) workspacesFor(stored input.StoredAuthority) (workspaces []string) {
	var places []int
	for _, root := range stored.Roots {
		places = append(append(places, x.at[root]...), x.below[root]...)
		for _, folder := range foldersAbove(root) {
			places = append(places, x.at[folder]...)
		}
	}
	if stored.Kind != "restricted" || places == nil {
		return x.workspaces
	}
	slices.Sort(places)
	for _, i := range slices.Compact(places) {
		workspaces = append(workspaces, x.workspaces[i])
	}
	return workspaces
}

func (x *index) exceptionsTo(protected []input.ProtectedPath) (exceptions []input.Exception) {
	for _, item := range protected {
		exceptions = append(exceptions, x.exceptions[item.Path]...)
	}
	return exceptions
}
