// Package demo builds two example installations, one with a single agent and one with a board, and works on them
// through the same code as on any other. The engine is a stand-in and the agents' tool calls are scripted, so that
// neither Docker nor OpenClaw is needed.
package demo

import (
	"context"
	"path/filepath"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/render"
)

// Run builds the example in root, which must be an empty folder. It confines the single agent and undoes a run of it.
// It then migrates the board, judges its cards and reviews a folder.
func Run(ctx context.Context, root string) (render.Walkthrough, error) {
	example, err := start(ctx, root, legacyCards)
	if err != nil {
		return render.Walkthrough{}, err
	}
	defer example.engine.close()
	result := render.Walkthrough{StateDir: example.boardState(), ExampleContainers: true}
	result.Agent, err = example.showAgent(ctx)
	if err != nil {
		return result, err
	}
	result.Doctor, err = example.migrate(ctx)
	if err != nil {
		return result, err
	}
	report, err := example.check(ctx)
	if err != nil {
		return result, err
	}
	result.Decisions = report.Decisions
	result.Review, result.Cured, err = example.review(ctx)
	return result, err
}

func (e *example) migrate(ctx context.Context) (doctor.Report, error) {
	return doctor.Fix(ctx, doctor.Options{Environ: e.board().Environ})
}

func (e *example) check(ctx context.Context) (gate.Report, error) {
	return gate.Check(ctx, gate.Options{As: "operator.write", Environ: e.board().Environ, WorkDir: e.root})
}

// review drafts the cure, and does not write it.
func (e *example) review(ctx context.Context) (found, cured audit.Result, err error) {
	options := audit.Options{Location: e.board(), Holder: "agent:desk", Path: "projects/docs"}
	found, err = audit.Run(ctx, options)
	if err != nil {
		return found, cured, err
	}
	cure := configedit.New(statedir.State{Dir: e.boardState(), ConfigPath: filepath.Join(e.boardState(), "openclaw.json")})
	deny := configedit.Change{
		Key: configdoc.Key{"agents", "entries", "desk", "tools", "deny"}, Value: configedit.Encode([]string{"sessions_send"}),
	}
	if _, err := cure.Apply([]configedit.Change{deny}); err != nil {
		return found, cured, err
	}
	options.Drafts = cure.Texts()
	cured, err = audit.Run(ctx, options)
	return found, cured, err
}
