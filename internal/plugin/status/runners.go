package status

import (
	"fmt"
	"slices"

	"github.com/remit/remit/internal/openclaw/config"
)

// Runner is a model of an agent whose runtime is not known to call the hook.
type Runner struct {
	Agent   string `json:"agent"`
	Model   string `json:"model"`
	Runtime string `json:"runtime"`
	Message string `json:"message"`
}

// gatedRuntimes call before_agent_run: the built-in runner, under both its names, and the CLI
// backends that come with OpenClaw. A plugin's harness, such as codex or copilot, does not.
var gatedRuntimes = []string{"openclaw", "pi", "claude-cli", "google-gemini-cli"}

// ungatedAgents lists each agent and model with which a worker can run and the hook not be called.
func ungatedAgents(cfg *config.Config) ([]Runner, error) {
	runners, err := cfg.ModelRunners()
	ungated := []Runner{}
	for _, runner := range runners {
		message := fmt.Sprintf("%s runs on %s, which is not known to call the hook", runner.Model, runner.Runtime)
		if runner.Implied {
			message = runner.Model + " has no runtime set, so OpenClaw may run it on codex, which does not call the hook"
		}
		if !slices.Contains(gatedRuntimes, runner.Runtime) {
			ungated = append(ungated, Runner{runner.Agent, runner.Model, runner.Runtime, message})
		}
	}
	return ungated, err
}
