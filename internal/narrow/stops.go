package narrow

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/gatekeeper"
	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/policy"
)

// hotWindow is how long after its last use OpenClaw keeps a running container whose settings have changed.
const hotWindow = 5 * time.Minute

// programFolders are where a service finds an engine's program, even if this shell does not.
var programFolders = []string{"/usr/local/bin", "/usr/bin", "/bin", "/snap/bin", "/opt/homebrew/bin"}

// side is the installation before or after a change to its config.
type side struct {
	inst  *openclaw.Installation
	judge *gatekeeper.Judge
}

// StoppedAgent says which agent that can run today could not with the drafted files, why, and what to do.
func StoppedAgent(
	ctx context.Context, where statedir.Location, pathMap []string, drafts map[string]string,
) (string, error) {
	var sides []side
	for _, texts := range []map[string]string{nil, drafts} {
		where.Drafts = texts
		inst, err := openclaw.Open(ctx, where, "")
		if err != nil {
			return "", err
		}
		defer inst.Close()
		if inst.ConfigErr != nil {
			return "", inst.ConfigErr
		}
		judge, err := gatekeeper.New(inst, gatekeeper.Options{Caller: facts.Caller{Kind: "operator.admin"}, PathMap: pathMap})
		if err != nil {
			return "", err
		}
		defer judge.Close()
		sides = append(sides, side{inst, judge})
	}
	for _, agent := range sides[1].inst.Config.Roster {
		why, err := stops(ctx, sides[0], sides[1], agent.ID)
		if err != nil {
			return "", err
		}
		if why != "" {
			why = strings.TrimSuffix(why, ".")
			return fmt.Sprintf("it would stop agent %s, which can run today: %s", agent.ID, why), nil
		}
	}
	return "", nil
}

func stops(ctx context.Context, before, after side, id string) (string, error) {
	was, now := before.inst.Config.Agent(id), after.inst.Config.Agent(id)
	if why := execObstacle(before, after, was, now); why != "" || now.Sandbox.Mode == "off" {
		return why, nil
	}
	old, err := before.obstacle(ctx, was)
	if err != nil {
		return "", err
	}
	fresh, err := after.obstacle(ctx, now)
	switch {
	case err != nil:
		return "", err
	case was.Sandbox.Mode == "off" && !container.Supported(after.inst.Release, now.Sandbox.Backend):
		return "nothing shows that its back end " + now.Sandbox.Backend + " works. Choose docker or podman", nil
	case old != "" && (was.Sandbox.Mode == "all" || now.Sandbox.Mode != "all"):
		return "", nil // no session that needs the sandbox can run today either
	case fresh != "":
		return fresh, nil
	}
	return before.containerInUse(ctx, was, now)
}

// execObstacle finds a session that runs commands today, and would be told to run them in a sandbox that it lacks.
func execObstacle(before, after side, was, now config.Agent) string {
	key, needsSandbox := after.execHost(now)
	_, neededSandbox := before.execHost(was)
	failsToday := neededSandbox && (was.Sandbox.Mode == "off" || was.Sandbox.Mode == now.Sandbox.Mode)
	if !needsSandbox || now.Sandbox.Mode == "all" || failsToday {
		return ""
	}
	who := "it"
	if now.Sandbox.Mode == "non-main" {
		who = "its main session"
	}
	return fmt.Sprintf("%s would have no sandbox, while %s sends its commands to one. Set its tools.exec.host to auto",
		who, key)
}

// execHost gives the key that says where the agent's commands run.
func (s side) execHost(agent config.Agent) (key configdoc.Key, inSandbox bool) {
	key = configdoc.Key{"tools", "exec", "host"}
	if own := slices.Concat(agent.Key, key); s.inst.Config.Value(own) != nil {
		key = own
	}
	return key, s.inst.Config.Value(key) == "sandbox"
}

