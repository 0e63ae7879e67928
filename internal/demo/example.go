package demo

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/demo/sidecar"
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

// build writes the example with these legacy cards, and returns its canonical root.
func build(ctx context.Context, root string, cards []byte) (string, error) {
	root, err := sandbox.Canonical(root)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(root, 0o700); err != nil {
		return "", err
	}
	if present, err := os.ReadDir(root); err != nil || len(present) > 0 {
		return "", errors.Join(fmt.Errorf("%s must be an empty folder, or a new one", root), err)
	}

	folders := []string{"home", "state", "payroll", "projects/monorepo/web"}
	files := map[string][]byte{"state/openclaw.json": rooted(config, root)}
	// Each workspace is in a checkout, so that one around the example makes no difference.
	for _, project := range []string{"docs", "monorepo", "ops", "data", "desk"} {
		git := "projects/" + project + "/.git/"
		folders = append(folders, git+"objects", git+"refs/heads")
		files[git+"HEAD"] = []byte("ref: refs/heads/main\n")
	}
	for _, folder := range folders {
		err = errors.Join(err, os.MkdirAll(filepath.Join(root, folder), 0o700))
	}
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(root, name), content, 0o600))
	}
	if err != nil {
		return "", err
	}
	return root, writeCards(ctx, filepath.Join(root, "state"), rooted(cards, root))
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
