package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/store/record"
)

// completions is keyed by a command for its arguments, by "command --flag", or by "--flag" for any command.
func (a *app) completions() map[string]cobra.CompletionFunc {
	operators := []string{api.Read, api.Write, gateway.Admin}
	folders := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	return map[string]cobra.CompletionFunc{
		"--agent":            a.completeAgents(""),
		"--as":               a.completeAgents("agent:", operators...),
		"--board":            a.completeBoards,
		"--card":             a.completeCards,
		"--openclaw-version": completeWords(release.Versions()...),
		"--state-dir":        folders,

		"remit audit --fail-on":       completeWords("info", "warning", "error", "none"),
		"remit audit --format":        completeWords(render.AuditFormats...),
		"remit check":                 a.completeCards,
		"remit confine":               a.completeAgents(""),
		"remit decisions --caller":    a.completeAgents("agent:", append(operators, "unknown")...),
		"remit demo --keep":           folders,
		"remit doctor --repair":       completeWords(doctor.RepairCodes()...),
		"remit doctor resolve --keep": completeWords("current", "legacy"),
		"remit grant":                 onlyFirst(a.completeAgents("")),
		"remit grant --for":           completeWords("1h", "2h", "1d", "7d"),
		"remit grant --may-ask":       a.completeAgents(""),
		"remit grants":                onlyFirst(a.completeAgents("")),
		"remit mcp --as":              a.completeAgents("agent:"),
		"remit plugin install --mode": completeWords(record.ModeEnforce, record.ModeObserve),
	}
}

// registerCompletions fills in the completions that no command brings itself.
func registerCompletions(cmd *cobra.Command, completions map[string]cobra.CompletionFunc) {
	if cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = completions[cmd.CommandPath()]
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		for _, key := range []string{cmd.CommandPath() + " --" + flag.Name, "--" + flag.Name} {
			if complete := completions[key]; complete != nil {
				_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // the first one registered stays
			}
		}
	})
	for _, child := range cmd.Commands() {
		registerCompletions(child, completions)
	}
}
