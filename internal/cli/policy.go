package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/store/rulefiles"
)

func newPolicyCommand(a *app) *cobra.Command {
	cmd := commandGroup("policy", "Test, register and bundle your own rules")
	cmd.Long = `Rego in <state>/remit/policy/ adds to the built-in policy, and can never allow what that denies.

  package custom.gate.NAME     deny contains "why" if { … }
  package custom.audit.NAME    findings contains {"message": "…"} if { … }

remit check CARD --input prints the facts that a gate rule sees.`
	cmd.AddCommand(newPolicyTestCommand(a), newPolicyRegisterCommand(a), newPolicyBundleCommand(a))
	return cmd
}

// withState runs a command that takes no arguments on the state directory.
func withState(a *app, cmd *cobra.Command, run func(statedir.State) error) *cobra.Command {
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(*cobra.Command, []string) error {
		state, err := statedir.Locate(a.location())
		if err != nil {
			return err
		}
		return run(state)
	}
	return cmd
}

func newPolicyTestCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test",
		Short: "Compile and type-check your rules, and run their Rego tests",
		Long: `Compiles and type-checks the rules in <state>/remit/policy/, and runs its *_test.rego files.
It exits 1 when a rule cannot be used or a test fails.`,
	}
	return withState(a, cmd, func(state statedir.State) error {
		rules := facts.Rules(state)
		if len(rules.Sources()) == 0 {
			a.note("there are no rules in " + state.Path(rulefiles.Dir))
		}
		result := render.SumTests(rules.Test(cmd.Context()))
		return a.report(result, result.Problem != "" || result.Failed > 0, result.Write)
	})
}

func newPolicyRegisterCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "register",
		Short: "Record which rules must be there",
		Long: `Records the rules that are in the folder now. If one of them goes missing, every card is denied.
Run it after adding a rule, and after removing one on purpose.`,
	}
	return withState(a, cmd, func(state statedir.State) error {
		names, err := rulefiles.Register(state)
		if err != nil {
			return err
		}
		result := struct {
			Rules []string `json:"rules"`
		}{names}
		return a.print(result, func(w io.Writer) { render.Registered(w, names) })
	})
}

func newPolicyBundleCommand(a *app) *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "bundle",
		Short: "Write the built-in rules and yours as an OPA bundle",
		Long: `Writes the built-in rules and yours as an OPA bundle.
A stock OPA with this bundle gives remit's verdict at /v1/data/remit/verdict/decision.
Placed in another installation's rules folder, it adds your rules there.`,
	}
	cmd.Flags().StringVarP(&output, "output", "o", "bundle.tar.gz", "the `file` to write")
	return withState(a, cmd, func(state statedir.State) error {
		rules := facts.Rules(state)
		var bundle bytes.Buffer
		if err := rules.Bundle(&bundle); err != nil {
			return fmt.Errorf("the rules cannot be used: %w", err)
		}
		if err := os.WriteFile(output, bundle.Bytes(), 0o644); err != nil {
			return err
		}
		result := struct {
			File   string `json:"file"`
			Policy string `json:"policy"`
		}{output, rules.Digest()}
		return a.print(result, func(w io.Writer) { render.Bundled(w, output, result.Policy) })
	})
}
