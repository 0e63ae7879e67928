// Package demo builds an example installation and runs remit's main job on it, through the same
// code as any other. Only the engine is a stand-in, so that no Docker is needed.
package demo

import (
	"context"
	"path/filepath"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/gate"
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
	root, err := build(ctx, root)
	if err != nil {
		return Result{}, err
	}
	result := Result{StateDir: filepath.Join(root, "state"), ExampleContainers: true}
	environ := []string{"HOME=" + filepath.Join(root, "home"), "TMPDIR=" + root, "OPENCLAW_STATE_DIR=" + result.StateDir}
	if result.Doctor, err = doctor.Fix(ctx, doctor.Options{Environ: environ}); err != nil {
		return Result{}, err
	}

	engine, err := startEngine(ctx, environ)
	if err != nil {
		return Result{}, err
	}
	defer engine.close()
	report, err := gate.Check(ctx, gate.Options{As: "operator.write", Environ: append(environ, "DOCKER_HOST="+engine.host), WorkDir: root})
	result.Decisions = report.Decisions
	return result, err
}
