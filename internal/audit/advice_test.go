package audit_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
)

// bare is an installation with that config, and no board, plugin or engine.
func bare(t *testing.T, config string) *installation {
	in := install(t, "")
	if err := os.Remove(in.Path("state/" + statedir.BoardDB)); err != nil {
		t.Fatal(err)
	}
	in.reconfigure(in.Config, config)
	in.Config = strings.ReplaceAll(config, "$ROOT", in.Root)
	return in
}

func withCode(result audit.Result, code string) []audit.Finding {
	return slices.DeleteFunc(slices.Clone(result.Findings), func(f audit.Finding) bool { return f.Code != code })
}

func TestNoAdviceAboutABoardThatIsOff(t *testing.T) {
	const config = `{plugins: {%s}, tools: {codeMode: false}, agents: {entries: {
		host: {default: true, workspace: "$ROOT/h", tools: {allow: ["exec"]}},
		x: {workspace: "$ROOT/x", tools: {allow: ["read", "workboard_create"]}}}}}`
	unconfined := []string{"sandbox.off host", "sandbox.off x"}
	for plugins, more := range map[string][]string{
		``:                                       nil,
		`entries: {workboard: {enabled: false}}`: nil,
		`deny: ["workboard"], entries: {workboard: {enabled: true}}`: nil,
		`entries: {workboard: {enabled: true}}`:                      {"plugin.absent config", "access.escalation x"},
	} {
		t.Run(plugins, func(t *testing.T) {
			t.Parallel()
			in := bare(t, fmt.Sprintf(config, plugins))
			in.wantFindings(in.audit(""), slices.Concat(unconfined, more)...)
		})
	}
}

func TestOnlyAnEngineInUseIsMissed(t *testing.T) {
	for mode, want := range map[string]bool{"off": false, "non-main": true} {
		e := bare(t, fmt.Sprintf(`{agents: {defaults: {sandbox: {mode: %q}}}}`, mode)).audit("").Evidence
		if e.Partial != want || strings.Contains(fmt.Sprint(e.NotSeen), "Docker") != want {
			t.Errorf("with mode %s: partial %t, not seen %q", mode, e.Partial, e.NotSeen)
		}
	}
}

// commenter is an installation in which each of these tools takes agent x to an unrestricted card.
func commenter(t *testing.T, tools string) *installation {
	in := install(t, hostAgent+boxed(tools, ""))
	in.Store(t, openCard("open", "host"), openCard("x1", "x"), openCard("x2", "x"))
	return in
}

const twoTools = `"workboard_comment", "workboard_proof"`

func TestOneCutIsOneFinding(t *testing.T) {
	in := commenter(t, twoTools)
	found := withCode(in.audit(""), "access.escalation")
	if len(found) != 1 || found[0].Subject.Key() != "agent:x" || len(found[0].Parts) != 2 ||
		found[0].Fix != "Add workboard_comment, workboard_proof to `tools.deny` of agent x." {
		t.Fatalf("got %+v", found)
	}
	in.reconfigure(`ws/x", tools: {`, `ws/x", tools: {deny: [`+twoTools+`], `)
	if left := withCode(in.audit(""), "access.escalation"); len(left) != 0 {
		t.Errorf("after following the advice: %+v", left)
	}
}

func TestAcceptedStepsStayAcceptedAndCoverNoOther(t *testing.T) {
	in := commenter(t, twoTools)
	ways := in.accept()

	// A report and suppressions that name each step by itself, as stored ones may.
	apart := in.audit("")
	apart.Triage(audit.Suppressions{}, nil)
	var singles []audit.Finding
	for f := range audit.Singles(apart.Findings) {
		singles = append(singles, *f)
	}
	apart.Findings = singles
	for way, open := range in.acceptAll(apart) {
		ways[way+" of each step"] = open
	}

	same := in.audit("")
	in.reconfigure(twoTools, twoTools+`, "workboard_link"`)
	more := in.audit("")
	for way, open := range ways {
		if got := open(same); got != nil {
			t.Errorf("%s leaves %v open", way, got)
		}
		if got := open(more); !slices.Equal(got, []string{"access.escalation"}) {
			t.Errorf("with a further tool, %s leaves %v open", way, got)
		}
	}
}

