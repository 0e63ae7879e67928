package demo

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/remit/remit/internal/legacygen"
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
	if err == nil {
		err = os.MkdirAll(root, 0o700)
	}
	if err != nil {
		return "", err
	}
	if present, err := os.ReadDir(root); err != nil || len(present) > 0 {
		return "", errors.Join(fmt.Errorf("%s must be an empty folder, or a new one", root), err)
	}

	folders := []string{"home", "state", "payroll", "projects/monorepo/web"}
	files := map[string][]byte{"state/openclaw.json": rooted(config, root)}
	// Each workspace is in a checkout, so that one around the example makes no difference.
	for _, project := range []string{"docs", "monorepo", "ops", "data"} {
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
	return root, legacygen.WriteCards(ctx, filepath.Join(root, "state"), rooted(cards, root))
}

func rooted(template []byte, root string) []byte {
	quoted, _ := json.Marshal(filepath.ToSlash(root)) // a string always encodes
	return bytes.ReplaceAll(template, []byte("$ROOT"), quoted[1:len(quoted)-1])
}
