//go:build slow && unix

package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// hookRequest carries the worker's prompt too, as a later plugin might.
const hookRequest = `{"version": 1, "ask": "run", "prompt": "Claim token: «claim token»", "run": {"agentId": "main", ` +
	`"runId": "workboard:confined:1", "sessionKey": "agent:main:subagent:workboard-default-confined"}}`

// A secret that is given on a command line is planted there.
var commandSteps = []step{
	{line: "", shows: "Usage"},
	{line: "version", shows: `2026\.9\.6`},
	{line: "demo --keep example", shows: "sandbox"},
	{line: "completion", shows: "Usage"},
	{line: "completion bash", shows: "bash completion"},
	{line: "completion fish", shows: "fish completion"},
	{line: "completion powershell", shows: "powershell completion"},
	{line: "completion zsh", shows: "zsh completion"},
	{line: "help", shows: "Usage"},

	{line: "check", exit: 1, shows: `(?s)confined.*docker\.unavailable`},
	{line: "check --explain confined exposed claimed", exit: 1, shows: `(?s)/elsewhere.*cannot be parsed`},
	{line: "check --input", shows: `"network": "bridge"`},
	{line: "check --agent main --input", shows: `"network": "bridge"`},
	{line: "check --agent open", exit: 1, shows: `sandbox\.off`},
	{line: "sandbox", exit: 2, shows: "did not answer"},
	{line: "sandbox --agent main --session k", shows: "openclaw-sbx-"},
	{line: "audit", exit: 1, shows: "bridge"},
	{line: "policy", shows: "Usage"},
	{line: "policy test", shows: "passed"},
	{line: "policy register", shows: "(?i)rules|registered"},
	{line: "policy bundle", shows: `bundle\.tar\.gz`},

	{line: "doctor", exit: 1, shows: `board\.invalid_json`},
	{line: "doctor --fix", shows: "unquoted"},
	{line: "doctor --repair board.invalid_json,claim.finished_card,state.exposed", shows: "backups"},
	{line: "doctor held", shows: `(?s)claim\.token.*untitled.*progress_summary`},
	{line: "doctor held workboard.cards/cut --export exported.json", shows: `exported\.json`},
	{line: "doctor resolve workboard.cards/claimed --keep legacy", shows: "backups"},
	{line: "doctor resolve workboard.cards/untitled --file corrected.json", shows: "backups"},
	{line: "doctor resolve workboard.cards/untitled --file miscorrected.json", exit: 2, shows: "line 1"},
	{line: "doctor restore", after: "doctor --repair claim.finished_card", shows: "repair"},
	{line: "doctor restore --yes", after: "doctor --repair claim.finished_card", shows: `workboard\.sqlite`},

	{line: "plugin", shows: "Usage"},
	{line: "plugin install --dry-run", shows: `set plugins\.allow\[2\]`},
	{line: "plugin install", shows: "config-copies"},
	{line: "plugin uninstall", after: "plugin install", shows: `remove plugins\.entries\.remit`},
	{line: "plugin status", after: "plugin install", exit: 1, shows: `gets no verdicts`},
	{line: "plugin hook --stay", stdin: hookRequest, shows: `"allow":false`},
	{line: "plugin hook --stay", stdin: `{"version": «claim token»}`, shows: "not JSON"},
	{line: "decisions", after: "plugin hook --stay", stdin: hookRequest, shows: `docker\.unavailable`},

	{line: "plugin doctor --fix", held: true, shows: "remit migrated"},
	{line: "runs", after: "plugin hook --stay", stdin: hookRequest, shows: `confined`},
	{line: "runs diff workboard:confined", after: "plugin hook --stay", stdin: hookRequest, shows: `no change|"files"`},
	{line: "runs undo none --yes", exit: 2, shows: "none"}, // anUndoneRun has the rest
	{line: "metrics", shows: `remit_`},
	{line: "check --all-agents --apply --yes", exit: 1, shows: `sandbox`},
	{line: "check --agent main --apply --yes", exit: 1, shows: `remit undo 1-`},
	{line: "undo", after: "check --agent main --apply --yes", afterExit: 1, shows: "check --apply"},
	{line: "undo 1 --yes", after: "check --agent main --apply --yes", afterExit: 1, shows: `tools\.allow`},
	{line: "doctor --target 2026.9.6", exit: 1, shows: `2026\.9\.6`},
	{line: "approve claimed --for 1h --reason Needed --yes", shows: "The claimed card"},
	{line: "approvals", after: "approve claimed --for 1h --reason Needed --yes", shows: "valid"},

	{line: "grant open --read /srv/a --for 1h --yes", shows: `open: read /srv/a`},
	{line: "exec --agent main -- sh -c env", shows: `HOME=/run/remit/home`},
	{line: "grant main --yes", shows: `main: entry`},
	{line: "confine open --yes", shows: `agents\.entries\.open\.sandbox\.backend`},
	{line: "confine --all --yes", shows: `agents\.entries\.main\.sandbox\.backend`},
	{line: "confine main --undo --yes", after: "confine main --yes", shows: `sandbox\.backend`},
	{line: "grants", after: "grant --never /srv/a --yes", exit: 1, shows: `(?s)/srv/a.*grants\.media`},

	{line: "workboard", shows: "Usage"},
	{line: "workboard narrow --all --yes", exit: 1, shows: "left"},
	{line: "workboard list --include-archived", shows: `(?s)claimed.*damaged`},
	{line: "workboard show claimed", shows: "The claimed card"},
	{line: "workboard show damaged", exit: 2, shows: "claim_json"},
	{line: "workboard export", shows: `"token": "\[redacted\]"`},
	{line: "workboard runs claimed", shows: `refused \[redacted\]`},
	{line: "workboard stats", shows: "running"},
	{line: "workboard diagnostics", shows: "free"},
	{line: "workboard diagnostics refresh", shows: "free"},
	{line: "workboard create Child --parents claimed", shows: "Child"},
	{line: "workboard update claimed --notes «claim token»", shows: "claimed"},
	{line: "workboard update claimed --expected-updated-at 7 --priority high", exit: 1, shows: "refused"},
	{line: "workboard bulk claimed rough --priority high", shows: "rough"},
	{line: "workboard move claimed --status review", shows: "review"},
	{line: "workboard archive claimed", shows: "claimed"},
	{line: "workboard unarchive claimed", shows: "claimed"},
	{line: "workboard archive-done --older-than 1d", shows: "finished"},
	{line: "workboard delete claimed", shows: "(?i)deleted"},
	{line: "workboard claim free --owner me", shows: "free"},
	{line: "workboard claim claimed --owner me", exit: 1, shows: "already claimed"},
	{line: "workboard heartbeat claimed --token «claim token» --note «claim token»", shows: "claimed"},
	{line: "workboard heartbeat claimed --token «wrong claim token»", exit: 1, shows: "not the token"},
	{line: "workboard release claimed --token «claim token»", shows: "claimed"},
	{line: "workboard comment claimed «claim token»", shows: "claimed"},
	{line: "workboard link claimed --url https://127.0.0.1/«claim token»", shows: "claimed"},
	{line: "workboard link-dependency claimed free", shows: "free"},
	{line: "workboard proof claimed --command «claim token»", shows: "claimed"},
	{line: "workboard artifact claimed --path «claim token»", shows: "claimed"},
	{line: "workboard worker-log claimed «claim token»", shows: "claimed"},
	{line: "workboard protocol-violation claimed --detail «claim token»", shows: "blocked"},
	{line: "workboard complete claimed --summary «claim token»", shows: "done"},
	{line: "workboard block claimed --reason «claim token»", shows: "blocked"},
	{line: "workboard unblock claimed", shows: "todo"},
	{line: "workboard promote claimed --reason «claim token»", shows: "ready"},
	{line: "workboard reassign claimed --agent main --reason «claim token»", shows: "claimed"},
	{line: "workboard reclaim claimed --reason «claim token»", shows: "ready"},
	{line: "workboard specify rough --summary «claim token of a rough card»", shows: "todo"},
	{line: "workboard decompose claimed --child Part-«claim token»", shows: `Part-\[redacted\]`},
	{line: "workboard attachments", shows: "Usage"},
	{line: "workboard attachments list claimed", shows: `\[redacted\]\.log`},
	{line: "workboard attachments get file --output saved", shows: "saved|aGk="},
	{line: "workboard attachments add claimed note.txt --note «claim token»", shows: "claimed"},
	{line: "workboard attachments delete claimed file", shows: "claimed"},
	{line: "workboard boards", shows: "Usage"},
	{line: "workboard boards list", shows: "spare"},
	{line: "workboard boards set spare --name Spare", shows: "spare"},
	{line: "workboard boards archive spare", shows: "spare"},
	{line: "workboard boards unarchive spare", shows: "spare"},
	{line: "workboard boards delete spare", shows: "(?i)deleted"},
	{line: "workboard notifications", shows: "Usage"},
	{line: "workboard notifications subscribe --card claimed", shows: "claimed"},
	{line: "workboard notifications list", shows: "news"},
	{line: "workboard notifications events", shows: "completed"},
	{line: "workboard notifications advance news", shows: "completed"},
	{line: "workboard notifications delete news", shows: "(?i)deleted"},
	{line: "workboard dispatch --admin", exit: 1, shows: "free"},
	{line: "workboard dispatch --dry-run", exit: 1, shows: "confined"},
	{line: "workboard start free --admin", shows: "started"},
	{line: "workboard start confined", exit: 1, shows: `docker\.unavailable`},
	{line: "workboard open free", shows: "agent:spare:"},
	{line: "workboard capture agent:main:chat", shows: "Chat"},
	{line: "workboard stop claimed --reason «claim token»", shows: "blocked"},
	{line: "workboard sync", shows: "stale"},

	{line: "tasks", shows: `using \[redacted\]`},
	{line: "tasks list", shows: `using \[redacted\]`},
	{line: "tasks show task", shows: `using \[redacted\]`},
	{line: "tasks audit", shows: "stuck"},
	{line: "tasks maintenance --apply", shows: "(?i)pruned"},
	{line: "tasks progress task --summary «claim token in a prompt»", shows: "running"},
	{line: "tasks end task --status failed --error «claim token in a prompt»", shows: "failed"},
	{line: "tasks flow", shows: "Usage"},
	{line: "tasks flow list", shows: `token: \[redacted\]`},
	{line: "tasks flow show flow", shows: `saw \[redacted\]`},
	{line: "tasks flow create --goal Dig --controller c", shows: "queued"},
	{line: "tasks flow wait flow --revision 0", shows: "waiting"},
	{line: "tasks flow wait flow --revision 7", exit: 1, shows: "revision_conflict"},
	{line: "tasks flow resume flow --revision 0", shows: "queued"},
	{line: "tasks flow finish flow --revision 0", shows: "succeeded"},
	{line: "tasks flow fail flow --revision 0", shows: "failed"},
	{line: "tasks flow add-task flow --revision 0 --task More", shows: "queued"},
	{line: "tasks flow cancel stuck", shows: "cancelled"},
	{line: "tasks flow cancel --missing-task", shows: "stuck"},
}

