package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/plugin"
)

// planCommand makes cmd show a plan and carry it out.
func (a *app) planCommand(cmd *cobra.Command, prepare func(context.Context, *openclaw.Installation) (*plugin.Plan, error)) *cobra.Command {
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	dryRun := cmd.Flags().Bool("dry-run", false, "show the change and make none")
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		in, err := openclaw.Open(cmd.Context(), a.location(), "")
		if err != nil {
			return err
		}
		defer in.Close()
		plan, err := prepare(cmd.Context(), in)
		if err != nil {
			return err
		}
		a.note(slices.Concat(in.Notes, plan.Notes)...)
		preview := a.stdout
		if a.json {
			preview = a.stderr
		}
		writePlan(preview, plan)
		work := !*dryRun && (len(plan.Files) > 0 || !plan.Empty() && plan.ByHand == "")
		declined := work && !*yes && !a.consents(cmd.Context())
		if work && !declined {
			if err := plan.Apply(); err != nil {
				return err
			}
		}
		result := planResult{Plan: plan, Commands: commandsByHand(plan)}
		if err := a.print(result, result.write); err != nil {
			return err
		}
		if declined || plan.ByHand != "" || len(plan.Obstacles) > 0 {
			return errFindings
		}
		return nil
	}
	return cmd
}

// consents asks on a terminal. Elsewhere, running the command was the consent.
func (a *app) consents(ctx context.Context) bool {
	if fd := os.Stdin.Fd(); !isatty.IsTerminal(fd) && !isatty.IsCygwinTerminal(fd) {
		return true
	}
	fmt.Fprint(a.stderr, "Go ahead? [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no line is a no
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return false
	case line := <-answer:
		return line == "y" || line == "yes"
	}
}
