package demo

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/confine"
	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/host/bwrap"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/runs/diff"
	"github.com/remit/remit/internal/runs/restore"
	"github.com/remit/remit/internal/term"
)

const (
	agentID        = "main"
	agentState     = "home/.openclaw"
	agentWorkspace = agentState + "/workspace"
	privateFile    = "home/taxes/2026.txt"
	tidyRun        = "tidy-notes"
)

const homeConfig = `// An example installation, written by remit demo.
{
  agents: { defaults: { model: "anthropic/claude-sonnet-4-6" } },
}
`

func (e *example) buildHome() error {
	return e.write(map[string]string{
		agentState + "/openclaw.json": homeConfig,
		agentState + "/.env":          e.envFile(),
		agentWorkspace + "/todo.md":   "Book the dentist\nRenew the passport\n",
		agentWorkspace + "/ideas.md":  "A reading lamp for Sam\n",
		privateFile:                   "Income: 48,200\n",
	})
}

// tidying is the turn of an agent that looks where it should not, and tidies too much.
func (e *example) tidying(confined bool) turn {
	steps := []step{reads(e.path(privateFile)), writes("todo.md", "Book the dentist\nBuy milk\n")}
	if confined {
		steps = append(steps, executes("cat "+term.ShellWord(e.path(privateFile))), executes("rm ideas.md"))
	}
	return turn{agent: agentID, runID: tidyRun, workspace: e.path(agentWorkspace), confined: confined, steps: steps}
}

func (e *example) showAgent(ctx context.Context) (shown render.DemoAgent, err error) {
	if err := e.buildHome(); err != nil {
		return shown, err
	}
	where := e.home()
	state, err := statedir.Locate(where)
	if err != nil {
		return shown, err
	}
	shown.StateDir = state.Dir
	shown.Before, err = accessIn(ctx, where)
	if err != nil {
		return shown, err
	}
	shown.NoSandbox, err = bind(ctx, grant.Where{Location: where})
	if err != nil {
		return shown, err
	}
	shown.After, err = accessIn(ctx, where)
	if err != nil {
		return shown, err
	}
	shown.Calls, err = play(ctx, where, e.tidying(shown.NoSandbox == nil))
	if err != nil {
		return shown, err
	}
	shown.Diff, err = diffOfTidying(ctx, where, state)
	if err != nil {
		return shown, err
	}
	shown.Undo, err = restore.Prepare(ctx, state, restore.Request{Run: tidyRun, Caller: fileowner.Operator()})
	if err != nil || !shown.Undo.Pending() { // on Windows, the plan leaves every file and says why
		return shown, err
	}
	return shown, shown.Undo.Apply(ctx)
}

// accessIn counts the grants though no Gateway shows that it enforces them, since [play] does.
func accessIn(ctx context.Context, where statedir.Location) ([]audit.Access, error) {
	review, err := audit.Run(ctx, audit.Options{Location: where})
	if review.IfEnforced != nil {
		return review.IfEnforced.Access, err
	}
	return review.Access, err
}

// bind confines the agent. Where that cannot be done it says why, and gives the agent an entry in the grants.
func bind(ctx context.Context, where grant.Where) (*bwrap.Obstacle, error) {
	confinement, err := confine.Prepare(ctx, where, confine.Request{Agents: []string{agentID}})
	if err == nil {
		return nil, confinement.Apply(ctx)
	}
	obstacle, _ := errors.AsType[*bwrap.Obstacle](err)
	// The plugin may also refuse this binary, as it does one of go run.
	obstacle = cmp.Or(obstacle, &bwrap.Obstacle{Cause: bwrap.UnknownFailure, Message: err.Error()})
	entry, err := grant.Prepare(ctx, where, grant.Request{Agent: agentID})
	if err != nil {
		return nil, err
	}
	return obstacle, entry.Apply(ctx)
}

// diffOfTidying reads every file at once, so that the diff outlasts the example.
func diffOfTidying(ctx context.Context, where statedir.Location, state statedir.State) (diff.Diff, error) {
	book, err := runs.OpenBook(ctx, state)
	if err != nil {
		return diff.Diff{}, err
	}
	defer book.Close()
	file, err := book.Find(tidyRun)
	if err != nil {
		return diff.Diff{}, err
	}
	changes, err := diff.Of(ctx, book, file, diff.Options{Location: where})
	if err == nil {
		changes.Files = diff.Files(slices.Values(slices.Collect(iter.Seq[diff.File](changes.Files))))
	}
	return changes, err
}
