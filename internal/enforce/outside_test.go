package enforce

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv"
)

const outside = "call.outside"

// keptIn has the settings of an agent whose tools can get at its workspace, and at nothing else.
const keptIn = `tools: {fs: {workspaceOnly: true}, codeMode: false,
	allow: ["read", "write", "view_image", "workboard", "sessions_send"]}`

func (p *plugin) host(name string) string { return filepath.Join(p.where.WorkDir, name) }

func TestAToolOpensOnlyWhatItsSessionHolds(t *testing.T) {
	p := newPlugin(t)
	p.configure(keptIn)
	p.write(p.host("b/notes"), "")
	p.write(p.host("package/skills/git/SKILL.md"), "")
	p.write(p.folder("own/SKILL.md"), "")
	must(t, os.Symlink("../b", p.folder("out")))
	must(t, os.Symlink("../../b", p.folder("own/out")))
	must(t, os.Symlink("own", p.folder("in")))
	must(t, os.Symlink("a", p.host("alias")))
	address := "file://" + filepath.ToSlash(p.host(""))
	for _, c := range []struct{ tool, refused, twin string }{
		{"read", "../b/notes", "../a/notes"},
		{"write", p.host("b/new/file"), p.folder("new/file")},
		{"read", "~/b/notes", "~/a/notes"},
		{"read", "out/notes", "in/notes"},
		{"write", p.host("alias/out/notes"), p.host("alias/notes")},
		{"write", "@" + p.host("b/notes"), "@scope/notes"},
		{"read", address + "/b/notes", address + "/a/notes"},
		{"read", "~/package/index.js", "~/package/skills/git/references/log.md"},
		{"read", "own/out/notes", "~/package/skills/git/SKILL.md"},
		{"write", "~/package/skills/git/SKILL.md", "own/SKILL.md"},
		{"view_image", p.state.Path("identity/a.png"), p.state.Path("media/inbound/a.png")},
		{"write", p.state.Path("media/inbound/a.png"), "media/inbound/a.png"},
	} {
		p.want(outside, opening(c.tool, c.refused))
		p.want("", opening(c.tool, c.twin))
	}
	must(t, os.Symlink("../b", p.folder("@")))
	p.want(outside, opening("read", "@"+p.folder("notes"))) // the mark now names a link too
	p.want(outside, opening("read", "out/secret"))
	if got := p.decisions()[0].Paths; fmt.Sprint(got) != fmt.Sprint([]string{filepath.ToSlash(p.host("b/secret"))}) {
		t.Errorf("the record has the paths %q", got)
	}
}

func TestAPatchMayDeleteALinkThatLeadsOut(t *testing.T) {
	p := newPlugin(t)
	p.configure(keptIn)
	p.write(p.host("b/notes"), "")
	must(t, os.Symlink("../b", p.folder("out")))
	deleting := func(name string) Call { return Call{Tool: "apply_patch", Removed: []string{name}} }
	p.want("", deleting("out"))
	p.want("", deleting(p.folder("out")))
	p.want(outside, deleting("out/notes"))
	p.want(outside, deleting("../b/notes"))
	p.want(outside, opening("apply_patch", "out"))
	p.want("call.protected", deleting(".git/hooks/pre-commit"))
}

func TestARunOnAnotherModelHasThatModelsTools(t *testing.T) {
	for model, code := range map[string]string{"anthropic/big": "", "ollama/small": outside} {
		t.Run(model, func(t *testing.T) {
			p := newPlugin(t)
			p.configure(`model: "ollama/small", tools: {fs: {workspaceOnly: true}, codeMode: false, allow: ["read", "write"],
			byProvider: {ollama: {deny: ["write", "apply_patch"]}}}`)
			p.alter(`UPDATE workboard_cards SET automation_json = json_remove(automation_json, '$.workspace')`)
			p.session.Model = model
			p.begin()
			p.want(code, opening("write", "out.txt"))
		})
	}
}

func TestARefusalTellsTheWorkerNoHostPath(t *testing.T) {
	p := newPlugin(t)
	p.configure(keptIn)
	must(t, os.Symlink("../clients", p.folder("out")))
	if answer := p.call(opening("write", "out/x")); answer.Allow || strings.Contains(answer.Message, "clients") {
		t.Errorf("the worker is told %+v", answer)
	}
}

func TestAnAgentThatNothingKeepsInHoldsTheHost(t *testing.T) {
	p := newPlugin(t)
	p.want("", opening("write", "~/b/notes"))
}

func TestAWorkerHoldsItsCardsFolder(t *testing.T) {
	for kind, workspace := range map[string]string{
		"dir":      `'kind', 'dir', 'path', '%[1]s/tree'`,
		"worktree": `'kind', 'worktree', 'path', '%[1]s/tree', 'sourcePath', '%[1]s/source'`,
	} {
		t.Run(kind, func(t *testing.T) {
			p := newPlugin(t)
			p.configure(keptIn)
			p.write(p.host("tree/notes"), "")
			p.write(p.host("source/notes"), "")
			testenv.Git(t, p.host("source"), "init")
			p.alter(fmt.Sprintf(`UPDATE workboard_cards SET automation_json = json_object('workspace', json_object(`+
				workspace+`), 'workspaceAccess', json('{"unrestricted":true}'))`, p.host("")))
			p.want("", opening("write", "notes"))
			p.want("", opening("write", "~/tree/notes"))
			p.want(outside, opening("write", "~/a/notes"))
		})
	}
}

func TestASandboxsOwnPlacesAreNotJudged(t *testing.T) {
	for access, ofWrite := range map[string]string{"rw": "", "none": "", "ro": outside} {
		t.Run(access, func(t *testing.T) {
			p := newPlugin(t)
			p.configure(fmt.Sprintf(`tools: {codeMode: false},
				sandbox: {mode: "all", workspaceAccess: %q, docker: {binds: [%q, %q]}}`,
				access, p.host("docs")+":/docs:ro", p.host("out")+":/out:rw"))
			p.session = runBy(gateway.Admin, "agent:a:main", "chat")
			must(t, os.Symlink("/tmp/x", p.folder("link")))
			for _, name := range []string{"notes", "/workspace/skills/x/SKILL.md", "/agent/notes", "/tmp/x", "link", "/docs/a"} {
				p.want("", opening("read", name))
			}
			p.want(ofWrite, opening("write", "notes"))
			p.want("", opening("write", "/tmp/x"))
			for _, name := range []string{"/out/a", "@/out/a", "file:///out/a"} {
				p.want("", opening("write", name))
			}
			p.want(outside, opening("write", "/docs/a"))
			p.want(outside, opening("write", "/out/../docs/a"))
		})
	}
}
