package enforce

import (
	"context"

	"github.com/remit/remit/internal/enforce/toolpath"
	"github.com/remit/remit/internal/input"
)

// attachmentsMount is where OpenClaw tells a sandboxed session to find what was attached to it.
const attachmentsMount = "/openclaw/attachments"

// sessionWalls are those behind which a session's file tools work.
type sessionWalls struct {
	input.Walls
	work string
	// Whether OpenClaw made that folder for the session, in place of its agent's workspace.
	inCopy bool
}

// sandboxOf gives a session as OpenClaw described it, or else as it would with the usual settings.
func (e *Enforcer) sandboxOf(session Session, around *surroundings) Sandboxed {
	if described, known := e.sandboxes.descriptionOf(session.AgentID, session.Key); known {
		return described
	}
	return Sandboxed{
		Agent: session.AgentID, SessionKey: session.Key, Work: around.files.Folder,
		Provided: []input.Alias{{Path: attachmentsMount, Target: around.attachments}},
	}
}

// ownWalls gives nil for a session that is not on remit's back end. One that may have no sandbox opens nothing, and its
// names are judged as the host's.
func (r *run) ownWalls(ctx context.Context) (*sessionWalls, error) {
	if !r.around.onKernel {
		return nil, nil
	}
	of := r.sandboxOf(r.session(), r.around)
	walls, err := r.Walls(ctx, of)
	if err != nil || walls.Problem != "" {
		return nil, err
	}
	work := canonical(of.Work)
	mount, _ := walls.Covering(work)
	inCopy := mount.Kind == "workspace" && mount.Path != r.around.facts.Agent.Workspace.Path
	return &sessionWalls{walls, work, inCopy}, nil
}

// views gives the files as a tool sees them. Paths are the host's own, but for the session's private folders.
// What is not in the sandbox is taken for the host's too, so that a refusal can name the grant that is missing.
func (w *sessionWalls) views(home string, tool input.Tool) []toolpath.View {
	mounts := []toolpath.Mount{{Host: w.work, Inside: w.work}, {Host: "/", Inside: "/"}}
	for _, mount := range w.Mounts {
		private := mount.Kind == input.MountPrivate
		mounts = append(mounts, toolpath.Mount{
			Host: mount.Source, Inside: mount.Path, Veils: private,
			Apart: private || mount.Source != mount.Path || mount.Path == w.work && w.inCopy,
		})
	}
	views := []toolpath.View{{Folder: w.work, Home: home, Mounts: mounts}}
	if tool.Roots != "files" { // only the file tools are sure to go through the sandbox
		views = append(views, toolpath.View{Folder: w.work, Home: home, Fallback: true})
	}
	return views
}

func isOfSystem(walls *sessionWalls, path string) bool {
	if walls == nil {
		return false
	}
	mount, covered := walls.Covering(path)
	return covered && mount.Kind == input.MountSystem
}
