//go:build e2e && unix

package e2e

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/remit/remit/doctor"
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
	eachSource(t, ".rego", func(path string, text []byte) {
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
	eachSource(t, ".go", func(path string, text []byte) {
		file, err := parser.ParseFile(token.NewFileSet(), path, text, 0)
		check(t, err)
		ast.Inspect(file, func(node ast.Node) bool {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				value, _ := strconv.Unquote(literal.Value)
				all = append(all, adviceInLiteral(value, path)...)
			}
			return !isHelp(node)
		})
	})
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

func isHelp(node ast.Node) bool {
	var name ast.Expr
	switch node := node.(type) {
	case *ast.Field: // its tag
		return true
	case *ast.KeyValueExpr:
		name = node.Key
	case *ast.AssignStmt:
		if field, ok := node.Lhs[0].(*ast.SelectorExpr); ok {
			name = field.Sel
		}
	}
	ident, ok := name.(*ast.Ident)
	return ok && slices.Contains([]string{"Short", "Long", "Example"}, ident.Name)
}

// notAdvice matches the sources that are no part of the program, or name commands for another purpose.
var notAdvice = regexp.MustCompile(`^(\.\w|(bench|bin|e2e|examples|scripts)$)|` +
	`testdata|testenv|_test\.|/(completion|demo)\.go$`)

func eachSource(t *testing.T, extension string, visit func(path string, text []byte)) {
	module := os.DirFS("..")
	check(t, fs.WalkDir(module, ".", func(path string, entry fs.DirEntry, err error) error {
		switch excluded := notAdvice.MatchString(path); {
		case err == nil && excluded && entry.IsDir():
			return fs.SkipDir
		case err != nil || excluded || filepath.Ext(path) != extension:
			return err
		}
		text, err := fs.ReadFile(module, path)
		visit(path, text)
		return err
	}))
}
