package enforce

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/internal/store/record"
)

// newChat is the main session of the agent "a", which has no sandbox, under a grants file.
func newChat(t *testing.T, text string) *plugin {
	p := newPlugin(t)
	p.write(grants.Path(p.state), text)
	p.session = runBy(gateway.Admin, "agent:a:main", "turn")
	return p
}

func (p *plugin) inHome(name string) string { return filepath.Join(p.state.UserHome, name) }

func TestAGrantIsJudgedWhereLinksLead(t *testing.T) {
	p := newChat(t, `{never: "~/alias", agents: {a: {read: "~", write: "~/notes"}}}`)
	p.write(p.inHome("prod/key"), "")
	p.write(p.inHome("notes/a"), "")
	must(t, os.Symlink("prod", p.inHome("alias")))
	must(t, os.Symlink("../prod", p.inHome("notes/link")))
	must(t, os.Symlink("../elsewhere/new", p.inHome("notes/dangling")))
	for _, name := range []string{"~/prod/key", "~/notes/link/key", "~/notes/../prod/key", "/proc/self/fd/9"} {
		p.want(outside, opening("read", name))
	}
	p.want(outside, opening("write", "~/notes/dangling"))
	p.want("", opening("read", "~/notes/dangling"))
	p.want("", opening("write", "~/notes/a"))
}

func TestTheSpellingThatOpenClawTriesNextIsJudgedToo(t *testing.T) {
	p := newChat(t, `{agents: {a: {}}}`)
	p.write(p.inHome("prod/key"), "")
	for stored, asked := range map[string]string{
		"it’s": "it's", "cafe\u0301": "caf\u00e9", "at 9\u202fPM.png": "at 9 PM.png", "we're": "we‘re",
	} {
		p.write(p.folder("sound/"+stored), "")
		p.want("", opening("read", "sound/"+asked))
		must(t, os.Symlink(p.inHome("prod/key"), p.folder(stored)))
		p.want(outside, opening("read", asked))
	}
}

func TestASessionsWorktreeGoesWithItsRepository(t *testing.T) {
	p := newChat(t, `{agents: {a: {write: "~/lib"}}}`)
	for repository, code := range map[string]string{"~/lib": "", "~/a": "", "~/prod": outside} {
		p.session.RunID = repository
		p.storeSession(p.session.Key,
			fmt.Sprintf(`{"spawnedCwd": %q, "worktree": {"repoRoot": %q}}`, p.state.Path("worktrees/f/one"), repository))
		p.want(code, opening("write", "notes"))
		p.want(code, Call{Tool: "ls"})
		p.want(outside, opening("read", "../other/notes"))
	}
}

func TestATargetThatIsNotTextIsNotTakenOnTrust(t *testing.T) {
	p := newChat(t, `{agents: {a: {}}}`)
	toItself := calling("sessions_send sessionKey=agent:a:main agentId=b")
	p.want("", toItself)
	toItself.NotText = []string{"sessionKey"}
	p.want(codeUnjudged, toItself)
}

