//go:build linux

package enforce

import (
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv/installgen"
	"github.com/remit/remit/policy"
)

// asConfined gives the model's two answers on an agent, as if it were on remit's back end.
func asConfined(t *testing.T, where statedir.Location, id string) (input.Walls, []input.HeldPath) {
	t.Helper()
	inst, err := openclaw.Open(t.Context(), where, "")
	must(t, err)
	defer inst.Close()
	look, err := facts.NewLook(inst, facts.Options{})
	must(t, err)
	defer look.Close()
	access := look.SessionWith(inst.Config.Agent(id), "main", "", config.Session{}, input.AccessCard{})
	in := look.Walls(access, input.SessionFolders{Work: access.Agent.Workspace.Path})
	in.Agent.Sandbox.Mode = "all"
	walls, err := policy.Ask[input.Walls](t.Context(), "access.walls", in)
	must(t, err)
	session, err := askAccess.Ask(t.Context(), in.Access)
	must(t, err)
	return walls, session.Paths
}

func heldAt(held []input.HeldPath, path string) string {
	level := input.MountHidden
	over := func(folder string) bool { return hostpath.ContainsSlashed(folder, path) }
	for _, given := range held {
		inSandbox := slices.Contains([]string{"workspace", "cwd", "granted", "media", "program"}, given.Kind)
		switch {
		case !inSandbox || !over(given.Path) || slices.ContainsFunc(given.Except, over):
		case given.Writable:
			return input.MountWrite
		default:
			level = input.MountRead
		}
	}
	return level
}

func TestTheMountsAreWhatTheModelGivesTheSession(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	rapid.Check(t, func(rt *rapid.T) {
		in := installgen.Draw(t, rt)
		in.DrawGrants(t, rt)
		for _, agent := range in.Agents {
			walls, held := asConfined(t, statedir.Location{Environ: in.Environ, WorkDir: in.Root}, agent.ID)
			var paths []string
			for _, given := range held {
				paths = append(append(paths, given.Path), given.Except...)
			}
			for _, mount := range walls.Mounts {
				paths = append(paths, mount.Path)
			}
			for _, path := range paths {
				mount, found := walls.Covering(path + "/x")
				if !found {
					mount.Access = input.MountHidden
				}
				if !hostpath.ContainsSlashed(in.Root, path) || mount.Kind == input.MountGit {
					continue
				}
				seen[mount.Access]++
				if want := heldAt(held, path+"/x"); mount.Access != want {
					rt.Fatalf("%s has %s at %s by %+v, and the model gives it %s", agent.ID, mount.Access, path, mount, want)
				}
			}
		}
	})
	for _, outcome := range []string{input.MountHidden, input.MountRead, input.MountWrite} {
		if seen[outcome] < 3 && !t.Failed() {
			t.Errorf("the outcome %q came up only %d times", outcome, seen[outcome])
		}
	}
}

func TestNoCommandChoosesWhatAGrantMeans(t *testing.T) {
	p := newChat(t, `{agents: {a: {read: ["~/shelf"], write: ["~/code", "~/code/new"]}}}`)
	p.write(p.state.ConfigPath,
		`{agents: {entries: {a: {workspace: "~/a", sandbox: {mode: "all", backend: "remit", workspaceAccess: "rw"}}}}}`)
	for _, folder := range []string{"code", "books", "private"} {
		p.write(p.inHome(folder+"/a"), "")
	}
	must(t, os.Symlink("books", p.inHome("shelf")))
	must(t, os.Symlink("../private", p.inHome("code/new")))
	walls, _ := asConfined(t, p.where, "a")
	for name, want := range map[string]string{"books": input.MountRead, "code": input.MountWrite, "private": ""} {
		if mount, _ := walls.Covering(p.inHome(name)); mount.Access != want {
			t.Errorf("%s is mounted as %+v, want %q", name, mount, want)
		}
	}
}
