package confine

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/nextstep"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/policy"
)

func (p *Plan) cautions(s *site) []string {
	cautions := []string{p.observeCaution(s), p.pluginCaution(s)}
	for _, subject := range p.Agents {
		if agent := s.Config.Agent(subject.ID); !s.isConfined(agent.ID) || agent.Sandbox.Mode != "all" {
			cautions = append(cautions,
				p.hostCaution(subject), networkCaution(s, subject), p.chatCaution(s, subject), containerCaution(agent),
				cwdCaution(s, agent), approvalCaution(s, agent), p.workspaceOnlyCaution(s, agent), p.spawnCaution(s, agent),
				skillsCaution(agent),
			)
		}
	}
	cautions = append(cautions, p.visibilityCaution(s))
	return slices.DeleteFunc(cautions, func(caution string) bool { return caution == "" })
}

func (p *Plan) observeCaution(s *site) string {
	if p.Plugin.Settings.Mode != record.ModeObserve {
		return ""
	}
	return "The plugin only observes, and this leaves it so. The sandbox holds a confined agent's commands and file " +
		"tools all the same. But its other calls are only recorded, so it can still schedule a command on the host, " +
		"hand work to a wider agent, or open a local file in the browser. To refuse those: " +
		s.State.Shell().Remit("plugin install --mode enforce")
}

// pluginCaution says what else a new plugin puts in force.
func (p *Plan) pluginCaution(s *site) string {
	if s.Config.Plugins.GatePlugin().Present {
		return ""
	}
	file := p.grants.Before().At(time.Now())
	others := slices.DeleteFunc(s.AgentIDs(), func(id string) bool { return p.concerns(id) || !file.Binds(id) })
	var also []string
	if len(others) > 0 {
		also = append(also, "holds "+strings.Join(others, ", ")+" to the grants, which refuses their commands on the host")
	}
	if len(s.Config.Plugins.WorkboardObstacles()) == 0 {
		also = append(also, "judges every card of the Workboard before its worker starts")
	}
	if len(also) == 0 {
		return ""
	}
	return "The plugin also " + strings.Join(also, ", and ") + "."
}

func (p *Plan) hostCaution(agent *Agent) string {
	if !p.grants.Before().At(time.Now()).Agents[agent.ID].Host.On {
		return ""
	}
	return "Agent " + agent.ID + " has host in the grants, and this takes that away."
}

func networkCaution(s *site, agent *Agent) string {
	if agent.Network || !agent.had.Network {
		return ""
	}
	return fmt.Sprintf("The entry of agent %s gives it no network, so its commands will have none. To give it: %s",
		agent.ID, s.State.Shell().Remit("grant", agent.ID, "--network"))
}

// chatCaution is for an agent whose main session alone was outside a sandbox.
func (p *Plan) chatCaution(s *site, subject *Agent) string {
	agent := s.Config.Agent(subject.ID)
	if agent.Sandbox.Mode != "non-main" {
		return ""
	}
	gains := []string{"its workspace and its grants"}
	if subject.Network {
		gains = append(gains, "the network")
	}
	tools := slices.DeleteFunc(slices.Clone(subject.had.Tools), func(name string) bool {
		return slices.Contains(subject.had.ChatTools, name) || subject.LostTools[name] != ""
	})
	if len(tools) > 0 {
		gains = append(gains, "the tools "+strings.Join(tools, ", "))
	}
	return fmt.Sprintf("Only the main session of agent %s is outside a sandbox today. Its others, such as group chats, "+
		"will have the same as that one: %s.", agent.ID, strings.Join(gains, "; "))
}

func containerCaution(agent config.Agent) string {
	if agent.Sandbox.Mode == "off" {
		return ""
	}
	return fmt.Sprintf("Agent %s leaves the back end %s, whose settings then have no effect. Its commands will have the "+
		"host's programs, and find each folder at the host's own path. OpenClaw starts restricted cards only in Docker "+
		"or Podman, so it will take only unrestricted ones.", agent.ID, agent.Sandbox.Backend)
}

func skillsCaution(agent config.Agent) string {
	if agent.Sandbox.Mode == "all" {
		return ""
	}
	return "Agent " + agent.ID + " keeps its skills, but can no longer change them or learn new ones."
}

func cwdCaution(s *site, agent config.Agent) string {
	cwd := s.ownCwd(agent)
	if cwd == "" {
		return ""
	}
	return fmt.Sprintf("Agent %s will start in its workspace and not in %s, since OpenClaw allows a sandboxed agent "+
		"no other cwd.", agent.ID, cwd)
}

