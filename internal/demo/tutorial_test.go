//go:build slow && unix

package demo_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	gap             = "…"
	needsBubblewrap = "This step needs Linux and bubblewrap."
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console(\n.*?)\n```")
	shownExit    = regexp.MustCompile(`# exits (\d+)`)
	realExit     = regexp.MustCompile(`(?s)(.*?)@exit (\d+)\n`)
)

// shownCommand is one that the tutorial tells its reader to type.
type shownCommand struct {
	line, exit string
	output     []string
}

func shownCommands(page string, bubblewrap bool) (commands []shownCommand) {
	for section := range strings.SplitSeq(page, "\n## ") {
		if !bubblewrap && strings.Contains(section, needsBubblewrap) {
			continue
		}
		for _, block := range consoleBlock.FindAllStringSubmatch(section, -1) {
			for _, text := range strings.Split(block[1], "\n$ ")[1:] {
				lines := strings.Split(text, "\n")
				command := shownCommand{line: lines[0], exit: "0", output: lines[1:]}
				if exit := shownExit.FindStringSubmatch(command.line); exit != nil {
					command.exit = exit[1]
				}
				commands = append(commands, command)
			}
		}
	}
	return commands
}

// fits takes a gap on a line of its own for any lines, and one within a line for any part of that line.
func (c shownCommand) fits(output string) bool {
	var pattern strings.Builder
	for _, line := range c.output {
		if line == gap {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), gap, ".*") + `\n`)
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(output)
}

func TestOnlyAGapHidesOutput(t *testing.T) {
	shown := shownCommand{output: []string{"a.", gap, "in …/state"}}
	for output, want := range map[string]bool{
		"a.\nin /x/state\n": true, "a.\nb\nc\nin /state\n": true,
		"ab\nin /x/state\n": false, "first\na.\nin /state\n": false, "a.\nin /state\nlast\n": false,
		"a.\nin \n/state\n": false,
	} {
		if shown.fits(output) != want {
			t.Errorf("%q fits: %v", output, !want)
		}
	}
}

func TestTheTutorialShowsWhatHappens(t *testing.T) {
	page := read(t, filepath.Join("..", "..", "docs", "tutorial.md"))
	_, start, _ := strings.Cut(page, "```sh\nremit ")
	start, _, _ = strings.Cut(start, "\n")
	forEachReader(t, func(t *testing.T, r *reader) {
		commands := shownCommands(page, r.bubblewrap)
		if all := strings.Count(page, "\n$ "); len(commands) == 0 || (len(commands) == all) != r.bubblewrap {
			t.Fatalf("%d of the page's %d commands are followed", len(commands), all)
		}
		script := "echo @exit 0\n" // ends the greeting
		for _, command := range commands {
			script += fmt.Sprintf("{ %s\n} </dev/null 2>&1; echo @exit $?\n", command.line)
		}
		shell := r.command(strings.Fields(start)...)
		shell.Stdin = strings.NewReader(script + "exit\n")
		output := r.output(shell)
		results := realExit.FindAllStringSubmatch(output, -1)
		if len(results) != 1+len(commands) {
			t.Fatalf("the shell ended early:\n%s", output)
		}
		for i, command := range commands {
			if output, exit := results[1+i][1], results[1+i][2]; exit != command.exit || !command.fits(output) {
				t.Errorf("$ %s\nThe page shows exit %s and:\n%s\n\nIt gave exit %s and:\n%s",
					command.line, command.exit, strings.Join(command.output, "\n"), exit, output)
			}
		}
	})
}
