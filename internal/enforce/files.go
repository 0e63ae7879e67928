package enforce

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/enforce/toolpath"
	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// addFiles adds every path that the call could open, and what it would do there.
func (r *run) addFiles(ctx context.Context, in *input.Call, call Call) error {
	if len(call.Paths)+len(call.Removed) == 0 {
		return nil
	}
	walls, err := r.ownWalls(ctx)
	if err != nil {
		return err
	}
	var written []string
	add := func(places []toolpath.Place, writes bool) {
		for _, place := range places {
			file := r.fileAt(place, writes)
			file.System = file.Opened && isOfSystem(walls, place.Path)
			in.Call.Files = append(in.Call.Files, file)
			in.Call.Paths = append(in.Call.Paths, place.Path)
			if writes {
				written = append(written, place.Path)
			}
		}
	}
	for _, files := range r.fileViews(walls, in.Call.Entry) {
		for _, name := range call.Paths {
			files.Writing = slices.Contains(call.Written, name) || onlyWrites(in.Call.Entry)
			places, err := files.Places(name)
			if err != nil {
				return err
			}
			add(places, files.Writing)
		}
		files.Writing = true
		for _, name := range call.Removed {
			places, err := files.Entries(name)
			if err != nil {
				return err
			}
			add(places, true)
		}
	}
	slices.Sort(in.Call.Paths)
	in.Call.Paths = slices.Compact(in.Call.Paths)
	if len(written) == 0 {
		return nil
	}
	in.Run.GitFiles = r.around.view.gitFilesOf(r.folder)
	linked, err := toolpath.OtherNames(written, append([]string{r.folder + "/.git/hooks"}, in.Run.GitFiles...))
	for _, name := range linked {
		in.Call.Files = append(in.Call.Files, input.CallFile{Path: name, Written: true})
		in.Call.Paths = append(in.Call.Paths, name)
	}
	return err
}

// fileViews has a second view for a call outside a turn. /tools/invoke runs its tool on the host, in the agent's
// workspace, whatever the session's folder and sandbox.
func (r *run) fileViews(walls *sessionWalls, tool input.Tool) []toolpath.View {
	views := []toolpath.View{r.around.files}
	if walls != nil {
		views = walls.views(r.around.files.Home, tool)
	}
	own := views[0]
	invoked := toolpath.View{Folder: r.around.facts.Agent.Workspace.Path, Home: own.Home}
	if r.hasCard() || r.Run.RunID != "" || invoked.Folder == own.Folder && len(own.Mounts) == 0 {
		return views
	}
	return append(views, invoked)
}

// onlyWrites reports whether a tool writes every path that it is given, whatever its caller says.
func onlyWrites(tool input.Tool) bool {
	for _, param := range tool.Paths {
		if !param.Writes {
			return false
		}
	}
	return len(tool.Paths) > 0
}

func (r *run) fileAt(place toolpath.Place, written bool) input.CallFile {
	file := input.CallFile{
		Path: place.Path, Written: written, Opened: place.Opened, Folder: path.Dir(place.Path),
		Attached: hostpath.ContainsSlashed(r.around.attachments, place.Path),
	}
	if !place.Opened {
		return file
	}
	if info, err := os.Stat(place.Path); err == nil && info.IsDir() {
		file.Folder = place.Path
	}
	file.Protected, file.Never = r.around.barriers.Over(place.Path)
	if written && r.around.access.Bound {
		file.Workspaces = r.around.barriers.OthersWorkspaces(r.Run.Agent, place.Path)
	}
	if !written {
		skill := skillOf(file.Folder)
		file.InSkill, file.InInstalledSkill = skill != "", skill != "" && r.around.barriers.Installs(r.Run.Agent, skill)
		file.Manual = facts.ManualAt(file.Folder)
	}
	return file
}

// skillOf gives the nearest folder with a SKILL.md, if there is one. Skills come from OpenClaw's own package, from
// plugins and through links, and only the Gateway knows all those places.
func skillOf(folder string) string {
	for ; folder != path.Dir(folder); folder = path.Dir(folder) {
		info, err := os.Stat(folder + "/SKILL.md")
		if err == nil && info.Mode().IsRegular() {
			return folder
		}
	}
	return ""
}

// attachmentsOf gives the folder in which OpenClaw keeps what a session's parent attached to it.
func attachmentsOf(state statedir.State, agent, sessionKey string) string {
	sum := sha256.Sum256([]byte(ident.StoredSessionKey(agent, sessionKey)))
	return canonical(state.Path(fmt.Sprintf("attachments/subagents/%s/%x", agent, sum[:16])))
}

// sandboxMounts gives the folders that the file tools of a session in a container can get at.
func sandboxMounts(folder string, sandbox config.Sandbox, binds []input.Bind) []toolpath.Mount {
	apart := sandbox.WorkspaceAccess == "none" // it then works in a scratch folder of its own
	mounts := []toolpath.Mount{
		{Host: folder, Inside: path.Clean(sandbox.Docker.Workdir), Apart: apart},
		{Host: folder, Inside: "/agent", Apart: apart},
	}
	for _, bind := range binds {
		if bind.Resolved != "" && slices.Contains(sandbox.Docker.Binds, bind.Spec) { // the others are its browser's
			onlyAtEngine := !filepath.IsAbs(bind.Resolved)
			mounts = append(mounts, toolpath.Mount{Host: bind.Resolved, Inside: path.Clean(bind.Target), Apart: onlyAtEngine})
		}
	}
	return mounts
}
