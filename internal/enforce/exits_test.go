package enforce

import (
	"os"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/grants"
)

const (
	unconfined = "call.unconfined"
	entryOfA   = `{never: "~/lib/prod", agents: {a: {read: "~/lib"}}}`
	inDocker   = `sandbox: {mode: "all", workspaceAccess: "rw"}, tools: {codeMode: false}`
)

// given is a call with options, each written as param=text.
func given(tool string, options ...string) Call {
	call := Call{Tool: tool}
	for _, option := range options {
		param, text, _ := strings.Cut(option, "=")
		call.Options = append(call.Options, Option{Param: param, Type: "string", Text: text})
	}
	return call
}

func elevating(text string) Call {
	return Call{Tool: "exec", Options: []Option{{Param: "elevated", Type: "boolean", Text: text}}}
}

// wantWords makes a call that is refused as unconfined, in those words.
func (p *plugin) wantWords(call Call, words ...string) {
	p.t.Helper()
	for _, word := range append(words, unconfined) {
		p.want(word, call)
	}
}

func TestABoundAgentIsRefusedWhatCannotBeBounded(t *testing.T) {
	p := newChat(t, entryOfA)
	for _, c := range []struct{ refused, twin Call }{
		{command, given("web_fetch")},
		{given("process"), given("sessions_list")},
		{given("terminal"), given("message")},
		{given("nodes"), given("tts")},
		{given("file_write"), given("memory_search")},
		{given("github_publish"), given("github_identity_status")},
		{given("lobster"), given("tavily_search")},
		{Call{Tool: "exec", Kind: "code_mode_exec"}, given("tool_call")},
		{given("wait"), given("tool_search_code")},
		{given("gateway", "action=config.get"), given("gateway", "action=config.schema.lookup")},
		{given("gateway", "action=update.run"), given("session_status")},
		{given("secrets", "action=list"), given("secrets", "action=request")},
		{given("skill_workshop", "action=create", "target=personal"), given("skill_workshop", "action=create")},
		{given("skill_workshop", "action=share", "skillId=1"), given("skill_workshop", "action=read", "skillId=1")},
		{given("automations", "**.kind=every", "**.kind=Script"), given("automations", "**.kind=agentTurn")},
		{given("automations", "**.command=sh"), given("automations", "**.command=")},
		{given("cron", "**.script=json({})"), given("cron", "**.kind=systemEvent")},
		{given("automations", "**.fallbacks=claude-cli/opus"), given("automations", "**.model=anthropic/opus")},
		{given("sessions_spawn", "model=claude-cli/opus"), given("sessions_spawn", "model=anthropic/opus")},
		{given("session_status", "model=claude-cli/opus"), given("session_status", "model=default")},
		{given("browser", "**.url=file:///etc/passwd"), given("browser", "**.url=https://example.com/file:")},
		{given("browser", "**.targetUrl=\x01F\tiLe:/etc"), given("browser", "**.targetUrl=HTTP://example.com")},
		{given("browser", "**.url=view-source:https://example.com"), given("browser", "**.url=**/done")},
		{given("browser", "**.url=about:blank", "**.url=about:version"), given("browser", "**.url=about:blank")},
		{given("browser", "paths=media/inbound/../../a"), given("browser", "paths=media/inbound/a.png")},
		{given("browser", "action=importprofile"), given("browser", "action=snapshot")},
		{given("canvas", "target=file:///etc"), given("canvas", "url=https://example.com")},
		{given("glob", "pattern={a,/etc}/*"), given("glob", "pattern={a,b}/**/*.go")},
		{given("glob", "pattern=*/../../*"), given("glob", "pattern=*.*")},
		{opening("grep", "~/lib"), opening("grep", "~/lib/docs")},
	} {
		p.want(unconfined, c.refused)
		p.want("", c.twin)
	}
	p.wantWords(command, "remit confine a`", "grant a --host --for 2h`")
	p.wantWords(Call{Tool: "exec", Kind: "code_mode_exec"}, "quickjs")
}

func TestOnlyABoundAgentLosesTools(t *testing.T) {
	p := newChat(t, `{never: "~/prod", agents: {a: {host: true}}}`)
	for _, call := range []Call{command, given("lobster"), given("browser", "**.url=file:///etc")} {
		p.want("", call)
	}
	p.restartUnder(`{never: "~/prod"}`)
	p.wantWords(command, "grant a --host --keep --for 2h`")
}

func TestTheFilesOfEveryToolAreHeldToTheGrants(t *testing.T) {
	p := newChat(t, entryOfA)
	for _, tool := range []string{"browser", "canvas", "feishu_doc"} {
		p.want(outside, Call{Tool: tool, Paths: []string{"~/lib/prod/key"}})
		p.want("", Call{Tool: tool, Paths: []string{"~/lib/docs/key"}})
	}
}

func TestASearchWithNoPathIsOfTheWorkingFolder(t *testing.T) {
	p := newChat(t, entryOfA)
	p.want("", given("grep"))
	p.restartUnder(`{never: "~/a/secrets"}`)
	p.want(unconfined, given("grep"))
}

func TestACommandIsAllowedWhileItStaysInItsSandbox(t *testing.T) {
	p := newChat(t, entryOfA)
	p.configure(inDocker)
	for _, call := range []Call{command, given("process"), given("exec", "host=sandbox", "node="), elevating("false")} {
		p.want("", call)
	}
	for _, call := range []Call{given("exec", "host=gateway"), given("exec", "node=mac"), elevating("true")} {
		p.want(unconfined, call)
	}
}