// formatSteps name their own format, and so do not take --json.
var formatSteps = []step{
	{line: "audit --format sarif", exit: 1, shows: "bridge"},
	{line: "audit --format html", exit: 1, shows: "bridge"},
	{line: "audit --format html --output report.html", exit: 1, shows: `report\.html`},
	{line: "workboard attachments get file --output -", shows: "^hi"},
}

func commandTree() (root *cobra.Command, all []*cobra.Command) {
	root = newRootCommand(&app{})
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	all = []*cobra.Command{root}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].Commands()...)
	}
	return root, all
}

func everyCommand(t *testing.T, original *site) {
	root, all := commandTree()
	var paths []string
	for _, cmd := range all {
		paths = append(paths, cmd.CommandPath())
	}
	// These three have a part of the test to themselves.
	exercised := map[string]bool{"remit rpc": true, "remit mcp": true, "remit serve": true}
	for _, step := range commandSteps {
		cmd, _, err := root.Find(strings.Fields(step.line))
		check(t, err)
		exercised[cmd.CommandPath()] = true
		runOnCopy(t, original, step)
		step.line += " --json"
		runOnCopy(t, original, step)
	}
	for _, step := range formatSteps {
		runOnCopy(t, original, step)
	}
	covers(t, "command", paths, exercised)
}

