package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/taskflow"
	"github.com/remit/remit/internal/term"
)

// damageShown is how many damaged rows are named on stderr. The audit has them all.
const damageShown = 10

func newTasksCommand(a *app) *cobra.Command {
	flow := commandGroup("flow", "Inspect, drive and cancel durable flows")
	flow.AddCommand(newFlowListCommand(a), newFlowShowCommand(a))
	flow.AddCommand(flowChangeCommands(a)...)

	tasks := newTaskListCommand(a) // as in OpenClaw, the group alone lists
	tasks.Use, tasks.Short = "tasks", "Inspect and maintain background tasks and their flows"
	tasks.Long = `Works on OpenClaw's own flows and tasks. With no command, it lists the tasks.

list, show, audit, flow list and flow show have the flags and JSON of "openclaw tasks".
They change nothing, hide claim tokens, and go on past a row that OpenClaw cannot load.`
	tasks.AddCommand(flow, newTaskListCommand(a), newTaskShowCommand(a), newTaskAuditCommand(a))
	tasks.AddCommand(taskChangeCommands(a)...)
	return tasks
}

type registryReader func(context.Context, openclaw.State) (*taskflow.Registry, error)

// readsRegistry makes a command answer from the flows and tasks that read gives.
func (a *app) readsRegistry(cmd *cobra.Command, read registryReader, run func(r *taskflow.Registry, args []string) error) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		state, err := openclaw.Locate(openclaw.Location{StateDir: a.stateDir, Profile: a.profile})
		if err != nil {
			return err
		}
		debug.SetGCPercent(2000) // nearly all that is read stays in use, so collecting early frees little
		registry, err := read(cmd.Context(), state)
		if errors.Is(err, fs.ErrNotExist) {
			a.note(state.Path(openclaw.SharedDB) + " does not exist, so there are no flows or tasks")
			registry = &taskflow.Registry{}
		} else if err != nil {
			return err
		}
		for _, row := range registry.Damage[:min(len(registry.Damage), damageShown)] {
			a.note(row.String())
		}
		if damaged := len(registry.Damage); damaged > 0 {
			a.note(term.Count(damaged, "row") + " left out; see remit tasks audit --code restore_failed, and remit doctor")
		}
		return run(registry, args)
	}
	return cmd
}

// printRecords is print for results that may hold thousands of flows, which it streams.
func (a *app) printRecords(result any, text func(io.Writer)) error {
	if !a.json {
		return a.print(result, text)
	}
	a.printed = true
	out := bufio.NewWriterSize(a.stdout, 1<<16)
	encoder := jsontext.NewEncoder(out, taskflow.Lenient, jsontext.WithIndent("  "))
	return errors.Join(json.MarshalEncode(encoder, result, json.Deterministic(true)), out.Flush())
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
func (wordFlag) Type() string     { return "name" }

func (f wordFlag) Set(given string) error {
	*f.value = strings.TrimSpace(given)
	if *f.value != "" && !slices.Contains(f.words, *f.value) {
		return fmt.Errorf("use one of %s", strings.Join(f.words, ", "))
	}
	return nil
}
