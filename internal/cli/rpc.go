package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/api/rpc"
)

const rpcHelp = `Answer the Gateway's methods on stdin and stdout, with or without a Gateway.

Each line in is a request, and gets one line out, in order:

  {"type":"req","id":"1","method":"workboard.cards.stats","params":{}}
  {"type":"res","id":"1","ok":true,"payload":{...}}
  {"type":"res","id":"1","ok":false,"error":{"code":"...","message":"..."}}

Error codes:
  workboard_error     the operation was refused, or failed
  workboard_conflict  expectedUpdatedAt is out of date; details.card is the card now
  tasks_error         a tasks.* call had bad input, or failed; a change that is
                      refused answers {"applied":false,"code":"..."} instead
  FORBIDDEN           the caller may only read
  INVALID_REQUEST     an unknown method, or a line that is no request

A line may have %d MiB, and be nested %d deep. A bad one gets an error, with the id
"invalid" if its own cannot be read, and the next is served. Blank lines are skipped.
The exit status is 0 when the input ends, whatever the answers were.

Methods (* needs no more than operator.read):`

func newRPCCommand(a *app) *cobra.Command {
	var as string
	var pathMap []string
	cmd := &cobra.Command{
		Use:     "rpc",
		Short:   "Answer the Gateway's methods as JSON lines on stdio",
		Example: `  echo '{"type":"req","id":"1","method":"workboard.cards.list"}' | remit rpc --as operator.read`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			session, err := a.session(as)
			if err != nil {
				return err
			}
			session.PathMap, session.AsGateway = pathMap, true
			a.noteAbsent(cmd.Context(), session)
			a.printed = true // stdout holds frames alone, also under --json
			return rpc.Serve(cmd.Context(), session, cmd.InOrStdin(), a.stdout)
		},
	}
	// The table is built only when somebody asks for help.
	help := cmd.HelpFunc()
	cmd.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		cmd.Long = fmt.Sprintf(rpcHelp, rpc.MaxLineBytes>>20, rpc.MaxDepth) + methodList()
		help(cmd, args)
	})
	addCallerFlag(cmd, &as, api.Write)
	addPathMapFlag(cmd, &pathMap)
	return cmd
}

func methodList() string {
	var list strings.Builder
	for _, op := range api.All() {
		mark := " "
		if op.Scope == api.Read {
			mark = "*"
		}
		fmt.Fprintf(&list, "\n%s %-36s %s", mark, op.Name, op.Summary)
	}
	return list.String()
}
