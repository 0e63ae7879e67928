package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/shell"
)

// Options names an installation and one of its sessions. [Describe] requires Agent and Session.
type Options struct {
	StateDir string   // empty finds it as OpenClaw does
	Profile  string   // OpenClaw's --profile
	Environ  []string // KEY=value pairs, DOCKER_HOST or CONTAINER_HOST among them; nil means the process's
	WorkDir  string   // where relative paths start; empty means the process's

	Agent           string
	Session         string // the session key
	OpenClawVersion string // empty means the release that the state directory names
	// PathMap holds a HOST=GATEWAY pair for each folder that is mounted into a Gateway's container.
	// With none, those stored with the plugin are used.
	PathMap []string
}

func (o Options) open(ctx context.Context) (*openclaw.Installation, error) {
	location := statedir.Location{StateDir: o.StateDir, Profile: o.Profile, Environ: o.Environ, WorkDir: o.WorkDir}
	return openclaw.Open(ctx, location, o.OpenClawVersion)
}

// Describe works out a session's container and looks for it. An engine that does not answer is
// no error: see [Report.Engine]. A config that OpenClaw would refuse is one.
func Describe(ctx context.Context, opts Options) (Report, error) {
	session := strings.TrimSpace(opts.Session)
	if strings.TrimSpace(opts.Agent) == "" || session == "" {
		return Report{}, errors.New("name both an agent and a session key")
	}
	install, err := opts.open(ctx)
	if err != nil {
		return Report{}, err
	}
	defer install.Close()
	if install.ConfigErr != nil {
		return Report{}, install.ConfigErr
	}
	pathMap, err := install.PathMap(opts.PathMap)
	if err != nil {
		return Report{}, err
	}

	agent := install.Config.Agent(opts.Agent)
	spec := container.Spec{
		State: install.State, Release: install.Release, AgentID: agent.ID, Workspace: agent.Workspace,
		Sandbox: agent.Sandbox, PathMap: pathMap,
	}
	// Dispatch hands a worker the canonical folder; any other session gets it as the config spells it.
	worker := strings.Contains(":"+session, ":subagent:workboard-")
	if worker {
		spec.Workspace = hostpath.Canon(spec.Workspace)
	}
	skills, err := install.SkillSelections(ctx, agent.ID, session)
	if err != nil {
		return Report{}, err
	}
	expected := container.NewPlan(spec).WithSkills(session, skills)
	engine := container.ConnectTo(agent.Sandbox.Backend, install.Env())
	supported := container.Supported(install.Release, agent.Sandbox.Backend)
	defer engine.Close()
	if supported && install.ReleaseInDoubt() {
		expected = engine.ByAnyName(ctx, expected)
	}
	report := Report{
		AgentID: agent.ID, SessionKey: session, Release: install.Release.Version,
		ContainerName: expected.Name, ConfigHash: expected.ConfigHash(), ScopeKey: expected.ScopeKey,
		Image: expected.Image, User: expected.User(), Mounts: publicMounts(expected.Mounts), Settings: []Setting{},
		Backend: agent.Sandbox.Backend, SharedBy: container.FindSharers(install).Of(agent.Sandbox.Backend, expected.Name),
	}

	registry, err := install.Registry(ctx)
	if err != nil {
		return Report{}, err
	}
	if row, ok := registry[expected.Name]; ok {
		report.Registry = &RegistryRow{
			ConfigHash: row.ConfigHash, ScopeKey: row.SessionKey, Image: row.Image, LastUsedAt: row.LastUsedAt.UTC(),
		}
	}
	report.Notes = notes(install, agent)
	stored := ident.StoredSessionKey(agent.ID, session)
	if worker && stored != session && container.NewPlan(spec).For(stored).Name != expected.Name {
		report.Notes = append(
			report.Notes, "dispatch prepares this container, and the worker runs in that of session "+stored,
		)
	}
	if !supported {
		report.Notes = append(report.Notes, fmt.Sprintf(
			"the backend is %s, which is no container engine of OpenClaw %s; the name and hash are those that Docker would get",
			agent.Sandbox.Backend, install.Release.Version))
	} else if err := report.observe(ctx, engine, install, expected); err != nil {
		report.Notes = append(report.Notes, err.Error())
	}
	if report.Live != nil {
		report.Recreate = recreateCommand(report, install.State.Shell())
	} else if report.Engine.Answered && report.Registry != nil {
		report.Notes = append(report.Notes,
			"OpenClaw recorded this container and the engine lacks it: it was removed, or the Gateway uses another engine")
	}
	return report, ctx.Err()
}

func recreateCommand(r Report, sh shell.Shell) string {
	// OpenClaw's own command finds a container only through its registry row.
	if r.Registry == nil || r.Registry.ScopeKey == "" {
		return sh.Engine(r.Backend, "rm --force", r.ContainerName)
	}
	return sh.OpenClaw("sandbox recreate --session", r.Registry.ScopeKey)
}

func (r *Report) observe(
	ctx context.Context, engine *container.Engine, install *openclaw.Installation, expected container.Expected,
) error {
	r.Engine.Endpoint = engine.Endpoint()
	live, err := engine.Find(ctx, r.ContainerName)
	if err != nil {
		return err
	}
	image, _, err := engine.Image(ctx, r.Image)
	if err != nil {
		return err
	}
	var settings []container.Setting
	if live != nil {
		expected = r.compareHash(install, expected, live)
		settings, err = engine.Attest(ctx, expected, live)
		if err != nil {
			return err
		}
	}
	for _, setting := range settings {
		r.Settings, r.Drifted = append(r.Settings, Setting(setting)), r.Drifted || setting.Differs()
	}
	r.Engine.Answered, r.Engine.ImageID = true, image.ID
	if live == nil {
		return nil
	}
	r.Live = &Container{
		ID: live.ID, Running: live.Running, Status: live.Status, ConfigHash: live.ConfigHash, ScopeKey: live.SessionKey,
		Image: live.Image, ImageID: live.ImageID, User: live.User, Mounts: publicMounts(live.Mounts),
	}
	return nil
}

// compareHash follows the container's own labels when the release is unknown, as the gate does.
func (r *Report) compareHash(
	install *openclaw.Installation, expected container.Expected, live *container.Live,
) container.Expected {
	hash, known := live.ConfigHash, true
	if r.Registry != nil {
		hash = cmp.Or(hash, r.Registry.ConfigHash)
	}
	if install.ReleaseInDoubt() {
		expected, known = expected.AsLabelled(live.Summary, hash)
		r.ConfigHash = expected.ConfigHash()
	}
	r.Stale = known && hash != r.ConfigHash
	if !known {
		r.Notes = append(r.Notes, "the container's hash is of an unknown kind, so only its settings were compared")
	}
	return expected
}

func notes(install *openclaw.Installation, agent config.Agent) []string {
	all := append([]string{}, install.Notes...)
	if install.UnknownRelease != "" {
		all = append(all, fmt.Sprintf("OpenClaw %s is unknown to remit, so the name and hash are those of %s",
			install.UnknownRelease, install.Release.Version))
	}
	if len(install.OtherReleases) > 0 {
		all = append(all, fmt.Sprintf("the state names no release and fits several, so the name and hash are those of %s",
			install.Release.Version))
	}
	if !agent.Listed {
		all = append(all, fmt.Sprintf("the config lists no agent %s, so it has the default settings", agent.ID))
	}
	if agent.Sandbox.Mode == "off" {
		all = append(all,
			fmt.Sprintf("agent %s has the sandbox off; this is the container that it would get with it on", agent.ID))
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
