package cli

import (
	"strings"
	"sync"

	"github.com/spf13/cobra"
)

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "remit",
		Short: "Gate, migrate and review the Workboard of an OpenClaw installation",
		Long: `remit works on OpenClaw's own state directory. It says whether a Workboard card may start
a worker (check), moves legacy data through an upgrade (doctor), and maps who can reach
which host path (audit). To try it without OpenClaw or Docker, run "remit demo".

Exit status:
  0  fine, or allowed
  1  denied, findings, or work pending
  2  could not run`,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	flags := root.PersistentFlags()
	flags.StringVar(&a.stateDir, "state-dir", "", "OpenClaw's state `directory` (default: found as OpenClaw finds it)")
	flags.StringVar(&a.profile, "profile", "", "OpenClaw profile `name`, whose state is in ~/.openclaw-NAME")
	flags.BoolVar(&a.json, "json", false, "print one JSON value on stdout")

	root.AddCommand(newDoctorCommand(a))
	root.AddCommand(newCheckCommand(a))
	root.AddCommand(newSandboxCommand(a))
	root.AddCommand(newAuditCommand(a))
	root.AddCommand(newWorkboardCommand(a))
	root.AddCommand(newTasksCommand(a))
	root.AddCommand(newServeCommand(a))
	root.AddCommand(newPluginCommand(a))
	root.AddCommand(newDecisionsCommand(a))
	root.AddCommand(newRunsCommand(a))
	root.AddCommand(newMetricsCommand(a))
	root.AddCommand(newApproveCommand(a), newApprovalsCommand(a))
	root.AddCommand(newGrantCommand(a), newGrantsCommand(a))
	root.AddCommand(newConfineCommand(a), newExecCommand(a))
	root.AddCommand(newUndoCommand(a))
	root.AddCommand(newDemoCommand(a))
	root.AddCommand(newPolicyCommand(a))
	root.AddCommand(newMCPCommand(a))
	root.AddCommand(newRPCCommand(a))
	root.SetUsageTemplate(usageTemplate())
	addVersion(root, a)
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		switch cmd.Name() {
		case cobra.ShellCompRequestCmd: // only then, so that other runs do not pay for walking the commands
			registerCompletions(root, a.completions())
		case "serve", "rpc", "mcp": // these run for long, and keep their heap small
		case "hook", "undo": // they may hold the states of 100,000 files
			collectWithinLimit()
		case "audit": // it holds all cards at once
			collectSeldom(collectWithinAllowance)
		default:
			collectSeldom(collectLazily)
		}
	}
	return root
}

// usageTemplate lists --json, where the flag library would list --json[=true|false].
var usageTemplate = sync.OnceValue(func() string {
	const values = "[=true|false]"
	cobra.AddTemplateFunc("plainSwitches", strings.NewReplacer(values, strings.Repeat(" ", len(values))).Replace)
	return strings.ReplaceAll(new(cobra.Command).UsageTemplate(), ".FlagUsages |", ".FlagUsages | plainSwitches |")
})

// commandGroup only holds other commands. Left to cobra, a misspelt one would exit 0.
func commandGroup(name, short string) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
}
