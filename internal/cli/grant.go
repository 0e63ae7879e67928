package cli

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/render"
)

func newGrantCommand(a *app) *cobra.Command {
	var request grant.Request
	var where grant.Where
	var period string
	var yes bool
	cmd := &cobra.Command{
		Use:   "grant [AGENT]",
		Short: "Say which folders an agent may use, or which none may",
		Long: `Edits the grants file, and keeps its comments and layout. An agent with an entry there has its
workspace and its grants, and nothing else. With no flags, the agent gets an empty entry.

It first shows the edit, what each agent would lose and gain, and the changes to OpenClaw's config that
close the ways around the grants. It asks on a terminal, and needs --yes elsewhere. remit undo takes the
config changes back, and --remove the grants. It exits 1 when it refuses, or nothing was agreed to.`,
		Example: `  remit grant --never ~/.ssh --never ~/prod   no agent touches these
  remit grant deploy --write ~/prod           but this one does
  remit grant web --read ~/lib --for 2h       one more folder, for a while
  remit grant web --read ~/lib --remove`,
		Args: cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&request.Read, "read", nil, "let it read this `path` and all below it (repeatable)")
	flags.StringArrayVar(&request.Write, "write", nil, "let it read and write this `path` (repeatable)")
	flags.StringArrayVar(&request.MayAsk, "may-ask", nil,
		"let it hand work to this `agent`, whatever that one reaches (repeatable)")
	flags.BoolVar(&request.Network, "network", false, "let its commands use the network")
	flags.BoolVar(&request.Host, "host", false, "leave it all that OpenClaw gives it, even the paths of --never")
	flags.BoolVar(&request.RequireApproval, "require-approval", false, "hold its unrestricted cards for an approval")
	flags.BoolVar(&request.Keep, "keep", false, "if it has no entry yet, let it keep the paths that it has")
	flags.StringArrayVar(&request.Never, "never", nil,
		"with no AGENT: keep every agent out of this `path`, unless its own entry gives it (repeatable)")
	flags.StringVar(&period, "for", "", "how long these grants last: an `age` such as 2h or 7d")
	flags.BoolVar(&request.Remove, "remove", false,
		"take these grants away; with none, remove the agent's entry, which widens the agent")
	flags.BoolVar(&request.LeaveConfig, "no-config", false, "change nothing in OpenClaw's config")
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask")
	addPathMapFlag(cmd, &where.PathMap)
	for _, own := range []string{"read", "write", "may-ask", "network", "host", "require-approval", "keep"} {
		cmd.MarkFlagsMutuallyExclusive("never", own)
	}
	cmd.MarkFlagsMutuallyExclusive("remove", "for")
	cmd.MarkFlagsMutuallyExclusive("remove", "keep")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if len(args) == 1 {
			request.Agent = args[0]
		}
		switch {
		case len(args) == 1 && len(request.Never) > 0:
			return errors.New("--never is for every agent, so name none, and repeat it for each path")
		case request.Agent == "" && len(request.Never) == 0:
			return errors.New("name an agent, or give --never")
		}
		if flags.Changed("for") {
			request.For, err = param.ParseAge(period)
			if err != nil || request.For < time.Second || request.For > longestConsent {
				return errors.New("--for takes an age such as 2h or 7d, and at most 366d")
			}
		}
		where.Location = a.location()
		return a.grant(cmd.Context(), where, request, yes)
	}
	return cmd
}

func (a *app) grant(ctx context.Context, where grant.Where, request grant.Request, yes bool) error {
	a.tidyConfig(ctx)
	plan, err := grant.Prepare(ctx, where, request)
	if err != nil {
		return err
	}
	note := a.noteOnce()
	tell := func() {
		for _, text := range plan.Notes {
			note(text)
		}
	}
	tell()
	pending := plan.Pending()
	if pending && a.agrees(ctx, yes, func(w io.Writer) { render.GrantPlan(w, plan) }) {
		if err := plan.Apply(ctx); err != nil {
			return err
		}
		tell()
	}
	unfinished := plan.Refusal != "" || pending && !plan.Applied
	return a.report(plan, unfinished, func(w io.Writer) { render.Granted(w, plan) })
}
