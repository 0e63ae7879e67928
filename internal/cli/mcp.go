package cli

import (
	"context"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api/mcp"
)

func newMCPCommand(a *app) *cobra.Command {
	var as string
	var pathMap []string
	var options mcp.Options
	cmd := &cobra.Command{
		Use:   "mcp --as agent:ID",
		Short: "Offer the Workboard to an agent as MCP tools, on stdin and stdout",
		Long: `Serves OpenClaw's workboard_* tools, and remit_check, until stdin ends. It needs no Gateway and
starts no worker. The agent's cards are stamped with authority over its own workspace only.`,
		Example: `  claude mcp add remit -- remit mcp --as agent:main
  remit mcp --as agent:coder --card 101c   a worker that can change only its card and new children`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if as == "" {
				return errors.New("say who uses the tools: --as agent:<id>")
			}
			// An unset variable in a script must not untie the worker.
			if cmd.Flags().Changed("card") && options.Card == "" {
				return errors.New("--card needs a card's id")
			}
			session, err := a.session(as)
			if err != nil {
				return err
			}
			session.PathMap = pathMap
			server, err := mcp.New(cmd.Context(), *session, options)
			if err != nil {
				return err
			}
			a.noteDisabled(cmd.Context(), session)
			a.printed = true // stdout belongs to the protocol
			if err := server.Run(cmd.Context(), &sdk.StdioTransport{}); !errors.Is(err, context.Canceled) {
				return err
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&as, "as", "", "who uses the tools, as `agent:ID` (required)")
	flags.StringVar(&options.Card, "card", "",
		"let the agent change only the card with this `id` or unique prefix, and the children that it creates")
	flags.BoolVar(&options.Unrestricted, "unrestricted", false,
		"stamp unrestricted authority if the agent's config gives it that; it never widens a restricted agent")
	addPathMapFlag(cmd, &pathMap)
	return cmd
}
