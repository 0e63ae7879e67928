package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/remit/remit/internal/container"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw"
)

// Options names an installation and one of its sessions. Agent and Session are required.
type Options struct {
	StateDir string   // empty finds it as OpenClaw does
	Profile  string   // OpenClaw's --profile
	Environ  []string // KEY=value pairs, DOCKER_HOST among them; nil means the process's
	WorkDir  string   // where relative paths start; empty means the process's

	Agent           string
	Session         string // the session key
	OpenClawVersion string // empty means the release that the state directory names
}

// Describe works out a session's container and looks for it. An engine that does not answer is
// no error: see [Report.Engine]. A config that OpenClaw would refuse is one.
func Describe(ctx context.Context, opts Options) (Report, error) {
	session := strings.TrimSpace(opts.Session)
	if strings.TrimSpace(opts.Agent) == "" || session == "" {
		return Report{}, errors.New("name both an agent and a session key")
	}
	location := openclaw.Location{StateDir: opts.StateDir, Profile: opts.Profile, Environ: opts.Environ, WorkDir: opts.WorkDir}
	install, err := openclaw.Open(ctx, location, opts.OpenClawVersion)
	if err != nil {
		return Report{}, err
	}
	defer install.Close()
	if install.ConfigErr != nil {
		return Report{}, install.ConfigErr
	}

	agent := install.Config.Agent(opts.Agent)
	spec := container.Spec{State: install.State, Release: install.Release, AgentID: agent.ID, Workspace: agent.Workspace, Sandbox: agent.Sandbox}
	// Dispatch hands a worker the canonical folder; any other session gets it as the config spells it.
	if strings.Contains(":"+session, ":subagent:workboard-") {
		spec.Workspace = hostpath.Canon(spec.Workspace)
	}
	expected := container.NewPlan(spec).For(session)
	report := Report{
		AgentID: agent.ID, SessionKey: session, Release: install.Release.Version,
		ContainerName: expected.Name, ConfigHash: expected.ConfigHash(), ScopeKey: expected.ScopeKey,
		Image: expected.Image, User: expected.User(), Mounts: publicMounts(expected.Mounts),
	}

	registry, err := install.Registry(ctx)
	if err != nil {
		return Report{}, err
	}
	if row, ok := registry[expected.Name]; ok {
		report.Registry = &RegistryRow{ConfigHash: row.ConfigHash, ScopeKey: row.SessionKey, Image: row.Image, LastUsedAt: row.LastUsedAt.UTC()}
	}
	report.Notes = notes(install, agent)
	if agent.Sandbox.Backend != "docker" {
		report.Notes = append(report.Notes, fmt.Sprintf(
			"the backend is %s, which remit cannot inspect; the name and hash are those that Docker would get", agent.Sandbox.Backend))
	} else if err := report.observe(ctx, install.State.Env); err != nil {
		report.Notes = append(report.Notes, err.Error())
	}
	return report, ctx.Err()
}

func (r *Report) observe(ctx context.Context, env map[string]string) error {
	engine := container.Connect(env)
	defer engine.Close()
	r.Engine.Endpoint = engine.Endpoint()
	live, err := engine.Find(ctx, r.ContainerName)
	if err != nil {
		return err
	}
	image, _, err := engine.Image(ctx, r.Image)
	if err != nil {
		return err
	}
	r.Engine.Answered, r.Engine.ImageID = true, image.ID
	if live == nil {
		return nil
	}
	r.Live = &Container{
		ID: live.ID, Running: live.Running, Status: live.Status, ConfigHash: live.ConfigHash, ScopeKey: live.SessionKey,
		Image: live.Image, ImageID: live.ImageID, User: live.User, Mounts: publicMounts(live.Mounts),
	}
	recorded := ""
	if r.Registry != nil {
		recorded = r.Registry.ConfigHash
	}
	r.Stale = cmp.Or(live.ConfigHash, recorded) != r.ConfigHash
	return nil
}

func notes(install *openclaw.Installation, agent openclaw.Agent) []string {
	all := append([]string{}, install.Notes...)
	if install.UnknownRelease != "" {
		all = append(all, fmt.Sprintf("OpenClaw %s is unknown to remit, so the name and hash are those of %s", install.UnknownRelease, install.Release.Version))
	}
	if !agent.Listed {
		all = append(all, fmt.Sprintf("the config lists no agent %s, so it has the default settings", agent.ID))
	}
	if agent.Sandbox.Mode == "off" {
		all = append(all, fmt.Sprintf("agent %s has the sandbox off; this is the container that it would get with it on", agent.ID))
	}
	for _, bind := range agent.Sandbox.Docker.Binds {
		if _, err := container.ParseBind(bind); err != nil {
			all = append(all, err.Error())
		}
	}
	return all
}

func publicMounts(mounts []container.Mount) []Mount {
	out := make([]Mount, len(mounts))
	for i, mount := range mounts {
		out[i] = Mount(mount)
	}
	return out
}
