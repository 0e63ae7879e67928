//go:build manual

package cli

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"
)

// With the build tag, the program writes the man pages instead of running a command, so the
// binary that people install holds no Markdown renderer.
func init() {
	if len(os.Args) != 3 {
		log.Fatal("usage: go run -tags manual ./cmd/remit DIR VERSION")
	}
	root := newRootCommand(&app{})
	root.InitDefaultCompletionCmd()
	root.DisableAutoGenTag = true
	toMarkdown(root)
	header := &doc.GenManHeader{Source: "remit " + os.Args[2], Manual: "remit manual"}
	if err := doc.GenManTree(root, header, os.Args[1]); err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

// toMarkdown rewrites the help of a command and its children, which is plain text, as the Markdown
// for which cobra takes it.
func toMarkdown(cmd *cobra.Command) {
	cmd.InitDefaultHelpFlag()
	// Some commands write their description only when help is asked for.
	cmd.SetOut(io.Discard)
	cmd.HelpFunc()(cmd, nil)
	text := paragraphs(cmp.Or(cmd.Long, cmd.Short))
	if cmd.HasAvailableSubCommands() {
		text += "# COMMANDS\n"
	}
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			text += definition("**"+child.Name()+"**", child.Short)
		}
	}
	text += "# OPTIONS\n" + options(cmd.LocalFlags())
	if cmd.HasAvailableInheritedFlags() {
		text += "# GLOBAL OPTIONS\n" + options(cmd.InheritedFlags())
	}
	arguments := strings.TrimPrefix(cmd.UseLine(), cmd.CommandPath())
	for _, child := range cmd.Commands() {
		toMarkdown(child)
	}
	cmd.Use, cmd.Short, cmd.Long = cmd.Name()+escape(arguments), escape(cmd.Short), text
	// Cobra's own list would show each flag with its default in place of the name of its value.
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
}

// paragraphs fills prose, and keeps the layout of a paragraph that has an indented line.
func paragraphs(text string) (markdown string) {
	for paragraph := range strings.SplitSeq(strings.Trim(text, "\n"), "\n\n") {
		if regexp.MustCompile(`(?m)^\s`).MatchString(paragraph) {
			markdown += "```\n" + paragraph + "\n```\n\n"
		} else {
			markdown += escape(strings.ReplaceAll(paragraph, "\n", " ")) + "\n\n"
		}
	}
	return markdown
}

func options(flags *pflag.FlagSet) (markdown string) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		term := "**" + escape("--"+flag.Name) + "**"
		if flag.Shorthand != "" {
			term = "**" + escape("-"+flag.Shorthand) + "**, " + term
		}
		value, usage := pflag.UnquoteUsage(flag)
		if value != "" {
			term += " *" + escape(value) + "*"
		}
		if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, flag.DefValue) {
			usage += fmt.Sprintf(" (default %s)", flag.DefValue)
		}
		markdown += definition(term, usage)
	})
	return markdown
}

func definition(term, text string) string { return term + "\n: " + escape(text) + "\n\n" }

var markup = regexp.MustCompile("[-\\\\`*_\\[\\]#<>&~|]")

func escape(text string) string { return markup.ReplaceAllString(text, `\$0`) }
