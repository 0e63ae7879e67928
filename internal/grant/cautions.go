package grant

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/nextstep"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/policy"
)

func (p *Plan) cautions(after *view, has standing) []string {
	cautions := []string{p.entryCaution(after), p.bindingCaution(after), p.neverCaution(after)}
	asked := p.asked(grants.KindRead, grants.KindWrite)
	for _, idle := range has.Idle {
		if slices.Contains(asked, idle.Stored) {
			cautions = append(cautions, p.noEffect(after, idle))
		}
	}
	return slices.DeleteFunc(cautions, func(caution string) bool { return caution == "" })
}

func (p *Plan) entryCaution(after *view) string {
	id := p.edit.id()
	entry := grants.Grant{Agent: id, Kind: grants.KindEntry}
	host := p.draft.After().At(time.Now()).Agents[id].Host
	removed := slices.Contains(p.Changes, grants.Difference{Grant: entry, Removed: true})
	switch {
	case (removed || host.On) && slices.Contains(after.inst.Config.Confined(), id):
		return "Agent " + id + " is confined, and with host or with no entry its sandbox has only its workspace, and no " +
			"network. To take it out of the sandbox: " + p.state.Shell().Remit("confine --undo", id)
	case removed && slices.Contains(p.roster, id):
		return "Removing its entry WIDENS agent " + id + ": with none it has all that OpenClaw gives it, less never."
	case host.On && !host.Until.IsZero():
		return "Agent " + id + " is not bound, even by never, until its host grant expires. " +
			"Then it has only its workspace and the rest of its entry."
	case host.On:
		return "Agent " + id + " has host, so it is not bound: neither its paths nor never hold it."
	case slices.Contains(p.Changes, grants.Difference{Grant: entry}) && !p.edit.keep:
		return "Agent " + id + " gets its first entry, which never expires, and then has only its workspace and its " +
			"grants. With --keep it would keep the paths that it has."
	}
	return ""
}

func (p *Plan) bindingCaution(v *view) string {
	now := time.Now()
	before, after := p.draft.Before().At(now), p.draft.After().At(now)
	newlyBound := slices.DeleteFunc(slices.Clone(p.roster), func(id string) bool {
		return before.Binds(id) || !after.Binds(id) || slices.Contains(v.inst.Config.Confined(), id)
	})
	if len(newlyBound) == 0 {
		return ""
	}
	return fmt.Sprintf("This binds %s. A bound agent is refused what remit cannot hold to a folder, such as commands "+
		"on the host. To leave one unbound: %s. To let it run commands within its grants: %s",
		strings.Join(newlyBound, ", "), p.state.Shell().Remit("grant", newlyBound[0], "--host"),
		p.state.Shell().Remit("confine", newlyBound[0]))
}

// neverCaution names the agents that a new path of never does not hold.
func (p *Plan) neverCaution(after *view) string {
	var unbound []string
	for _, agent := range after.facts.Agents {
		if agent.Grants.Host {
			unbound = append(unbound, agent.ID)
		}
	}
	if len(unbound) == 0 || len(p.asked(grants.KindNever)) == 0 {
		return ""
	}
	return "An agent with host is not held by never: " + strings.Join(unbound, ", ") + "."
}

// instructionCautions names the agents through which others would gain, by writing in their workspaces.
func (o *Outlook) instructionCautions(after *view) (cautions []string) {
	for _, gain := range o.Effect.Gained {
		if len(gain.Route) != 1 || gain.Route[0].Kind != "instructions" {
			continue
		}
		id := gain.Route[0].To.ID
		caution := fmt.Sprintf("Other agents can write the instructions in the workspace of agent %s, and so use what "+
			"it has. To keep them out: %s", id,
			after.inst.State.Shell().Remit("grant --never", after.inst.Config.Agent(id).Workspace))
		if after.look.Grants.Of(id).Listed && after.binds(gain.Holder.ID) && !slices.Contains(cautions, caution) {
			cautions = append(cautions, caution)
		}
	}
	return cautions
}

func (p *Plan) noEffect(after *view, idle idlePath) string {
	agent := after.inst.Config.Agent(p.edit.agent)
	entry := agent.Key
	if entry == nil {
		entry = configdoc.Key{"agents", "defaults"}
	}
	switch idle.KeptOutBy {
	case BySandbox:
		bind := idle.Path + ":" + idle.Path + ":ro"
		if idle.Writable {
			bind = idle.Path + ":" + idle.Path + ":rw"
		}
		return fmt.Sprintf("The grant of %s has no effect in the sandbox of agent %s, which has only what is mounted in it. "+
			"To change that, add %q to %s.sandbox.docker.binds, and set dangerouslyAllowExternalBindSources beside it "+
			"for a folder outside the workspace.", idle.Path, agent.ID, bind, entry)
	case ByWorkspaceOnly:
		off := policy.Setting{Path: policy.Key(workspaceOnlyKey(agent)), Value: false}
		return fmt.Sprintf("The grant of %s has no effect, because tools.fs.workspaceOnly keeps agent %s in its workspace. "+
			"To change that, run: %s", idle.Path, agent.ID, nextstep.ConfigCommand(p.state.Shell(), off))
	}
	return fmt.Sprintf("The grant of %s does not take full effect, because OpenClaw gives agent %s no tool for it. "+
		"To change that, allow it the file tools in %s.tools.", idle.Path, agent.ID, entry)
}

// absolute reads a path of the edit as the file will.
func (p *Plan) absolute(path string) string {
	rest, inHome := strings.CutPrefix(path, "~")
	if inHome {
		return filepath.Join(p.state.UserHome, rest)
	}
	return path
}