func approvalCaution(s *site, agent config.Agent) string {
	own, global := s.Config.EntryOf(agent).Get("tools", "exec"), s.Config.Root.Get("tools", "exec")
	mode := cmp.Or(own.Get("mode"), own.Get("security"), global.Get("mode"), global.Get("security")).TextOr("full")
	asks := cmp.Or(own.Get("ask"), global.Get("ask")).TextOr("off") != "off"
	if agent.Sandbox.Mode == "all" || mode == "deny" || mode == "full" && !asks {
		return ""
	}
	return "The approvals and the allow list of tools.exec are for commands on the host. In its sandbox, agent " +
		agent.ID + " will run any command without asking."
}

func (p *Plan) workspaceOnlyCaution(s *site, agent config.Agent) string {
	entry := p.grants.After().At(time.Now()).Agents[agent.ID]
	if !s.Config.WorkspaceOnly(agent) || s.liftsWorkspaceOnly(agent) || len(entry.Read)+len(entry.Write) == 0 {
		return ""
	}
	return "tools.fs.workspaceOnly keeps the file tools of agent " + agent.ID + " in its workspace. " +
		"Its commands will have all its grants."
}

func (p *Plan) spawnCaution(s *site, agent config.Agent) string {
	maySpawn := s.Config.BeyondWorkspace(agent).MaySpawn
	var onHost []string
	for _, other := range s.Config.Roster {
		named := slices.Contains(maySpawn, "*") || slices.Contains(maySpawn, other.ID)
		if named && other.Sandbox.Mode == "off" && !p.concerns(other.ID) {
			onHost = append(onHost, other.ID)
		}
	}
	if len(onHost) == 0 || agent.Sandbox.Mode == "all" {
		return ""
	}
	return fmt.Sprintf("OpenClaw lets a sandboxed agent spawn only sandboxed ones, "+
		"so agent %s can spawn %s only after: %s",
		agent.ID, strings.Join(onHost, ", "), s.State.Shell().Remit("confine", onHost...))
}

func (p *Plan) visibilityCaution(s *site) string {
	fromHost := slices.DeleteFunc(p.ids(), func(id string) bool { return s.Config.Agent(id).Sandbox.Mode == "all" })
	if len(fromHost) == 0 || s.Config.SandboxSessionTools == "all" || len(s.commonSettings()) > 0 {
		return ""
	}
	all := policy.Setting{Path: policy.Key(visibilityKey), Value: "all"}
	return fmt.Sprintf("The session tools of %s will see only the sessions that they spawned. OpenClaw lifts that for "+
		"every sandboxed agent or for none: %s", strings.Join(fromHost, ", "), nextstep.ConfigCommand(s.State.Shell(), all))
}

// toolchainsBeyond lists what PATH needs of the home, and an agent's entry does not give.
func (s *site) toolchainsBeyond(id string, entry grants.Entry) (folders []string) {
	home := hostpath.Canon(s.State.UserHome)
	given := []string{s.Config.Agent(id).Workspace}
	for _, item := range slices.Concat(entry.Read, entry.Write) {
		given = append(given, item.Value)
	}
	for _, folder := range filepath.SplitList(s.Env()["PATH"]) {
		programs, _ := os.ReadDir(folder) // one that cannot be read has none
		if !filepath.IsAbs(folder) || len(programs) == 0 {
			continue
		}
		folder = hostpath.Canon(folder)
		covered := slices.ContainsFunc(slices.Concat(given, folders), func(path string) bool {
			return hostpath.Contains(hostpath.Canon(path), folder)
		})
		if !covered && folder != home && hostpath.Contains(home, folder) && !hostpath.Contains(s.State.Dir, folder) {
			folders = append(folders, toolchainOf(home, folder))
		}
	}
	return folders
}

// toolchainOf adds the libraries beside a folder of programs, but not where the user's own files lie beside it too.
func toolchainOf(home, programs string) string {
	prefix := filepath.Dir(programs)
	if prefix == home || prefix == filepath.Join(home, ".local") {
		return programs
	}
	for _, name := range []string{"lib", "libexec", "pkg"} {
		if info, err := os.Stat(filepath.Join(prefix, name)); err == nil && info.IsDir() {
			return prefix
		}
	}
	return programs
}
