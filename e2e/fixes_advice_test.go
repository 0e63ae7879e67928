//go:build e2e && unix

package e2e

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/testenv/wording"
	"github.com/remit/remit/policy"
)

// advice is a command that remit can print, with the text that surrounds it in the source.
type advice struct {
	followed        // without a code, any finding will do
	source   string // where it is written
}

// notFollowed gives, by a part of its text, why no script runs an advised command.
var notFollowed = map[string]string{
	"Until then the warning stays":      "it is no cure, and says so",
	"openclaw gateway stop":             "it needs a Gateway that a service manager runs",
	"openclaw database ownership":       "it only shows",
	"openclaw sandbox recreate":         "it needs a container that a Gateway has registered",
	"openclaw sessions lists":           "it only shows",
	"it does not answer to remit":       "it is no advice",
	"its plugin may move it":            "it needs a plugin that is installed apart from OpenClaw",
	"pass that map to":                  "it must run in a container that renames the Gateway's paths",
	"are not shown until":               "only the page prints it, and a script runs the same line for the audit",
	"docker compose exec":               "it needs Compose and OpenClaw's own image",
	"then compare with `remit sandbox`": "only a start inside the Gateway has this reason, and the command only shows",
	"To finish: remit doctor restore":   "it follows a restore that fails halfway",
	"Cancel again, or run":              "it needs a Gateway that fails to stop a task",
	"in the metadata; run git gc":       "it needs more files than a test should write",
	"install`, then restart the":        "it needs a Gateway that runs the plugin of an earlier remit",
	"; run remit plugin install":        "it answers a plugin of a later remit",
}

func wantAllFollowed(t *testing.T, proven []followed) {
	excuses := maps.Clone(notFollowed)
	for _, a := range slices.Concat(adviceOfRules(t), adviceToSet(t), adviceToRepair(), adviceInGo(t)) {
		shown := slices.ContainsFunc(proven, func(f followed) bool {
			sameFinding := a.code == "" || a.code == f.code && (a.asked == "audit") == (f.asked == "audit")
			return sameFinding && strings.HasSuffix(f.before, a.before) && strings.HasPrefix(f.after, a.after)
		})
		for part := range notFollowed {
			if !shown && strings.Contains(a.before+a.after, part) {
				shown = true
				delete(excuses, part)
			}
		}
		if !shown {
			t.Errorf("%s %s: no script in testdata/fixes follows %s>>%s", a.source, a.code, a.before, a.after)
		}
	}
	for part := range excuses {
		t.Errorf("notFollowed no longer needs %q", part)
	}
}

var command = regexp.MustCompile(`\b(` +
	`remit (approv|audit|check|config|doctor|plugin |policy |runs|sandbox|tasks|undo|workboard)|` +
	`openclaw [a-z]{3}|(docker|podman) (rm|stop|pull|build)|git (clone|gc|init|worktree)|chmod )`)

func adviceIn(text, source string) (all []advice) {
	for _, at := range command.FindAllStringIndex(text, -1) {
		all = append(all, advice{followed{before: text[:at[0]], after: text[at[0]:]}, source})
	}
	return all
}

func adviceOfRules(t *testing.T) (all []advice) {
	for asked, list := range map[string]func() ([]policy.Rule, error){
		"check": policy.Rules, "audit": policy.AuditRules, "call": policy.CallRules,
	} {
		rules, err := list()
		check(t, err)
		for _, rule := range rules {
			for _, a := range adviceIn(rule.Fix, "the "+asked+" rule") {
				a.asked, a.code = asked, rule.Code
				all = append(all, a)
			}
		}
	}
	return all
}

// adviceToSet lists the gate's rules that come with a change of the config.
func adviceToSet(t *testing.T) (all []advice) {
	curable := regexp.MustCompile(`#   code: (\S+)\n(?:#.*\n)*.*lib\.curable\(`)
	wording.EachSource(t, ".rego", func(path string, text []byte) {
		for _, rule := range curable.FindAllSubmatch(text, -1) {
			all = append(all, advice{followed{code: string(rule[1]), after: "openclaw config set "}, path})
		}
	})
	if len(all) == 0 {
		t.Error("no rule is found to have a change of the config")
	}
	return all
}

func adviceToRepair() (all []advice) {
	for _, code := range doctor.RepairCodes() {
		all = append(all, advice{followed{code: code, after: "remit doctor --repair " + code}, "the repair"})
	}
	return all
}

var (
	formatVerb = regexp.MustCompile(`%[\[\]\d.]*[a-z]`)
	// A pointer to more facts is no fix, unless a flag or a further word makes the command change something.
	looks = regexp.MustCompile(`^remit (approvals|audit|check|doctor|plugin status|policy test|runs|sandbox|` +
		`tasks (audit|list|flow list)|undo lists|workboard show)`)
	changes = regexp.MustCompile(`^remit (doctor resolve|[^,;\x60]* --(apply|export|fix|repair|yes))`)
)

// adviceInGo finds the commands that change something in every text of the program, other than its help.
func adviceInGo(t *testing.T) (all []advice) {
	for _, text := range wording.Texts(t) {
		all = append(all, adviceInLiteral(text.Whole, text.File)...)
	}
	return all
}

func adviceInLiteral(value, path string) (all []advice) {
	for line := range strings.SplitSeq(value, "\n") {
		for _, a := range adviceIn(line, path) {
			if !looks.MatchString(a.after) || changes.MatchString(a.after) {
				leading := formatVerb.Split(a.before, -1)
				a.before, a.after = leading[len(leading)-1], formatVerb.Split(a.after, 2)[0]
				all = append(all, a)
			}
		}
	}
	return all
}
