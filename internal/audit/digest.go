package audit

import (
	"crypto/sha256"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/config"
)

// configDigest covers the config's keys and switches, and the values that decide who reaches what.
// Every other string and number is left out, so the digest cannot confirm a guess at a secret.
func configDigest(cfg *config.Config, agents []input.AuditAgent) string {
	var document any
	if cfg == nil || cfg.Decode(&document) != nil {
		return "unavailable"
	}
	covered := []any{outline(document), cfg.Plugins.GatePlugin()}
	for i, agent := range agents {
		covered = append(covered, agent.ID, agent.Workspace.Stored, agent.Sandbox, agent.Tools.Layers, cfg.Roster[i].Model)
	}
	text, _ := json.Marshal(covered, lenient.JSON) // plain data always encodes
	return fmt.Sprintf("sha256:%x", sha256.Sum256(text))
}

// outline blanks the strings and numbers of a JSON value, in place.
func outline(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			value[key] = outline(item)
		}
	case []any:
		for i, item := range value {
			value[i] = outline(item)
		}
	case bool:
	default:
		return nil
	}
	return value
}
