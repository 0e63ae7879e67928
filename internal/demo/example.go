package demo

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/demo/sidecar"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/sandbox"
)

var (
	//go:embed openclaw.json5
	config []byte
	//go:embed cards.json
	legacyCards []byte
)

// The card whose worker left a container behind, from before a change of settings.
const staleAgent, staleCard = "data", "5c83b6a4-1d72-4e9f-86c5-7f2a9e0d4b16"

// grantsFile lies in a state directory.
const grantsFile = statedir.RemitDir + "/grants.json5"

// example is the folder that holds both installations, with the board's engine.
type example struct {
	root   string // canonical
	engine *engine
}

// start builds the installation with the board, which has these legacy cards and is not migrated yet.
func start(ctx context.Context, root string, cards []byte) (*example, error) {
	root, err := emptyFolder(root)
	if err != nil {
		return nil, err
	}
	e := &example{root: root}
	e.engine, err = startEngine(ctx)
	if err != nil {
		return nil, err
	}
	err = e.buildBoard(ctx, cards)
	if err == nil {
		err = e.engine.addStaleContainer(ctx, e.board().Environ)
	}
	if err != nil {
		e.engine.close()
		return nil, err
	}
	return e, nil
}

func emptyFolder(path string) (canonical string, err error) {
	path, err = sandbox.Canonical(path)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return "", err
	}
	if present, err := os.ReadDir(path); err != nil || len(present) > 0 {
		return "", errors.Join(fmt.Errorf("%s must be an empty folder, or a new one", path), err)
	}
	return path, nil
}

func (e *example) path(name string) string { return filepath.Join(e.root, name) }

func (e *example) boardState() string { return e.path("state") }

// addresses keep an installation from the default engine and Gateway. The Gateway's port is the stand-in's.
func (e *example) addresses(engine string) []string {
	return []string{"DOCKER_HOST=" + engine, "OPENCLAW_GATEWAY_PORT=" + e.engine.port}
}

// envFile does the same for a later command on a kept example. With a token, that says that no Gateway listens.
func (e *example) envFile() string {
	return strings.Join(e.addresses(e.noEngine()), "\n") + "\nOPENCLAW_GATEWAY_TOKEN=no-gateway-takes-this-token\n"
}

func (e *example) noEngine() string { return "unix://" + filepath.ToSlash(e.path("no-engine.sock")) }

func (e *example) location(variables ...string) statedir.Location {
	return statedir.Location{Environ: append(variables, "HOME="+e.path("home"), "TMPDIR="+e.root), WorkDir: e.root}
}

// home is the installation with the single agent. It lies where OpenClaw puts a new one, and has no engine.
func (e *example) home() statedir.Location { return e.location(e.addresses(e.noEngine())...) }

func (e *example) board() statedir.Location {
	return e.location(append(e.addresses(e.engine.host()), "OPENCLAW_STATE_DIR="+e.boardState())...)
}

func (e *example) buildBoard(ctx context.Context, cards []byte) error {
	folders := []string{"home", "payroll", "projects/monorepo/web"}
	files := map[string]string{"state/openclaw.json": string(rooted(config, e.root)), "state/.env": e.envFile()}
	// Each workspace is in a checkout, so that one around the example makes no difference.
	for _, project := range []string{"docs", "monorepo", "ops", "data", "desk"} {
		git := "projects/" + project + "/.git/"
		folders = append(folders, git+"objects", git+"refs/heads")
		files[git+"HEAD"] = "ref: refs/heads/main\n"
	}
	for _, folder := range folders {
		if err := os.MkdirAll(e.path(folder), 0o700); err != nil {
			return err
		}
	}
	if err := e.write(files); err != nil {
		return err
	}
	return writeCards(ctx, e.boardState(), rooted(cards, e.root))
}

// write takes contents by their paths from the root.
func (e *example) write(files map[string]string) (err error) {
	for name, content := range files {
		path := e.path(name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
	}
	return err
}

// writeCards takes a JSON array of cards, each with an id and a createdAt.
func writeCards(ctx context.Context, stateDir string, cards []byte) error {
	db, err := sidecar.Create(ctx, stateDir)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `
		INSERT INTO plugin_state_entries
		SELECT 'workboard', 'workboard.cards', value ->> 'id', json_object('version', 1, 'card', value),
			value ->> 'createdAt', NULL
		FROM json_each(?)`, string(cards))
	return errors.Join(err, db.Close())
}

func rooted(template []byte, root string) []byte {
	quoted, _ := jsontext.AppendQuote(nil, filepath.ToSlash(root)) // it replaces what is not UTF-8
	return bytes.ReplaceAll(template, []byte("$ROOT"), quoted[1:len(quoted)-1])
}
