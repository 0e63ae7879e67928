package doctor_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/remit/remit/doctor"
)

func Example() {
	dir, err := os.MkdirTemp("", "state")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	// A legacy board with four broken entries.
	if err := os.CopyFS(dir, os.DirFS("../testdata/migrate/malformed-entries/state")); err != nil {
		log.Panic(err)
	}

	for _, examine := range []func(context.Context, doctor.Options) (doctor.Report, error){doctor.Check, doctor.Fix} {
		report, err := examine(context.Background(), doctor.Options{StateDir: dir})
		if err != nil {
			log.Panic(err)
		}
		fmt.Printf("ok: %t, held: %d\n", report.OK(), len(report.Held))
		for _, finding := range report.Findings {
			if finding.Code != "state.exposed" { // which depends on the umask
				fmt.Println("-", finding.Severity, finding.Code)
			}
		}
	}
	// Output:
	// ok: false, held: 4
	// - warning migration.held
	// - warning migration.pending
	// ok: true, held: 4
	// - warning migration.held
}

func ExampleAudit() {
	dir, err := os.MkdirTemp("", "state")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	const config = `{tools: {codeMode: false}, agents: {entries: {
		ops: {default: true, workspace: "~/ops", tools: {allow: ["exec"]}},
		desk: {workspace: "~/desk", tools: {allow: ["read", "sessions_send"], fs: {workspaceOnly: true}}},
	}}}`
	if err := os.WriteFile(dir+"/openclaw.json", []byte(config), 0o600); err != nil {
		log.Panic(err)
	}

	options := doctor.Options{StateDir: dir, Environ: []string{"HOME=" + dir, "DOCKER_HOST=unix://" + dir + "/none"}}
	review, err := doctor.Audit(context.Background(), options, doctor.Scope{Path: "/srv/payroll"})
	if err != nil {
		log.Panic(err)
	}
	for _, access := range review.Access {
		fmt.Println(access.Holder.Key(), "can write:", access.Writable)
		for _, step := range access.Route {
			fmt.Println("  by", step.By, "to", step.To.Key())
		}
	}
	for _, finding := range review.Findings {
		fmt.Println("-", finding.Severity, finding.Code, finding.Subject.Key())
	}
	// Output:
	// agent:desk can write: true
	//   by sessions_send to agent:ops
	// agent:ops can write: true
	// - warning sandbox.off agent:ops
	// - warning access.escalation agent:desk
}
