package audit

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/version"
	"github.com/remit/remit/policy"
)

func newEvidence(inst *openclaw.Installation) Evidence {
	evidence := Evidence{
		Time: time.Now().UTC().Truncate(time.Second), StateDir: inst.State.Dir, RemitVersion: version.Current().Version, OpenClawRelease: inst.Release.Version,
		NotSeen: []string{"overrides stored in single sessions; remit check reads those of a card's worker"},
	}
	evidence.Host, _ = os.Hostname()
	if inst.UnknownRelease != "" {
		evidence.OpenClawRelease = inst.UnknownRelease
		evidence.NotSeen = append(evidence.NotSeen,
			fmt.Sprintf("what is new in OpenClaw %s; the rules of %s were applied", inst.UnknownRelease, inst.Release.Version))
	}
	return evidence
}

// configDigest covers the config's keys and switches, and the values that decide who reaches what.
// Every other string and number is left out, so the digest cannot confirm a guess at a secret.
func configDigest(config *openclaw.Config, agents []policy.AuditAgent) string {
	var document any
	if config == nil || config.Decode(&document) != nil {
		return "unavailable"
	}
	covered := []any{outline(document), config.GatePlugin()}
	for i, agent := range agents {
		covered = append(covered, agent.ID, agent.Workspace.Stored, agent.Sandbox, agent.Tools.Layers, config.Roster[i].Model)
	}
	text, _ := json.Marshal(covered) // plain data always encodes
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
