// Package demo builds an example installation and runs remit's main job on it, through the same
// code as any other. Only the engine is a stand-in, so that no Docker is needed.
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
)

// Result is what the migration and the gate made of the example.
type Result struct {
	StateDir string `json:"stateDir"`
	// ExampleContainers is always true: the verdicts rest on no real engine.
	ExampleContainers bool            `json:"exampleContainers"`
	Doctor            doctor.Report   `json:"doctor"`
	Decisions         []gate.Decision `json:"decisions"`
	// Review is of who can reach one agent's folder, and Cured is the same once its route has been cut.
	Review audit.Result `json:"review"`
	Cured  audit.Result `json:"cured"`
}

// Run builds the example in root, which must be an empty folder, migrates it and judges its cards.
func Run(ctx context.Context, root string) (Result, error) {
	example, err := start(ctx, root, legacyCards)
	if err != nil {
		return Result{}, err
	}
	defer example.engine.close()
	report, err := example.check(ctx)
	if err != nil {
		return Result{}, err
	}
	result := Result{
		StateDir: example.stateDir, ExampleContainers: true, Doctor: example.migration, Decisions: report.Decisions,
	}
	options := audit.Options{Location: example.location, Holder: "agent:desk", Path: "projects/docs"}
	result.Review, err = audit.Run(ctx, options)
	if err != nil {
		return result, err
	}
	cure := configedit.New(statedir.State{
		Dir: example.stateDir, ConfigPath: filepath.Join(example.stateDir, "openclaw.json"),
	})
	deny := configedit.Change{
		Key: configdoc.Key{"agents", "entries", "desk", "tools", "deny"}, Value: configedit.Encode([]string{"sessions_send"}),
	}
	if _, err := cure.Apply([]configedit.Change{deny}); err != nil {
		return result, err
	}
	options.Drafts = cure.Texts()
	result.Cured, err = audit.Run(ctx, options)
	return result, err
}

// installation is the example once it has been migrated and its engine runs.
type installation struct {
	stateDir  string
	location  statedir.Location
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
	example.migration, err = doctor.Fix(ctx, doctor.Options{Environ: environ})
	if err != nil {
		return nil, err
	}
	example.engine, err = startEngine(ctx, environ)
	if err != nil {
		return nil, err
	}
	// The Gateway's port is the stand-in's too, so that nothing can reach a real Gateway on the default one.
	environ = append(environ, "DOCKER_HOST="+example.engine.host(), "OPENCLAW_GATEWAY_PORT="+example.engine.port)
	example.location = statedir.Location{Environ: environ, WorkDir: root}
	return example, nil
}

func (i *installation) check(ctx context.Context) (gate.Report, error) {
	return gate.Check(ctx, gate.Options{As: "operator.write", Environ: i.location.Environ, WorkDir: i.location.WorkDir})
}
