package enforce

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func opening(tool, path string) Call { return Call{Tool: tool, Paths: []string{path}} }

func TestAPathIsJudgedAsOpenClawRepairsIt(t *testing.T) {
	p := newPlugin(t)
	testenv.Git(t, p.folder(""), "init")
	must(t, os.Symlink(".git/config", p.folder("plan.docx")))
	must(t, os.Symlink(".git/hooks", p.folder("two words")))
	must(t, os.Symlink(".git/hooks", p.folder("@types")))
	must(t, os.Link(p.folder(".git/config"), p.folder("twin")))
	p.write(p.folder("notes"), "")
	must(t, os.Link(p.folder("notes"), p.folder("copy")))
	address := "file://" + filepath.ToSlash(p.folder(""))
	for refused, twin := range map[string]string{
		".git/config</arg_value>>":               "config</arg_value>>",
		".git/config</arg_value>>></arg_value>>": "a</arg_value>>></arg_value>>",
		".git/config</arg_value>>/.":             "a</arg_value>>/.",
		"plan.DOCODEX":                           "other.docodex",
		"two\u00a0words/pre-push":                "three\u00a0words/pre-push",
		"@.git/config":                           "@.gitignore",
		"@types/pre-push":                        "@scope/pre-push",
		"two words/../config":                    "sub/../config",
		"~/a/.git/config":                        "~/a/config",
		"twin":                                   "copy",
		address + "/.git/%63onfig?x#y":           address + "/%63onfig",
		address + "/.git\\con\tfig":              address + "/con\tfig",
		"FILE://x/../../.git":                    "FILE://x/../../git",
	} {
		p.want("call.protected", opening("write", refused))
		p.want("", opening("write", twin))
	}
	p.want("", opening("read", ".git/config"))
	p.want("call.protected", opening("nodes", "two words/pre-push"))
	p.want(codeUnjudged, opening("write", strings.Repeat("@", 100)))
}
