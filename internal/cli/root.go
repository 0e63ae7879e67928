package cli

import (
	"strings"
	"sync"

	"github.com/spf13/cobra"
)

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "remit",
		Short: "Keep OpenClaw's agents to their folders, and show what they can reach",
		Long: `remit keeps OpenClaw's agents to the folders that you grant them. It also gates the
Workboard's workers, moves old data through an upgrade, and reviews who can reach which path.

To begin:
  remit demo           try it on an example, with no OpenClaw and no Docker
  remit audit          see what your agents can reach
  remit confine main   have the kernel hold the agent main to its own folders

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

	addGroup(root, "Keep each agent to its folders",
		newConfineCommand(a), newExecCommand(a), newGrantCommand(a), newGrantsCommand(a), newPluginCommand(a))
	addGroup(root, "Review who can reach what, and what they did",
		newAuditCommand(a), newDecisionsCommand(a), newMetricsCommand(a), newRunsCommand(a), newServeCommand(a))
	addGroup(root, "Gate the Workboard's workers",
		newApprovalsCommand(a), newApproveCommand(a), newCheckCommand(a), newPolicyCommand(a), newSandboxCommand(a))
	addGroup(root, "Upgrade OpenClaw without loss", newDoctorCommand(a))
	addGroup(root, "Operate the board and the tasks",
		newMCPCommand(a), newRPCCommand(a), newTasksCommand(a), newWorkboardCommand(a))
	root.AddCommand(newDemoCommand(a), newUndoCommand(a))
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

func addGroup(root *cobra.Command, job string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: job, Title: job + ":"})
	for _, cmd := range commands {
		cmd.GroupID = job
	}
	root.AddCommand(commands...)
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