func TestManySendersAreOneSetting(t *testing.T) {
	agents := hostAgent
	for _, id := range []string{"p", "q", "r", "s"} {
		agents += id + strings.Replace(kept(`"sessions_send"`, ""), "ws/x", "ws/x"+id, 1)
	}
	in := install(t, agents)
	found := withCode(in.audit(""), "access.escalation")
	if len(found) != 1 || len(found[0].Parts) != 4 || !strings.Contains(found[0].Fix, "tools.agentToAgent.enabled") {
		t.Fatalf("got %+v", found)
	}
	in.reconfigure("\ttools: {", "tools: {agentToAgent: {enabled: false},")
	if left := withCode(in.audit(""), "access.escalation"); len(left) != 0 {
		t.Errorf("after following the advice: %+v", left)
	}
}

func TestNoFixTakesAnAgentsWorkspace(t *testing.T) {
	// The sandboxed workers of x write the instructions that its main session reads on the host.
	in := install(t, `x: {workspace: "$ROOT/ws/x", sandbox: {mode: "non-main"}}`)
	in.Store(t, openCard("x1", "x"))
	found := withCode(in.audit(""), "access.escalation")
	if len(found) != 1 || !strings.HasPrefix(found[0].Fix, "Give the other sessions of agent x no more") {
		t.Fatalf("got %+v", found)
	}
	in.reconfigure("non-main", "all")
	if left := withCode(in.audit(""), "access.escalation"); len(left) != 0 {
		t.Errorf("after following the advice: %+v", left)
	}
}

func TestAChangedSettingIsOneFinding(t *testing.T) {
	in := install(t, "", gatecase.Entry{Dir: "ws/b"})
	in.engine = testenv.Engine(t)
	in.serveGateway("enforce")
	in.reconfigure("a: {", `a: {sandbox: {docker: {containerPrefix: "changed-"}}, `)
	in.Store(t, cardAt("second", in.Path("ws/a"), in.Path("ws/a")))
	in.runSandbox("one", workerOf("sound"))
	in.runSandbox("two", workerOf("second"))
	in.reconfigure("a: {", `a: {sandbox: {mode: "off"}, `)

	result := in.audit("")
	in.wantFindings(result, "sandbox.off a", "container.stale one", "container.stale two")
	if stale := withCode(result, "container.stale"); len(stale) != 1 || stale[0].Subject.Key() != "agent:a" {
		t.Errorf("got %+v", stale)
	}
	for _, access := range in.audit("/srv").Access {
		if access.Holder.Kind == "container" && in.name(access.Holder) != "" {
			text, _ := json.Marshal(access)
			t.Errorf("a container gains by its own agent's workspace: %s", text)
		}
	}
}

// Each case follows the advice of sandbox.off to the letter, on an agent with OpenClaw's defaults.
func TestTheAdviceConfinesAnAgentAndLeavesItItsWorkspace(t *testing.T) {
	const config = `{agents: {entries: {x: {default: true, workspace: "$ROOT/x", model: "anthropic/m", MORE}}}}`
	in := bare(t, strings.Replace(config, "MORE", "", 1))
	fix := withCode(in.audit(""), "sandbox.off")[0].Fix
	advised := regexp.MustCompile("add (.*) to its `tools.deny`; set its `tools.fs.workspaceOnly` to true; " +
		"set its `tools.codeMode.executor` to `quickjs`. Or run its commands in .*`all`, its `sandbox.scope` to `session` " +
		"and its `sandbox.workspaceAccess` to `rw`; set its `tools.codeMode.executor` to `quickjs`. Or ")
	match := advised.FindStringSubmatch(fix)
	if match == nil {
		t.Fatal(fix)
	}
	denied, _ := json.Marshal(strings.Split(match[1], ", "))
	for _, settings := range []string{
		fmt.Sprintf(`tools: {deny: %s, fs: {workspaceOnly: true}, codeMode: {executor: "quickjs"}}`, denied),
		`sandbox: {mode: "all", scope: "session", workspaceAccess: "rw"}, tools: {codeMode: {executor: "quickjs"}}`,
	} {
		in.reconfigure(`"anthropic/m", `, `"anthropic/m", `+settings)
		if left := in.audit("").Findings; len(left) != 0 || in.ways("home/.ssh") != "" {
			t.Errorf("with %s: %+v, and ~/.ssh is held by %q", settings, left, in.ways("home/.ssh"))
		}
		if !slices.ContainsFunc(in.audit("x").Access, func(a audit.Access) bool { return a.Writable }) {
			t.Errorf("with %s, the agent cannot write its workspace", settings)
		}
	}
}
