package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/approve"
	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/store/approval"
)

// longestConsent bounds --for.
const longestConsent = 366 * 24 * time.Hour

func newApproveCommand(a *app) *cobra.Command {
	var period, reason string
	var yes, revoke bool
	cmd := &cobra.Command{
		Use:   "approve CARD",
		Short: "Record your consent to a card, exactly as it is now",
		Long: `Shows what the card's worker would be told and may reach, asks, and records your approval of that.
Any later change to it voids the approval. requireApproval in the grants, or a rule of yours, can require one,
and it overrides no denial. A card that the plugin blocked only for requireApproval becomes ready again.
It exits 1 when nothing was recorded, as when the card changed while you were reading it.`,
		Example: `  remit approve 101c --for 7d --reason "Rotates the host's logs"
  remit approve 101c --revoke`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if revoke {
				return a.revoke(cmd.Context(), args[0])
			}
			lasts, err := param.ParseAge(period)
			if err != nil || lasts <= 0 || lasts > longestConsent || strings.TrimSpace(reason) == "" {
				return errors.New("give --for, such as 12h or 7d and at most 366d, and a --reason")
			}
			return a.approve(cmd.Context(), args[0], strings.TrimSpace(reason), lasts, yes)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&period, "for", "", "how long it lasts: an `age` such as 12h or 7d")
	flags.StringVar(&reason, "reason", "", "why the card needs it, as `text`")
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&revoke, "revoke", false, "withdraw the card's approval")
	cmd.MarkFlagsMutuallyExclusive("revoke", "for")
	return cmd
}

func (a *app) approve(ctx context.Context, prefix, reason string, lasts time.Duration, yes bool) error {
	approvals := approve.Approvals{Location: a.location()}
	file, briefing, err := approvals.Propose(ctx, prefix)
	if err != nil {
		return err
	}
	reach, err := audit.Run(ctx, audit.Options{Location: a.location(), Holder: "card:" + file.CardID})
	if err != nil {
		return err
	}
	if !a.agrees(ctx, yes, func(w io.Writer) { render.Proposal(w, briefing, reach) }) {
		status, err := approvals.Of(ctx, file.CardID)
		if err != nil {
			return err
		}
		return a.report(status, true, func(io.Writer) {})
	}
	file.Approver, file.Reason = fileowner.Operator(), reason
	file.ApprovedAt = time.Now().UTC().Truncate(time.Millisecond)
	file.ExpiresAt = file.ApprovedAt.Add(lasts)
	status, err := approvals.Record(ctx, file)
	if err != nil {
		return err
	}
	result := approve.Result{Status: status}
	if status.State == approval.Valid {
		result.Card, err = approvals.Release(ctx, file.CardID)
	}
	if err != nil {
		a.note("the card is approved, but could not be made ready: " + err.Error())
	}
	return a.report(result, status.State == approval.Changed, func(w io.Writer) { render.Approved(w, a.shell(), result) })
}

func (a *app) revoke(ctx context.Context, prefix string) error {
	state, err := statedir.Locate(a.location())
	if err != nil {
		return err
	}
	withdrawn, err := approval.Revoke(ctx, state, prefix)
	if err != nil {
		return err
	}
	status := approval.Status{Approval: withdrawn, State: approval.None}
	return a.print(status, func(w io.Writer) { fmt.Fprintln(w, "The approval is withdrawn.") })
}

func newApprovalsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "approvals",
		Short: "List the approvals, and what has changed since each",
		Long:  "Lists each approval as valid, expired or changed. It changes nothing.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			all, err := approve.Approvals{Location: a.location(), Note: a.note}.List(cmd.Context())
			if err != nil {
				return err
			}
			return a.print(struct {
				Approvals []approval.Status `json:"approvals"`
			}{append([]approval.Status{}, all...)}, func(w io.Writer) { render.Approvals(w, all) })
		},
	}
}
