package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/user"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/approval"
	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/render"
)

const longestApproval = 366 * 24 * time.Hour

func newApproveCommand(a *app) *cobra.Command {
	var period, reason string
	var yes, revoke bool
	cmd := &cobra.Command{
		Use:   "approve CARD",
		Short: "Record your consent to a card, exactly as it is now",
		Long: `Shows what the card's worker would be told and may reach, asks, and records your approval of that.
Any later change to it voids the approval. Your own rules can require one, and it overrides no denial.
It exits 1 when nothing was recorded.`,
		Example: `  remit approve 101c --for 7d --reason "Rotates the host's logs"
  remit approve 101c --revoke`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			state, err := openclaw.Locate(a.location())
			if err != nil {
				return err
			}
			if revoke {
				return a.revoke(cmd.Context(), state, args[0])
			}
			lasts, err := parseAge(period)
			if err != nil || lasts <= 0 || lasts > longestApproval || strings.TrimSpace(reason) == "" {
				return errors.New("give --for, such as 12h or 7d and at most 366d, and a --reason")
			}
			config, err := openclaw.ReadConfig(cmd.Context(), state)
			if err != nil {
				return err
			}
			file, briefing, err := approval.Prepare(cmd.Context(), state, config, args[0])
			if err != nil {
				return err
			}
			reach, err := audit.Run(cmd.Context(), audit.Options{StateDir: a.stateDir, Profile: a.profile, Holder: "card:" + file.CardID})
			if err != nil {
				return err
			}
			agreed := a.agrees(cmd.Context(), yes, func(w io.Writer) { render.Proposal(w, briefing, reach) })
			file.Approver, file.Reason, file.ApprovedAt = approver(), strings.TrimSpace(reason), time.Now().UTC().Truncate(time.Millisecond)
			if file.ExpiresAt = file.ApprovedAt.Add(lasts); agreed {
				if err := file.Save(state); err != nil {
					return err
				}
			}
			status := approval.Of(cmd.Context(), state, config, file.CardID)
			return a.report(status, !agreed, func(w io.Writer) { render.Approved(w, status, agreed) })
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

func approver() string {
	name := fmt.Sprint("user ", os.Getuid())
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	return cmp.Or(os.Getenv("SUDO_USER"), name)
}

func (a *app) revoke(ctx context.Context, state openclaw.State, prefix string) error {
	all, err := approval.List(ctx, state, nil)
	all = slices.DeleteFunc(all, func(s approval.Status) bool { return prefix == "" || !strings.HasPrefix(s.CardID, prefix) })
	if len(all) != 1 {
		return cmp.Or(err, fmt.Errorf("%d approved cards start with %q; remit approvals lists them", len(all), prefix))
	}
	if err := approval.Revoke(state, all[0].CardID); err != nil {
		return err
	}
	return a.print(approval.Status{Approval: all[0].Approval, State: approval.None}, func(w io.Writer) { fmt.Fprintln(w, "The approval is withdrawn.") })
}

func newApprovalsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "approvals",
		Short: "List the approvals, and what has changed since each",
		Long:  "Lists each approval as valid, expired or changed. It changes nothing.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			state, err := openclaw.Locate(a.location())
			if err != nil {
				return err
			}
			config, configErr := openclaw.ReadConfig(cmd.Context(), state)
			all, err := approval.List(cmd.Context(), state, config)
			if err = errors.Join(configErr, err); err != nil {
				a.note(err.Error())
			}
			return a.print(struct {
				Approvals []approval.Status `json:"approvals"`
			}{append([]approval.Status{}, all...)}, func(w io.Writer) { render.Approvals(w, all) })
		},
	}
}