func TestNoBoundAgentChangesWhatBindsIt(t *testing.T) {
	for name, text := range map[string]string{
		"with no entry":          `{never: "~/prod"}`,
		"with the whole host":    `{agents: {a: {write: "/"}}}`,
		"with the files by name": `{agents: {a: {write: ["~", "$STATE", "$STATE/remit", "$STATE/openclaw.json"]}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			p := newChat(t, "{}")
			p.write(grants.Path(p.state), strings.ReplaceAll(text, "$STATE", p.state.Dir))
			for _, file := range []string{
				grants.Path(p.state), p.state.ConfigPath, p.state.ConfigPath + ".bak", p.state.Path(".env"),
				p.state.Path("extensions/new/index.js"), p.inHome(".bashrc"), p.inHome(".ssh/authorized_keys"),
			} {
				answer := p.call(opening("write", file))
				if !strings.Contains(answer.Message, outside) || strings.Contains(answer.Message, "remit grant") {
					t.Errorf("writing %s gave %+v", file, answer)
				}
			}
			p.want("", opening("write", "~/notes/a"))
		})
	}
}

func TestTheWholeHostIsNoGrantToInstructAWiderAgent(t *testing.T) {
	const wider = `b: {write: "~/prod"}`
	for agents, code := range map[string]string{
		wider:                                    "call.escalates",
		wider + `, a: {write: "/", mayAsk: "b"}`: "call.escalates",
		wider + `, a: {write: ["/", "~/b"]}`:     "",
		`b: {}`:                                  "",
		``:                                       "",
	} {
		t.Run(agents, func(t *testing.T) {
			p := newChat(t, `{never: "~/prod", agents: {`+agents+`}}`)
			p.want(code, opening("write", "~/b/AGENTS.md"))
			p.want(code, opening("write", "~/b/skills/new/SKILL.md"))
			p.want("", opening("write", "~/b/reports/today.md"))
			p.want("", opening("read", "~/b/AGENTS.md"))
		})
	}
}

func TestABoundAgentReadsTheSkillsThatAreInstalled(t *testing.T) {
	p := newChat(t, `{never: "~/prod", agents: {a: {}}}`)
	for _, file := range []string{"pkg/openclaw.mjs", "prod/openclaw.mjs"} {
		p.write(p.inHome(file), "")
	}
	for folder, code := range map[string]string{
		p.state.Path("skills/s"): "", p.inHome("pkg/skills/s"): "",
		p.inHome("project/skills/s"): outside, p.inHome("prod/skills/s"): outside,
		p.inHome("pkg/custodian-skills/s"): "", p.inHome("project/custodian-skills/s"): outside,
		p.state.Path("agents/a/agent/workshop-skills/s"): "", p.state.Path("agents/b/agent/workshop-skills/s"): outside,
	} {
		p.write(folder+"/SKILL.md", "")
		p.want(code, opening("read", folder+"/notes/a.md"))
		p.want(outside, opening("write", folder+"/SKILL.md"))
	}
}

func TestABoundAgentReadsOpenClawsManual(t *testing.T) {
	p := newChat(t, `{never: ["~/prod"], agents: {a: {}}}`)
	for _, name := range []string{"pkg/openclaw.mjs", "prod/openclaw.mjs", "project/package.json"} {
		p.write(p.inHome(name), "")
	}
	p.want("", opening("read", p.inHome("pkg/docs/gateway/index.md")))
	p.want(outside, opening("write", p.inHome("pkg/docs/index.md")))
	for _, name := range []string{"pkg/dist/index.js", "prod/docs/index.md", "project/docs/index.md"} {
		p.want(outside, opening("read", p.inHome(name)))
	}
}

func TestAMistakeInTheGrantsRefusesCallsAndEndsNoRun(t *testing.T) {
	p := newPlugin(t)
	p.write(grants.Path(p.state), "{agents: {\na: {read: 'notes'}}}")
	if answer := p.begin(); !answer.Allow {
		t.Fatal(answer)
	}
	p.want("line 2", opening("read", "x"))
	p.want("", Call{Tool: "workboard_comment", Params: report.Params})
	p.write(grants.Path(p.state), "{agents: {\na: {read: '~/notes'}}}")
	time.Sleep(maxAge)
	p.want("", opening("read", "x"))
}

func TestARuleOfTheOperatorsOptsInToChats(t *testing.T) {
	p := newChat(t, `{agents: {a: {}}}`)
	p.write(p.state.Path("remit/policy/cards.rego"), "package custom.call.cards\ndeny contains \"no\"")
	p.want("", opening("write", "x"))
	p.write(p.state.Path("remit/policy/all.rego"),
		"package custom.call.all\nevery_session := true\ndeny contains \"no\" if input.call.tool == \"write\"")
	time.Sleep(maxAge)
	p.want("custom.all", opening("write", "x"))
	p.want("", opening("read", "x"))
}

func TestRefusalsAreGroupedByFolderWithTheirLine(t *testing.T) {
	p := newChat(t, `{agents: {a: {}}}`)
	p.mode = record.ModeObserve
	for _, call := range []Call{
		opening("read", "~/my docs/1"), opening("read", "~/my docs/2"), opening("read", "~/lib/1"),
		opening("write", "~/lib/2"),
	} {
		p.want("--for 2h`", call)
	}
	p.want(outside, opening("write", "~/.bashrc"))
	p.stop()
	listing, err := record.ListGrouped(t.Context(), p.state, record.Filter{Allow: new(false), Limit: 1})
	must(t, err)
	var lines []string
	for _, group := range listing.Groups {
		_, line, _ := strings.Cut(group.Line, "remit ")
		lines = append(lines, fmt.Sprint(len(group.Decisions), " ", cmp.Or(line, group.Folder)))
	}
	want := []string{
		"1 " + p.inHome(".bashrc"),
		"2 grant a --write " + p.inHome("lib") + " --for 2h", "2 grant a --read '" + p.inHome("my docs") + "' --for 2h",
	}
	if !slices.Equal(lines, want) || len(listing.Decisions) != 1 || !listing.More {
		t.Errorf("%q, want %q: %+v", lines, want, listing)
	}
}

var nested = []string{"p", "p/q", "p/q/r", "p/q/r/s", "p/qq", "t"}

// The test has its own copy of the rule, in the words of the manual.
func TestTheLongestPathDecidesAndTheRefusalsGrantIsEnough(t *testing.T) {
	p := newChat(t, "{}")
	rapid.Check(t, func(rt *rapid.T) {
		lists := map[string][]string{}
		for _, list := range []string{"never", "read", "write"} {
			lists[list] = []string{}
			for _, folder := range rapid.SliceOfN(rapid.SampledFrom(nested), 0, 3).Draw(rt, list) {
				lists[list] = append(lists[list], p.inHome(folder))
			}
		}
		p.restartWith(lists)
		var refused []Call
		for _, folder := range nested {
			file, decides := p.inHome(folder+"/file"), decidingList(lists, p.inHome(folder))
			for tool, want := range map[string]bool{"read": decides != "never", "write": decides == "write"} {
				if answer := p.call(opening(tool, file)); answer.Allow != want {
					rt.Fatalf("%s %s under %v gave %+v", tool, file, lists, answer)
				} else if !want {
					refused = append(refused, opening(tool, file))
				}
			}
		}
		if refused == nil {
			return
		}
		slices.SortFunc(refused, func(a, b Call) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		call := rapid.SampledFrom(refused).Draw(rt, "call")
		_, line, _ := strings.Cut(p.call(call).Message, "remit grant a --")
		words := strings.Fields(line)
		lists[words[0]] = append(lists[words[0]], words[1])
		p.restartWith(lists)
		p.want("", call)
	})
}

func (p *plugin) restartWith(lists map[string][]string) {
	entry := map[string][]string{"read": lists["read"], "write": lists["write"]}
	text, err := json.Marshal(map[string]any{"never": lists["never"], "agents": map[string]any{"a": entry}})
	must(p.t, err)
	p.stop()
	p.write(grants.Path(p.state), string(text))
	p.start()
}

func decidingList(lists map[string][]string, folder string) string {
	for above := range hostpath.Upwards(folder) {
		for _, list := range []string{"write", "read", "never"} {
			if slices.Contains(lists[list], above) {
				return list
			}
		}
	}
	return "never"
}
