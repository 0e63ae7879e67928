package hook

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func writing(tool, path string) hookCall { return hookCall{Tool: tool, Paths: []string{path}} }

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
		p.want("call.protected", writing("write", refused))
		p.want("", writing("write", twin))
	}
	p.want("", writing("read", ".git/config"))
	p.want("call.protected", writing("nodes", "two words/pre-push"))
	p.want(codeUnjudged, writing("write", strings.Repeat("@", maxReadings+1)))
}

func TestLinksAreFollowedAsTheSandboxSeesThem(t *testing.T) {
	root := filepath.ToSlash(testenv.Root(t))
	view := fileView{folder: root + "/ws", mounts: []mount{{root + "/ws", "/workspace"}, {root + "/data", "/data"}}}
	must(t, os.MkdirAll(root+"/ws/.git/hooks", 0o700))
	must(t, os.Mkdir(root+"/data", 0o700))
	for link, target := range map[string]string{
		"ws/first": "/workspace/second", "ws/second": "/data/third", "data/third": "../workspace/.git", "ws/loop": "loop",
		"ws/byhost": root + "/ws/.git",
	} {
		must(t, os.Symlink(target, root+"/"+link))
	}
	for name, leads := range map[string]bool{
		"first/config": true, "/workspace/first/config": true, root + "/ws/first/config": true, "../data/third/config": true,
		"byhost/config": true, "config": false, "/data/config": false, "loop/config": false,
	} {
		paths, err := view.hostPaths([]string{name})
		if err != nil || slices.Contains(paths, root+"/ws/.git/config") != leads {
			t.Errorf("%s gives %q (%v), want Git's config among them: %v", name, paths, err, leads)
		}
	}
	if paths, _ := view.hostPaths([]string{"/workspace/src/a.go"}); !slices.Equal(paths, []string{root + "/ws/src/a.go"}) {
		t.Errorf("a plain name gives %q", paths)
	}
}

func FuzzReadings(f *testing.F) {
	f.Add("@file://host/a/%2e%2e/b.docodex</arg_value>>")
	f.Fuzz(func(t *testing.T, name string) {
		all, err := readings(name)
		for _, reading := range all {
			for _, repair := range repairs {
				if !slices.Contains(all, repair(reading)) {
					t.Fatalf("%q lacks a repair of %q", all, reading)
				}
			}
		}
		if err == nil && all[0] != name {
			t.Fatalf("%q lacks the name itself", all)
		}
	})
}
