// Package demo builds an example installation and runs remit's main job on it, through the same
// code as any other. Only the engine is a stand-in, so that no Docker is needed.
package demo

import (
	"context"
	"path/filepath"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/openclaw"
)

// Result is what the migration and the gate made of the example.
type Result struct {
	StateDir string `json:"stateDir"`
	// ExampleContainers is always true: the verdicts rest on no real engine.
	ExampleContainers bool            `json:"exampleContainers"`
	Doctor            doctor.Report   `json:"doctor"`
	Decisions         []gate.Decision `json:"decisions"`
}

// Run builds the example in root, which must be an empty folder, migrates it and judges its cards.
func Run(ctx context.Context, root string) (Result, error) {
	example, err := start(ctx, root, legacyCards)
	if err != nil {
		return Result{}, err
	}
	defer example.engine.close()
	report, err := example.check(ctx)
	return Result{StateDir: example.stateDir, ExampleContainers: true, Doctor: example.migration, Decisions: report.Decisions}, err
}

// installation is the example once it has been migrated and its engine runs.
type installation struct {
	stateDir  string
	location  openclaw.Location
	migration doctor.Report
	engine    *engine
}

func start(ctx context.Context, root string, cards []byte) (*installation, error) {
	root, err := build(ctx, root, cards)
	if err != nil {
		return nil, err
	}
	example := &installation{stateDir: filepath.Join(root, "state")}
	environ := []string{"HOME=" + filepath.Join(root, "home"), "TMPDIR=" + root, "OPENCLAW_STATE_DIR=" + example.stateDir}
	if example.migration, err = doctor.Fix(ctx, doctor.Options{Environ: environ}); err != nil {
		return nil, err
	}
	if example.engine, err = startEngine(ctx, environ); err != nil {
		return nil, err
	}
	// The Gateway's port is the stand-in's too, so that nothing can reach a real Gateway on the default one.
	environ = append(environ, "DOCKER_HOST="+example.engine.host(), "OPENCLAW_GATEWAY_PORT="+example.engine.port)
	example.location = openclaw.Location{Environ: environ, WorkDir: root}
	return example, nil
}

func (i *installation) check(ctx context.Context) (gate.Report, error) {
	return gate.Check(ctx, gate.Options{As: "operator.write", Environ: i.location.Environ, WorkDir: i.location.WorkDir})
}
