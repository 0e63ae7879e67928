package render

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/host/bwrap"
	"github.com/remit/remit/internal/runs/diff"
	"github.com/remit/remit/internal/runs/restore"
	"github.com/remit/remit/internal/term"
)

// Walkthrough is what remit made of the example. All but Agent is about the installation with the board.
type Walkthrough struct {
	Agent    DemoAgent `json:"agent"`
	StateDir string    `json:"stateDir"`
	// ExampleContainers is always true: the verdicts rest on no real engine.
	ExampleContainers bool            `json:"exampleContainers"`
	Doctor            doctor.Report   `json:"doctor"`
	Decisions         []gate.Decision `json:"decisions"`
	// Review is of who can reach one agent's folder, and Cured is the same once its route has been cut.
	Review audit.Result `json:"review"`
	Cured  audit.Result `json:"cured"`
}

// DemoAgent is what became of the installation with a single agent.
type DemoAgent struct {
	StateDir string `json:"stateDir"`
	// Before is what the agent holds at first, and After what it holds once it is bound.
	Before []audit.Access `json:"before"`
	After  []audit.Access `json:"after"`
	// NoSandbox says why the agent could not be confined. It then has only an entry in the grants, and runs no command.
	NoSandbox *bwrap.Obstacle `json:"noSandbox,omitempty"`
	// Calls are those of its one run.
	Calls []DemoCall    `json:"calls"`
	Diff  diff.Diff     `json:"diff"`
	Undo  *restore.Plan `json:"undo"`
}

// DemoCall is one tool call of an agent, and what the agent was told.
type DemoCall struct {
	Tool     string `json:"tool"`
	Argument string `json:"argument"`
	Allowed  bool   `json:"allowed"`
	// Answer is the refusal, or else the tool's output.
	Answer string `json:"answer"`
}

// Demo walks through what remit made of the example.
func Demo(w io.Writer, result Walkthrough, kept bool) {
	fmt.Fprintln(w, "This is an example, and your own installation is not touched. The agent's tool calls are scripted,")
	fmt.Fprintln(w, "and the containers are examples. Everything else is remit's real work.")
	demoAgent(w, result.Agent)
	demoJobs(w, result)
	if kept {
		fmt.Fprintln(w, "\nThe example is kept. Its state directories are:")
		var dirs rows
		dirs.add("one agent", result.Agent.StateDir)
		dirs.add("the board", result.StateDir)
		dirs.write(w, "  ")
	} else {
		fmt.Fprintln(w, "\nThe example is removed now. To try the commands on one yourself: remit demo --shell")
	}
	fmt.Fprintf(w, "\n%s\n", bold("On your own installation:"))
	bind := []string{"remit confine main", "keep the agent to its workspace and its grants"}
	if obstacle := result.Agent.NoSandbox; obstacle != nil && obstacle.Cause == bwrap.OtherSystem {
		bind[0] = "remit grant main"
	}
	rows{
		{"remit audit", "see who can reach what"},
		bind,
		{"remit doctor", "see what an upgrade would move"},
		{"remit check", "judge every ready card"},
		{"remit serve", "see it all in a browser (remit demo --serve shows an example)"},
	}.write(w, "  ")
}

func demoStep(w io.Writer, title, command string) {
	fmt.Fprintf(w, "\n%s  %s\n", bold(title), dim("("+command+")"))
}

func demoAgent(w io.Writer, agent DemoAgent) {
	demoStep(w, "1. Agent main has no sandbox, so it holds everything", "remit audit")
	demoAccess(w, agent.Before)
	if agent.NoSandbox == nil {
		demoStep(w, "2. Confine it", "remit confine main")
		fmt.Fprintln(w, "  Its commands and file tools now work in a sandbox, which has only these of your files:")
	} else {
		demoStep(w, "2. Keep it to its workspace", "remit grant main")
		demoSkipped(w, agent.NoSandbox)
	}
	demoAccess(w, agent.After)
	fmt.Fprintf(w, "\n%s\n", bold("3. You ask it to tidy your notes, and it makes these calls"))
	for _, call := range agent.Calls {
		demoCall(w, call)
	}
	demoStep(w, "4. See what that run changed", "remit runs diff "+agent.Diff.RunID)
	Patch(w, agent.Diff, true)
	demoStep(w, "5. Undo it", "remit runs undo "+agent.Undo.RunID)
	var steps rows
	for _, step := range agent.Undo.Restored {
		steps.add(string(step.Action), fileName(step.Path))
	}
	steps.addLeft(agent.Undo.Left)
	steps.write(w, "  ")
}

func demoSkipped(w io.Writer, obstacle *bwrap.Obstacle) {
	fmt.Fprintln(w, " ", warn("The sandbox is skipped,"), "and with it remit confine and the agent's commands:")
	for line := range strings.Lines(obstacle.Error()) {
		cleanLine(w, "    %s", strings.TrimRight(line, "\n"))
	}
	fmt.Fprintln(w, "  remit's plugin still judges each tool call, and lets the agent have only these:")
}

// demoAccess writes each path once, in however many ways it is held.
func demoAccess(w io.Writer, access []audit.Access) {
	places := placesOf(direct(access))
	var table rows
	for _, label := range slices.Sorted(maps.Keys(places)) {
		table.add(verb(slices.ContainsFunc(places[label], func(a *audit.Access) bool { return a.Writable })), label)
	}
	table.write(w, "  ")
}

// demoCall gives a refusal whole, a sentence to a line, and of a tool's output the first line.
func demoCall(w io.Writer, call DemoCall) {
	verdict, lines := good("allowed"), strings.Split(call.Answer, "\n")[:1]
	if !call.Allowed {
		verdict, lines = bad("refused"), strings.SplitAfter(call.Answer, ". ")
	}
	fmt.Fprintf(w, "  %s  %-5s  %s\n", verdict, call.Tool, term.Clean(call.Argument))
	for _, line := range slices.DeleteFunc(lines, func(line string) bool { return line == "" }) {
		cleanLine(w, "           %s", strings.TrimSpace(line))
	}
}

func demoJobs(w io.Writer, result Walkthrough) {
	fmt.Fprintln(w, "\nremit has three more jobs. Here they are on a second example, with five agents and an old board.")
	demoStep(w, "The upgrade: did my data survive?", "remit doctor --fix")
	for _, tally := range result.Doctor.Migration.Sources {
		cleanLine(w, "  Migrated %d of %d %s, after a backup, and read each one back.",
			tally.Migrated, tally.Found, tally.Source)
	}
	demoStep(w, "The gate: may this card start a worker?", "remit check")
	rowsOf(result.Decisions, verdictRow).write(w, "  ")
	fmt.Fprintln(w, " ", verdictCounts(result.Decisions))
	demoStep(w, "The review: who can reach this folder?", "remit audit --holder agent:desk --path projects/docs")
	for _, finding := range result.Review.Findings {
		cleanLine(w, "  %s", finding.Message)
		cleanLine(w, "  Fix: %s", finding.Fix)
	}
	fmt.Fprintf(w, "  With that one change, agent desk has %s to the folder.\n",
		term.Count(len(result.Cured.Access), "route"))
}

// DemoShell says where the shell of the example works.
func DemoShell(w io.Writer, root string, kept bool) {
	fate := "which removes the example"
	if kept {
		fate = "which keeps the example"
	}
	cleanLine(w, "This shell works on the example in %s, and ~ is the example's home.", root)
	fmt.Fprintln(w, "It has one agent: start with remit audit. To turn to the example with a board, run . ./board.sh")
	fmt.Fprintf(w, "Leave with exit, %s.\n", fate)
}
