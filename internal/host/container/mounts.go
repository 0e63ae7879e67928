package container

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/statedir"
)

const (
	agentTarget = "/agent"
	// syncedSkills is where OpenClaw copies the skills that do not lie in the workspace.
	syncedSkills = statedir.SandboxSkills + "/skills"
)

// mounts gives a container's mounts, and the list that stands for them in its hash.
func (p *Plan) mounts(folder, slug, attachments string) (mounts []Mount, hashed []string) {
	access := p.spec.Sandbox.WorkspaceAccess
	writable := access == "rw" || access == "none" && p.recipe.WritableScratch
	managed := []Mount{{Source: folder, Target: p.spec.Sandbox.Docker.Workdir, Writable: writable}}
	if access == "ro" && folder != p.spec.Workspace {
		managed = append(managed, Mount{Source: p.spec.Workspace, Target: agentTarget})
	}
	skills := p.skillMounts(folder, slug)
	if attachments != "" {
		skills = append(skills, Mount{Source: attachments, Target: attachmentsTarget})
	}

	for _, b := range p.selectBinds(append(managed, skills...), skills) {
		if b.Source != "" {
			mounts = append(mounts, b.Mount)
		}
		hashed = append(hashed, b.spec)
	}
	if !p.recipe.ManagedMounts {
		hashed = []string{}
		for _, skill := range skills {
			hashed = append(hashed, skill.Source+":"+skill.Target+":ro")
		}
	}
	return mounts, hashed
}

// bind is a mount with the text that is given to the engine. One that does not parse has no Source.
type bind struct {
	Mount
	spec string
}

func configuredBinds(specs []string) []bind {
	var binds []bind
	for _, spec := range specs {
		mount, err := ParseBind(spec)
		if err != nil {
			mount.Target = spec
		}
		binds = append(binds, bind{mount, spec})
	}
	return binds
}

// selectBinds keeps one mount for each target: the last, in the place of the first.
// No configured bind replaces a skill mount.
func (p *Plan) selectBinds(managed, skills []Mount) []bind {
	var selected []bind
	places := map[string]int{}
	put := func(b bind) {
		if i, taken := places[b.Target]; taken {
			selected[i] = b
			return
		}
		places[b.Target] = len(selected)
		selected = append(selected, b)
	}
	for _, mount := range p.onEngine(managed) {
		mount.Target = path.Clean(mount.Target)
		options := "ro,z"
		if mount.Writable {
			options = "z"
		}
		put(bind{mount, mount.Source + ":" + mount.Target + ":" + options})
	}
	for _, b := range p.binds {
		if !slices.ContainsFunc(skills, func(skill Mount) bool { return path.Clean(skill.Target) == b.Target }) {
			put(b)
		}
	}
	return selected
}

// onEngine gives managed mounts the engine's paths. A mapped folder inside one of them is a mount
// of its own in the Gateway's container, so OpenClaw mounts it as well, unless another mount covers it.
func (p *Plan) onEngine(managed []Mount) []Mount {
	pathMap := p.spec.PathMap
	if len(pathMap) == 0 {
		return managed
	}
	folders := pathMap.GatewayFolders()
	slices.Sort(folders)
	targets := slices.Clone(managed)
	for _, b := range p.binds {
		targets = append(targets, b.Mount)
	}
	var mounts []Mount
	for _, mount := range managed {
		source, top := hostpath.Canon(mount.Source), path.Clean(mount.Target)
		mounts = append(mounts, Mount{Source: pathMap.ToEngine(source), Target: top, Writable: mount.Writable})
		for _, folder := range folders {
			target := path.Join(top, strings.TrimPrefix(folder, source))
			covers := func(other Mount) bool {
				inner := path.Clean(other.Target)
				return inner != top && hostpath.Contains(top, inner) && hostpath.Contains(inner, target)
			}
			if folder != source && hostpath.Contains(source, folder) && !slices.ContainsFunc(targets, covers) {
				mounts = append(mounts, Mount{Source: pathMap.ToEngine(folder), Target: target, Writable: mount.Writable})
			}
		}
	}
	return mounts
}

// skillMounts keep a worker from rewriting its own skills.
func (p *Plan) skillMounts(folder, slug string) []Mount {
	workdir := p.spec.Sandbox.Docker.Workdir
	if workdir != "/" {
		workdir = strings.TrimSuffix(workdir, "/")
	}
	var mounts []Mount
	add := func(root string, names ...string) {
		for _, name := range names {
			mounts = append(mounts, Mount{Source: filepath.Join(root, name), Target: workdir + "/" + name})
		}
	}
	switch access := p.spec.Sandbox.WorkspaceAccess; {
	case access == "rw":
		add(folder, p.skills...)
		add(p.spec.State.Path("sandbox/skills-workspaces", slug), syncedSkills)
	case access == "none" && p.recipe.WritableScratch:
		// OpenClaw makes the first of these before it creates the container.
		add(folder, "skills")
		if slices.Contains(p.host.skillFolders(folder), ".agents/skills") {
			add(folder, ".agents/skills")
		}
	}
	return mounts
}
