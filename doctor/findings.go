package doctor

import (
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/migrate"
)

var problemFixes = map[string]string{
	"corrupt":       "Put back a sound copy, or salvage it with sqlite3's .recover, then run remit doctor again.",
	"unreadable":    "Run remit as the user who runs OpenClaw, and check the file and its folder.",
	"newer_schema":  "Upgrade remit. It does not write a schema that it does not know.",
	"outside_state": "Move the file into the state directory, or mount its folder there.",
}

func migrationFindings(result migrate.Result) []Finding {
	findings := []Finding{}
	for _, problem := range result.Problems {
		findings = append(findings, Finding{
			"database." + problem.Code, Error,
			problem.File + " is left as it is, with any records bound for it: " + problem.Message,
			problemFixes[problem.Code],
		})
	}
	var found, orphaned int
	for _, tally := range result.Sources {
		found += tally.Found
		orphaned += tally.Orphaned
	}
	if len(result.Held) > 0 {
		findings = append(findings, Finding{
			"migration.held", Warning,
			term.Count(len(result.Held), "record") + " cannot be migrated. Once held, a record does not block OpenClaw.",
			"After --fix, remit doctor held shows each, with the command that settles it.",
		})
	}
	if orphaned > 0 {
		findings = append(findings, Finding{
			"migration.orphaned", Warning,
			"Skipping " + term.Count(orphaned, "delivery record") + " whose task exists nowhere.",
			"Nothing is needed. The backup and the archive keep such records.",
		})
	}
	if result.RemoteFileSystem != "" {
		findings = append(findings, Finding{
			"state.remote_filesystem", Warning,
			"The databases lie on " + result.RemoteFileSystem + ", where SQLite's WAL mode and locks are unsafe. " +
				"remit keeps the journal mode that it finds, and may not see a Gateway on another machine.",
			"Move the state directory to a local disk. Until then, use it from one machine at a time.",
		})
	}
	if result.Running != "" {
		findings = append(findings, Finding{
			"gateway.running", Warning,
			result.Running + ".",
			"Stop it before the migration: openclaw gateway stop",
		})
	}
	if result.Pending {
		findings = append(findings, Finding{
			"migration.pending", Warning,
			"Legacy state is waiting, with " + term.Count(found, "record") + ". Nothing has been changed.",
			"remit doctor --fix",
		})
	}
	return findings
}
