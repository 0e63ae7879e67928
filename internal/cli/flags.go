package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

func addCallerFlag(cmd *cobra.Command, as *string, otherwise string) {
	cmd.Flags().StringVar(
		as, "as", otherwise, "act as this `caller`: operator.read, operator.write, operator.admin or agent:ID",
	)
}

func addPathMapFlag(cmd *cobra.Command, pairs *[]string) {
	cmd.Flags().StringArrayVar(
		pairs, "path-map", nil, "a `HOST=GATEWAY` pair of paths, for a Gateway that runs in a container (repeatable)",
	)
}

func addReleaseFlag(cmd *cobra.Command, version *string) {
	cmd.Flags().StringVar(
		version, "openclaw-version", "", "use the rules of this OpenClaw `version` (default: the one that the state names)",
	)
}

// wordFlag is a flag that takes one of some words. A blank one counts as not given.
type wordFlag struct {
	value *string
	words []string
}

func addWordFlag(cmd *cobra.Command, value *string, name string, words ...string) {
	cmd.Flags().Var(wordFlag{value, words}, name, "only this "+name+": "+strings.Join(words, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, completeWords(words...))
}

func (f wordFlag) String() string { return *f.value }

func (wordFlag) Type() string { return "name" }

func (f wordFlag) Set(given string) error {
	*f.value = strings.TrimSpace(given)
	if *f.value != "" && !slices.Contains(f.words, *f.value) {
		return fmt.Errorf("use one of %s", strings.Join(f.words, ", "))
	}
	return nil
}
