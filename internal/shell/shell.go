// Package shell builds the commands that remit advises, so that each acts on the right installation when it is pasted
// into a new shell. A text gets its commands as it is made, and nothing looks for them afterwards.
package shell

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/remit/remit/internal/term"
)

// Shell has the assignments that must stand before a command. Its zero value is for the installation and the engine
// that a new shell would find.
type Shell struct {
	// What stands before remit and openclaw, such as "OPENCLAW_STATE_DIR=/srv/state ".
	Installation string `json:"installation"`
	// What stands before docker.
	Docker string `json:"docker"`
}

// Assignment gives a variable a value for the command that follows.
func Assignment(name, value string) string {
	if runtime.GOOS == "windows" {
		return fmt.Sprintf("$env:%s='%s'; ", name, strings.ReplaceAll(term.Clean(value), "'", "''"))
	}
	return name + "=" + term.ShellWord(value) + " "
}

// Remit gives a command of remit's. The subcommand is a literal, and may have flags. Each further word is quoted.
func (s Shell) Remit(subcommand string, words ...string) string {
	return command(s.Installation+"remit", subcommand, words)
}

// OpenClaw is [Shell.Remit] for OpenClaw's own commands.
func (s Shell) OpenClaw(subcommand string, words ...string) string {
	return command(s.Installation+"openclaw", subcommand, words)
}

// Engine is [Shell.Remit] for docker or podman.
func (s Shell) Engine(program, subcommand string, words ...string) string {
	if program == "docker" {
		return command(s.Docker+program, subcommand, words)
	}
	return command(term.ShellWord(program), subcommand, words)
}

// Git gives a command for the checkout in a folder. It runs none of the hooks that a worker may have left there.
func Git(dir, subcommand string, words ...string) string {
	start := "git -C " + term.ShellWord(dir) + " -c core.hooksPath=/dev/null -c core.fsmonitor=false"
	return command(start, subcommand, words)
}

func command(start, subcommand string, words []string) string {
	line := start + " " + subcommand
	for _, word := range words {
		line += " " + term.ShellWord(word)
	}
	return line
}
