package doctor

import (
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/migrate"
	"github.com/remit/remit/policy"
)

func problemFix(code string, sh shell.Shell) string {
	fixes := map[string]string{
		"corrupt": "Put back a sound copy, or salvage it with sqlite3's .recover, then run " +
			sh.Remit("doctor") + " again.",
		"unreadable":    "Run remit as the user who runs OpenClaw, and check the file and its folder.",
		"newer_schema":  "Upgrade remit. It does not write a schema that it does not know.",
		"outside_state": "Move the file into the state directory, or mount its folder there.",
	}
	return fixes[code]
}

func migrationFindings(sh shell.Shell, result migrate.Result) []policy.Finding {
	findings := []policy.Finding{}
	for _, problem := range result.Problems {
		findings = append(findings, policy.Finding{
			Code: "database." + problem.Code, Severity: policy.Error,
			Message: problem.File + " is left as it is, with any records bound for it: " + problem.Message,
			Fix:     problemFix(problem.Code, sh),
		})
	}
	var found, orphaned int
	for _, tally := range result.Sources {
		found += tally.Found
		orphaned += tally.Orphaned
	}
	if len(result.Held) > 0 {
		findings = append(findings, policy.Finding{
			Code: "migration.held", Severity: policy.Warning,
			Message: term.Count(len(result.Held), "record") +
				" cannot be migrated. Once held, a record does not block OpenClaw.",
			Fix: "After --fix, " + sh.Remit("doctor held") + " shows each, with the command that settles it.",
		})
	}
	if orphaned > 0 {
		findings = append(findings, policy.Finding{
			Code: "migration.orphaned", Severity: policy.Warning,
			Message: "Skipping " + term.Count(orphaned, "delivery record") + " whose task exists nowhere.",
			Fix:     "Nothing is needed. The backup and the archive keep such records.",
		})
	}
	if result.RemoteFileSystem != "" {
		findings = append(findings, policy.Finding{
			Code: "state.remote_filesystem", Severity: policy.Warning,
			Message: "The databases lie on " + result.RemoteFileSystem + ", where SQLite's WAL mode and locks are unsafe. " +
				"remit keeps the journal mode that it finds, and may not see a Gateway on another machine.",
			Fix: "Move the state directory to a local disk. Until then, use it from one machine at a time.",
		})
	}
	if result.Running != "" {
		findings = append(findings, policy.Finding{
			Code: "gateway.running", Severity: policy.Warning,
			Message: result.Running + ".",
			Fix:     "Stop it before the migration: " + sh.OpenClaw("gateway stop"),
		})
	}
	if result.Pending {
		findings = append(findings, policy.Finding{
			Code: "migration.pending", Severity: policy.Warning,
			Message: "Legacy state is waiting, with " + term.Count(found, "record") + ". Nothing has been changed.",
			Fix:     sh.Remit("doctor --fix"),
		})
	}
	return findings
}
