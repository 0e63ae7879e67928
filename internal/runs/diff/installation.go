package diff

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// Shorter values are in many a file by chance. A variable that nothing marks as secret is often a plain word.
const (
	shortestSecret   = 8
	shortestVariable = 12
)

// installation has what this one keeps secret.
type installation struct {
	values []string
	files  []string // canonical, with slashes
}

// readInstallation takes what it can get from one that is damaged. The other signs of a secret still count.
func readInstallation(ctx context.Context, state statedir.State, location statedir.Location) (own installation) {
	doc, _ := configdoc.Read(state)
	own.addSettings("", doc.Root, false)
	for _, path := range slices.Concat(doc.Files, state.EnvFiles(), []string{state.ConfigPath}) {
		own.files = append(own.files, filepath.ToSlash(hostpath.Canon(path)))
	}
	for name, value := range state.Env {
		own.addNamed(name, value, false)
	}
	for _, path := range state.EnvFiles() {
		variables, _ := configdoc.ReadEnvFile(path)
		for name, value := range variables {
			own.addNamed(name, value, true)
		}
	}
	if inst, err := openclaw.Open(ctx, location, ""); err == nil {
		defer inst.Close()
		endpoint, _ := gateway.Local(inst) // it follows a reference to a file, or to OpenClaw's store
		own.add(string(endpoint.Token), shortestSecret)
		own.add(string(endpoint.Password), shortestSecret)
	}
	_ = board.Store{State: state}.Read(ctx, func(tx *board.Tx) error {
		cards, err := tx.Cards(board.Filter{Summary: true, Where: "claim_json IS NOT NULL"})
		for _, card := range cards {
			if claim := card.Metadata.Claim; claim != nil {
				own.add(string(claim.Token), shortestSecret)
			}
		}
		return err
	})
	slices.Sort(own.values)
	own.values = slices.Compact(own.values)
	return own
}

func (own *installation) addSettings(name string, node *configdoc.Node, isVariable bool) {
	own.addNamed(name, node.Text(), isVariable)
	for _, key := range node.Keys() {
		own.addSettings(key, node.Get(key), isVariable || name == "env")
	}
	for _, item := range node.Items() {
		own.addSettings(name, item, isVariable)
	}
}

func (own *installation) addNamed(name, value string, isVariable bool) {
	switch {
	case configdoc.HasReference(value):
	case config.IsSecret(name, value):
		own.add(strings.TrimPrefix(value, "Bearer "), shortestSecret)
	case isVariable && !filepath.IsAbs(value):
		own.add(value, shortestVariable)
	}
}

func (own *installation) add(value string, shortest int) {
	value = strings.TrimSpace(value)
	if len(value) >= shortest {
		own.values = append(own.values, value)
	}
}