// obstacle says why OpenClaw could not make the agent's container, and what to do.
func (s side) obstacle(ctx context.Context, agent config.Agent) (string, error) {
	if agent.Sandbox.Mode == "off" || !container.Supported(s.inst.Release, agent.Sandbox.Backend) {
		return "", nil
	}
	verdict, err := s.judge.Card(ctx, s.judge.Look.Agents.ScratchCard(agent.ID))
	if err != nil {
		return "", err
	}
	rules, err := policy.Rules()
	if err != nil {
		return "", err
	}
	for _, reason := range slices.Concat(verdict.Decision.Reasons, verdict.Decision.Warnings) {
		blocks := func(rule policy.Rule) bool { return rule.ID == reason.RuleID && rule.BlocksSandbox }
		// A reason that has a cure is about what a card may have, and OpenClaw may well accept it for a chat.
		if slices.ContainsFunc(rules, blocks) && len(reason.Set) == 0 {
			return fmt.Sprintf("its %s sandbox needs an engine that can start it, but %s (%s). %s",
				agent.Sandbox.Backend, reason.Message, reason.Code, reason.Fix), nil
		}
	}
	if len(s.judge.Look.PathMap) > 0 { // the Gateway then has files, programs and users of its own
		return s.settingObstacle(ctx, agent, ""), nil
	}
	if why := s.settingObstacle(ctx, agent, s.inst.State.WorkDir); why != "" {
		return why, nil
	}
	return s.programObstacle(ctx, agent.Sandbox.Backend), nil
}

// settingObstacle names a setting that the engine would reject.
func (s side) settingObstacle(ctx context.Context, agent config.Agent, workDir string) string {
	for _, engine := range s.judge.Look.Containers.Engines() {
		if engine.Backend() != agent.Sandbox.Backend {
			continue
		}
		found, err := engine.Rejects(ctx, agent.Sandbox.Docker, workDir)
		if err != nil {
			return err.Error()
		}
		if found.Key != "" {
			return fmt.Sprintf("its sandbox cannot start with its sandbox.docker.%s, because %s. "+
				"Change or remove that setting", found.Key, found.Why)
		}
	}
	return ""
}

// programObstacle looks at the engine as OpenClaw does: through its program, and as the state directory's owner.
func (s side) programObstacle(ctx context.Context, backend string) string {
	env := s.inst.Env()
	var program string
	for _, folder := range slices.Concat(filepath.SplitList(cmp.Or(env["PATH"], env["Path"])), programFolders) {
		if found, err := exec.LookPath(filepath.Join(folder, backend)); err == nil && filepath.IsAbs(folder) {
			program = cmp.Or(program, found)
		}
	}
	if program == "" {
		return "OpenClaw reaches the engine through the program " + backend + ", which is not on PATH. Install it"
	}
	owner, err := os.Stat(s.inst.State.Dir)
	if err != nil {
		return ""
	}
	if uid, _, _ := fileowner.IDs(owner); os.Geteuid() != 0 || uid == 0 {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	ask := exec.CommandContext(ctx, program, "version")
	fileowner.RunAs(ask, owner)
	if ask.Run() != nil {
		return fmt.Sprintf("the engine answers root, but %s version fails for the owner of the state directory. "+
			"Give that user the engine, and run remit as them", backend)
	}
	return ""
}

// containerInUse finds a chat's container whose mounts would change. OpenClaw neither replaces nor reuses it.
func (s side) containerInUse(ctx context.Context, was, now config.Agent) (string, error) {
	a, b := was.Sandbox, now.Sandbox
	sameMounts := a.WorkspaceAccess == b.WorkspaceAccess && slices.Equal(a.Docker.Binds, b.Docker.Binds)
	if a.Mode == "off" || a.Scope != b.Scope || a.Backend != b.Backend || sameMounts {
		return "", nil
	}
	registry, err := s.inst.Registry(ctx)
	for name, row := range registry {
		own := strings.HasPrefix(row.SessionKey+":", "agent:"+was.ID+":") &&
			!strings.Contains(row.SessionKey, ":subagent:")
		shared := a.Scope == "shared" && strings.HasPrefix(row.SessionKey, "shared")
		if !own && !shared || !row.LastUsedAt.IsZero() && time.Since(row.LastUsedAt) >= hotWindow {
			continue
		}
		for _, engine := range s.judge.Look.Containers.Engines() {
			// A silent engine is an obstacle already.
			if live, _ := engine.Find(ctx, name); live != nil && live.Running {
				return fmt.Sprintf("its container %s is in use, and OpenClaw refuses a session whose mounts "+
					"have changed. Wait until it has been idle for five minutes, or stop it", name), nil
			}
		}
	}
	return "", err
}
