package facts

import (
	"fmt"
	"strings"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/ident"
)

// Caller is who dispatches. Its zero value has no authority.
type Caller struct {
	Kind  string // a Gateway scope, or "agent"
	Agent string
	// OwnWorkspace keeps an agent to its workspace even where its config does not.
	OwnWorkspace bool
}

// ParseCaller reads operator.read, operator.write, operator.admin, agent:<id>, or unknown for a
// caller of whom the Gateway says nothing.
func ParseCaller(as string) (Caller, error) {
	switch id, isAgent := strings.CutPrefix(as, "agent:"); {
	case as == "operator.read", as == "operator.write", as == "operator.admin", as == "unknown":
		return Caller{Kind: as}, nil
	case isAgent && strings.TrimSpace(id) != "":
		return Caller{Kind: "agent", Agent: ident.NormalizeAgentID(id)}, nil
	}
	return Caller{}, fmt.Errorf("the caller %q is none of operator.read, operator.write, operator.admin and agent:<id>",
		as)
}

// String is the caller as [ParseCaller] reads it.
func (c Caller) String() string {
	if c.Agent != "" {
		return c.Kind + ":" + c.Agent
	}
	return c.Kind
}

func (a *Agents) callerFacts(caller Caller) input.Caller {
	facts, config := input.Caller{Kind: caller.Kind, Agent: caller.Agent}, a.inst.Config
	if caller.Kind != "agent" {
		for _, agent := range config.Roster {
			facts.Workspaces = append(facts.Workspaces, a.paths.Canon(agent.Workspace))
		}
		return facts
	}
	agent := config.Agent(caller.Agent)
	if agent.Listed {
		facts.Workspaces = []string{a.paths.Canon(agent.Workspace)}
	}
	facts.SandboxMode, facts.WorkspaceAccess = agent.Sandbox.Mode, agent.Sandbox.WorkspaceAccess
	facts.WorkspaceOnly = caller.OwnWorkspace || a.inst.Config.WorkspaceOnly(agent)
	return facts
}

func isTrue(flag *bool) bool { return flag != nil && *flag }