func TestSettingsThatLetACommandOutOfItsSandbox(t *testing.T) {
	bind := func(spec string) string { return `sandbox: {mode: "all", docker: {binds: ["HOME/` + spec + `"]}}` }
	for settings, words := range map[string][]string{
		`sandbox: {mode: "all"}, tools: {exec: {host: "gateway"}}`: {"exec host", "--host"},
		`sandbox: {mode: "all", backend: "ssh"}`:                   {"kind of sandbox"},
		`sandbox: {mode: "all"}, model: "claude-cli/opus"`:         {"runtime"},
		`sandbox: {mode: "non-main"}`:                              {"on the host"},
		bind("lib:/lib2:ro"):                                       {"mounts more", "--host"},
		bind("lib/docs:/docs"):                                     {"mounts more", "--write"},
		bind("lib/docs:/docs:ro"):                                  nil,
	} {
		t.Run(settings, func(t *testing.T) {
			p := newChat(t, entryOfA)
			p.configure(strings.ReplaceAll(settings, "HOME", p.state.UserHome))
			if words == nil {
				p.want("", command)
			} else {
				p.wantWords(command, words...)
			}
		})
	}
}

// set gives the config more top-level settings.
func (p *plugin) set(settings string) {
	p.write(p.state.ConfigPath, strings.Replace(p.read(p.state.ConfigPath), "{", "{"+settings+", ", 1))
}

func TestASandboxOnASessionsOwnFolderMustKeepToTheGrants(t *testing.T) {
	p := newChat(t, `{agents: {a: {write: "~/lib"}}}`)
	p.configure(`sandbox: {mode: "all", workspaceAccess: "rw"}`)
	for folder, code := range map[string]string{"~/lib": "", "~/prod": "call.unconfined"} {
		p.session.RunID = folder
		p.storeSession(p.session.Key, `{"spawnedCwd": "`+folder+`"}`)
		p.want(code, command)
	}
}

func TestACommandMustDeclineAnElevationThatItWouldGetByDefault(t *testing.T) {
	p := newChat(t, entryOfA)
	p.configure(inDocker)
	p.set(`tools: {elevated: {allowFrom: {webchat: ["*"]}}}`)
	p.wantWords(command, "`elevated: false`")
	p.want(unconfined, given("exec", "elevated=false"))
	p.want("", elevating("false"))
}

func TestOnlyARemoteServersToolsAreAllowed(t *testing.T) {
	p := newChat(t, entryOfA)
	p.set(`mcp: {servers: {far: {url: "https://example.com"}, far__b: {command: "x"}, near: {url: "http://localhost"}}}`)
	for tool, code := range map[string]string{
		"far__get": "", "mcp__far__get": "", "near__get": unconfined, "far__b__get": unconfined, "farm__get": unconfined,
	} {
		p.want(code, given(tool))
	}
}

func TestMemoryIsSearchedOnlyWhereTheGrantsGiveAllOfIt(t *testing.T) {
	p := newChat(t, entryOfA)
	p.set(`memory: {search: {extraPaths: ["~/team"]}}`)
	p.wantWords(given("memory_search"), "--read")
	p.want(unconfined, given("memory_get", "path=memory/../../team/a.md"))
	p.want("", given("memory_get", "path=memory/2027-01-02.md"))
	p.want("", given("memory_get", "path=MEMORY.md"))
	p.restartUnder(`{agents: {a: {read: "~/team"}}}`)
	p.want("", given("memory_search"))
	p.want("", given("memory_get", "path=../team/a.md"))
}

func TestTheWikiNeedsTheFoldersThatItsConfigNames(t *testing.T) {
	p := newChat(t, entryOfA)
	p.want("", given("wiki_apply"))
	config := p.read(p.state.ConfigPath)
	for settings, code := range map[string]string{
		`vault: {path: "~/lib/docs"}`:                                      "--write",
		`vault: {path: "~/a/wiki"}`:                                        "",
		`vaultMode: "unsafe-local", unsafeLocal: {paths: ["~/lib"]}`:       unconfined,
		`vaultMode: "unsafe-local", unsafeLocal: {paths: ["~/lib/pages"]}`: "",
	} {
		p.write(p.state.ConfigPath, config)
		p.set(`plugins: {entries: {"memory-wiki": {config: {` + settings + `}}}}`)
		p.want(code, given("wiki_apply"))
	}
}

func TestAJobThatRunsCodeIsNeitherChangedNorStarted(t *testing.T) {
	p := newChat(t, entryOfA)
	p.write(p.state.Path(statedir.SharedDB), "")
	db, err := sqlite.Open(t.Context(), p.state.Path(statedir.SharedDB), nil)
	must(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), `CREATE TABLE cron_jobs (job_id, name, agent_id, enabled, payload_kind, job_json);
		INSERT INTO cron_jobs VALUES ('off', '', 'a', 0, 'command', '{}'), ('turn', '', 'a', 1, 'agentTurn', '{}'),
			('watch', '', 'a', 1, 'agentTurn', '{"trigger": {"script": "x"}}')`)
	must(t, err)
	p.want(unconfined, given("automations", "action=update", "jobId=off"))
	p.want(unconfined, given("automations", "action=run", "id=watch"))
	p.want("", given("automations", "action=remove", "jobId=off"))
	p.want("", given("automations", "action=run", "jobId=turn"))
}

func (p *plugin) read(path string) string {
	text, err := os.ReadFile(path)
	must(p.t, err)
	return string(text)
}

func (p *plugin) restartUnder(text string) {
	p.stop()
	p.write(grants.Path(p.state), text)
	p.start()
}