func runOnCopy(t *testing.T, original *site, next step) {
	t.Run(next.line, func(t *testing.T) {
		t.Parallel()
		s := original.copy(t)
		if next.after != "" {
			s.run(t, step{line: next.after, exit: next.afterExit, stdin: next.stdin})
		}
		got := s.run(t, next)
		s.checkFiles(t)
		switch {
		case strings.HasPrefix(next.line, "workboard claim free"):
			s.checkClaim(t, got.Stdout, 1)
			s.checkClaim(t, got.Stderr, 0)
		case strings.Contains(next.line, "--export"):
			exported, err := os.ReadFile(s.path("work/exported.json"))
			if found := s.markers.find(string(exported)); err != nil || len(found) != 1 ||
				found["claim token of a truncated card"] == "" {
				t.Errorf("the export holds %v (%v), want its own record's token alone", found, err)
			}
		}
	})
}

// A flag's default could come from the environment, and a completion from the config or a card.
func everyHelpAndCompletion(t *testing.T, original *site) {
	s := original.copy(t)
	_, all := commandTree()
	for _, cmd := range all {
		words := strings.TrimPrefix(cmd.CommandPath(), "remit")
		s.run(t, step{line: words + " --help", shows: "Usage:"})
		s.run(t, step{line: "__complete" + words + " ''", shows: "Completion ended"})
	}
	for words, shows := range map[string]string{
		"check": "The claimed card", "check --agent": "open", "check --as": "agent:open", "decisions --card": "claimed",
		"workboard list --board": "spare",
	} {
		s.run(t, step{line: "__complete " + words + " ''", shows: shows})
	}
}

func ownRules(t *testing.T, original *site) {
	s := original.copy(t)
	showAllFacts(t, s, "bridge")
	s.run(t, step{line: "policy test", shows: "1 passed"})
	s.run(t, step{line: "policy register", shows: `facts\.rego`})
	s.run(t, step{line: "policy bundle", shows: `bundle\.tar\.gz`})
	s.checkFiles(t)
}

// showAllFacts has an operator's rules repeat every text in their input, which is all that a rule can know.
func showAllFacts(t *testing.T, s *site, among string) {
	const eachText = `if { walk(input, [_, fact]); is_string(fact); text := concat("", ["fact: ", fact]) }`
	s.write(t, "state/remit/policy/facts.rego",
		"package custom.gate.facts\n\ndeny contains text "+eachText+"\n\ntest_runs := true")
	s.write(
		t, "state/remit/policy/review.rego", "package custom.audit.facts\n\nfindings contains {\"message\": text} "+eachText,
	)
	s.runAll(t, `fact: [^"]*`+among, []step{{line: "check confined --json", exit: 1}, {line: "audit --json", exit: 1}})
}
