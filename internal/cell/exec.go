package cell

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

// Request asks for one command to be run as an agent's own would be.
type Request struct {
	Where statedir.Location
	Agent string
	// Session is the key of the session whose /tmp and home are used. With none, the agent has one for this purpose.
	Session               string
	Argv                  []string
	Stdin, Stdout, Stderr *os.File
}

const execSession = "remit-exec"

// Exec runs a command in an agent's workspace with no Gateway, and answers as [Cell.Run] does.
func Exec(ctx context.Context, req Request) (exit int, err error) {
	inst, agent, err := openAgent(ctx, req)
	if err != nil {
		return 0, err
	}
	if err := inst.State.CheckOwn(); err != nil {
		return 0, err
	}
	if _, err := fileowner.MkdirAll(agent.Workspace); err != nil { // as OpenClaw does before an agent's first turn
		return 0, err
	}
	c, err := Open(inst.State, agent.ID, cmp.Or(req.Session, execSession))
	if err != nil {
		return 0, err
	}
	defer c.Close()
	own := c.Folders(agent.Workspace, skillsIn(agent.Workspace))
	started := false
	cmd := Command{
		Argv: req.Argv, PathPrepend: inst.Config.PathPrepend(agent), Dir: own.Work, Last: true,
		Stdin: req.Stdin, Stdout: req.Stdout, Stderr: req.Stderr,
		Walls: func(ctx context.Context) (input.Walls, error) {
			if !started {
				started = true
				return c.firstWalls(ctx, inst, agent, own)
			}
			policy.Prepare(Question) // so that a change is answered in time
			inst, agent, err := openAgent(ctx, req)
			if err != nil {
				return input.Walls{}, err
			}
			return c.wallsIn(ctx, inst, agent, own)
		},
	}
	if inBackground(req.Stdin) {
		cmd.Stdin = nil
	} else {
		cmd.Terminal = term.Attached(req.Stdin) && term.Attached(req.Stdout)
	}
	return c.Run(ctx, cmd)
}

// openAgent leaves no database open.
func openAgent(ctx context.Context, req Request) (*openclaw.Installation, config.Agent, error) {
	inst, err := openclaw.Open(ctx, req.Where, "")
	if err != nil {
		return nil, config.Agent{}, err
	}
	defer inst.Close()
	if inst.ConfigErr != nil {
		return nil, config.Agent{}, inst.ConfigErr
	}
	// OpenClaw would take a name of which nothing is left, such as "", for main.
	agent := inst.Config.Agent(req.Agent)
	if !agent.Listed || agent.ID != ident.Fold(req.Agent) {
		return nil, config.Agent{}, config.UnknownAgent(req.Agent, inst.AgentIDs())
	}
	return inst, agent, nil
}

func (c *Cell) firstWalls(
	ctx context.Context, inst *openclaw.Installation, agent config.Agent, own input.SessionFolders,
) (input.Walls, error) {
	walls, err := c.wallsIn(ctx, inst, agent, own)
	if err == nil && walls.Problem == "" && !showsHost(reach{walls}.over(own.Work)) {
		walls.Problem = fmt.Sprintf("the sandbox of agent %s does not have its workspace, %s. "+
			"Its sandbox.workspaceAccess is none, or the folder is protected or in `never`", agent.ID, own.Work)
	}
	return walls, err
}

func (c *Cell) wallsIn(
	ctx context.Context, inst *openclaw.Installation, agent config.Agent, own input.SessionFolders,
) (input.Walls, error) {
	look, err := facts.NewLook(inst, facts.Options{})
	if err != nil {
		return input.Walls{}, err
	}
	defer look.Rest()
	access := look.SessionWith(agent, "chat", execSession, config.Session{}, input.AccessCard{})
	return c.keptWalls(ctx, look.Walls(access, own))
}

// skillsIn gives the folders of a workspace that OpenClaw mounts read-only.
func skillsIn(workspace string) (provided []input.Alias) {
	for _, name := range []string{"skills", ".agents/skills"} {
		folder := filepath.Join(workspace, name)
		provided = append(provided, input.Alias{Path: folder, Target: folder})
	}
	return provided
}
