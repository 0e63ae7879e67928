package render

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/remit/remit/internal/audit"
)

const (
	hostileTitle = "</script><img src=x onerror=alert(1)>\x1b[2J[a](b)\u202e"
	hostilePath  = `/mnt/"><svg onload=alert(1)>`
)

// review has ten agents and so many cards, each in a folder of its own. Every tenth card has a
// warning; there is one hostile card with an error, and one suppressed finding.
func review(t testing.TB, cards int) audit.Result {
	t.Helper()
	hostile := audit.Subject{Kind: "card", ID: "hostile", Name: hostileTitle}
	ops := audit.Subject{Kind: "agent", ID: "ops"}
	r := audit.Result{
		Version: audit.ResultVersion,
		Evidence: audit.Evidence{
			Host: "build-7", Time: time.Date(2026, 3, 1, 9, 30, 0, 0, time.UTC), StateDir: "/home/claw/.openclaw",
			RemitVersion: "0.9.1", OpenClawRelease: "2026.9.6", Engine: "unix:///run/engine.sock", EngineAnswered: true,
			EngineVersion: "28.5.2",
			ConfigDigest:  "sha256:c0f1", PolicyDigest: "sha256:9011", NotSeen: []string{"paths on paired nodes"},
		},
		Findings: []audit.Finding{
			{
				Code:     "card.outside",
				Severity: "error",
				Subject:  hostile,
				Path:     hostilePath,
				Message:  "Its worker would change files that belong to no agent.",
				Fix:      "Aim the card at a workspace.",
			},
			{
				Code:     "agent.unsandboxed",
				Severity: "warning",
				Subject:  ops,
				Path:     "/",
				Message:  "Its commands run on the host.",
				Fix:      "Turn its sandbox on.",
			},
		},
		Access: []audit.Access{
			{Path: "/", Writable: true, Holder: ops, Via: "no sandbox", Seen: "configured"},
			{Path: hostilePath, Stored: "/mnt/link", Holder: hostile, Via: "workspace", Seen: "configured"},
		},
	}
	for i := range 9 {
		id := fmt.Sprint("team-", i)
		r.Access = append(r.Access, audit.Access{
			Path:     "/srv/" + id,
			Writable: i%4 > 0,
			Holder:   audit.Subject{Kind: "agent", ID: id},
			Via:      "workspace",
			Seen:     "configured",
		})
		if i < 3 {
			box := audit.Subject{Kind: "container", ID: fmt.Sprint("c", i), Name: "sandbox-" + id}
			r.Access = append(r.Access, audit.Access{
				Path: "/srv/" + id, Writable: i > 0, Holder: box, Via: "mount", Seen: []string{"running", "running", "stopped"}[i],
			})
		}
	}
	for i := range cards {
		card := audit.Subject{Kind: "card", ID: fmt.Sprint("card-", i), Name: fmt.Sprint("Update service ", i)}
		root := fmt.Sprint("/srv/team-", i%9)
		r.Access = append(r.Access,
			audit.Access{Path: fmt.Sprint(root, "/job-", i), Writable: true, Holder: card, Via: "workspace", Seen: "configured"},
			audit.Access{Path: root, Writable: true, Holder: card, Via: "authority", Seen: "configured"})
		if i%10 == 0 {
			r.Findings = append(r.Findings, audit.Finding{
				Code:     "card.root",
				Severity: "warning",
				Subject:  card,
				Path:     root,
				Message:  "Its stored root is no workspace.",
				Fix:      "Create it again.",
			})
		}
	}
	file := filepath.Join(t.TempDir(), "suppressions.json5")
	must(t, os.WriteFile(file, []byte(`{version: 1, suppressions: [
		{code: "agent.unsandboxed", subject: "agent:ops", reason: "Runs the backups", expires: "2026-03-01"},
		{code: "card.outside", reason: "Lapsed exception", expires: "2026-02-28"}]}`), 0o600))
	suppressions, err := audit.ReadSuppressions(file)
	must(t, err)
	r.Triage(suppressions, nil)
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
