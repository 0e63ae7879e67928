package enforce

import (
	"fmt"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/internal/testenv"
)

const escalates = "call.escalates"

// newTeam has agents on the host with the workspaces ~/a, ~/b and ~/c, and speaks as the main session of the first.
func newTeam(t *testing.T, granted string) *plugin {
	p := newPlugin(t)
	p.staff("")
	p.write(grants.Path(p.state), "{version: 1, "+granted+"}")
	p.session = Session{Key: "agent:a:main", RunID: "turn"}
	return p
}

// staff gives every agent of the team the same settings.
func (p *plugin) staff(settings string) {
	p.write(p.state.ConfigPath, fmt.Sprintf(`{gateway: {port: %d}, tools: {alsoAllow: ["workboard"]},
		agents: {ownership: "explicit", entries: {a: {workspace: "~/a", %[2]s}, b: {workspace: "~/b", %[2]s},
			c: {workspace: "~/c", %[2]s}}}}`, testenv.FreePort(p.t), settings))
}

// calling reads a call such as "sessions_send agentId=b".
func calling(line string) Call {
	words := strings.Fields(line)
	call := Call{Tool: words[0], Params: map[string]string{}}
	for _, pair := range words[1:] {
		name, value, _ := strings.Cut(pair, "=")
		if strings.HasPrefix(name, "**.") {
			call.Options = append(call.Options, Option{Param: name, Type: "string", Text: value})
		} else {
			call.Params[name] = value
		}
	}
	return call
}

// wantAll takes each call with some words of its refusal, or with none if it is allowed.
func (p *plugin) wantAll(calls map[string]string) {
	p.t.Helper()
	for line, words := range calls {
		p.want(words, calling(line))
	}
}

func (p *plugin) execute(database, statement string) {
	path := p.state.Path(database)
	db, err := sqlite.Open(p.t.Context(), path, nil)
	must(p.t, err)
	defer db.Close()
	_, err = db.ExecContext(p.t.Context(), statement)
	must(p.t, err)
}

func (p *plugin) addCard(id, agent, automation string) {
	p.execute(statedir.BoardDB, fmt.Sprintf(`INSERT INTO workboard_cards (id, agent_id, status, automation_json,
		board_id, title, priority, position, created_at, updated_at)
		VALUES ('%s', '%s', 'todo', '%s', 'default', 't', 'normal', 0, 0, 0)`, id, agent, automation))
}

// spawned stores the session agent:AGENT:subagent:1 as that parent's.
func (p *plugin) spawned(agent, parent string) {
	database := "agents/" + agent + "/agent/openclaw-agent.sqlite"
	must(p.t, sqlite.CreateEmpty(p.state.Path(database)))
	p.execute(database, fmt.Sprintf(`CREATE TABLE %[1]s (session_key, entry_json);
		INSERT INTO %[1]s VALUES ('agent:%s:subagent:1', '{"spawnedBy": %q}')`, release.Newest().SessionTable, agent, parent))
}

func TestALeadSpawnsItsTeam(t *testing.T) {
	for name, c := range map[string]struct{ granted, refusal string }{
		"only never":         {`never: ["~/prod"]`, ""},
		"covered":            {`agents: {a: {write: ["~/b", "~/site"]}, b: {write: ["~/site/css"]}}`, ""},
		"may ask":            {`agents: {a: {mayAsk: "b"}, b: {write: "~/prod"}}`, ""},
		"only read":          {`agents: {a: {read: "~/b"}, b: {}}`, "grant a --may-ask b --for 2h"},
		"expired":            {`agents: {a: {mayAsk: [{agent: "b", until: "2020-01-01"}]}, b: {}}`, escalates},
		"an unbound agent":   {`agents: {a: {write: "~"}}`, "agent b reaches more than you"},
		"what never hides":   {`never: ["~/prod"], agents: {b: {read: "~/prod"}}`, "a --may-ask b --keep --for 2h"},
		"one who asks on":    {`agents: {a: {write: "~/b"}, b: {mayAsk: "c"}, c: {}}`, "can pass work to agent c"},
		"one whom both ask":  {`agents: {a: {write: "~/b", mayAsk: "c"}, b: {mayAsk: "c"}, c: {}}`, ""},
		"one who asks back":  {`agents: {a: {write: "~/b"}, b: {mayAsk: "a"}}`, ""},
		"one who is trusted": {`never: ["~/prod"], agents: {b: {host: true}}`, escalates},
	} {
		t.Run(name, func(t *testing.T) {
			p := newTeam(t, c.granted)
			p.addCard("theirs", "b", `{"workspaceAccess":{"unrestricted":true}}`)
			p.wantAll(map[string]string{
				"sessions_spawn agentId=b":              c.refusal,
				"sessions_send sessionKey=agent:b:main": c.refusal,
				"workboard_comment id=theirs":           c.refusal,
				"workboard_create agentId=b":            c.refusal,
				"automations action=add **.agentId=b":   c.refusal,
				"sessions_spawn":                        "",
				"workboard_create agentId=a":            "",
			})
		})
	}
}

func TestEveryNameOfASessionIsJudged(t *testing.T) {
	p := newTeam(t, `agents: {a: {write: "~/c"}, b: {}, c: {}}`)
	p.addCard("theirs", "b", `{}`)
	p.addCard("covered", "c", `{}`)
	const doubt = "by its whole sessionKey"
	p.wantAll(map[string]string{
		"sessions_send sessionKey=main":                                       "",
		"sessions_send sessionKey=current":                                    "",
		"sessions_send sessionKey=agent:a:irc:group:x":                        "",
		"sessions_send sessionKey=AGENT:B:Main":                               "agent b reaches",
		"sessions_send sessionKey=agent:b:main agentId=a":                     "agent b reaches",
		"sessions_send sessionKey=irc:group:x agentId=a":                      doubt,
		"sessions_send sessionKey=0b0e7a4e-52a1-4a0e-9d57-1d6f3c1f7a10":       doubt,
		"sessions_send label=review":                                          doubt,
		"sessions_send label=review agentId=c":                                "",
		"sessions_send label=review agentId=b":                                "agent b reaches",
		"sessions_send agentId=c":                                             "",
		"sessions_send agentId=b":                                             "agent b reaches",
		"sessions_send sessionKey=agent:b:subagent:workboard-default-theirs":  "card theirs of agent b",
		"sessions_send sessionKey=agent:c:subagent:workboard-default-covered": "",
		"sessions_send sessionKey=agent:b:subagent:workboard-default-gone":    escalates,
		"sessions_send sessionKey=agent:c:acp:1":                              "ACP harness",
		"workboard_create":                                                    "Name the card's agent",
		"workboard_block id=theirs":                                           "card theirs of agent b",
		"workboard_block id=covered":                                          "",
	})
}

func TestATargetInDoubtIsAllowedWhereNobodyReachesMore(t *testing.T) {
	p := newTeam(t, `never: ["~/prod"]`)
	p.wantAll(map[string]string{"sessions_send label=review": "", "workboard_create": ""})
}

func TestListingAndReadingHandNothingOver(t *testing.T) {
	p := newTeam(t, `agents: {a: {}}`)
	p.addCard("theirs", "b", `{}`)
	for _, line := range []string{
		"sessions_list agentId=b", "sessions_history sessionKey=agent:b:main", "subagents action=cancel",
		"workboard_read id=theirs", "workboard_list agentId=b", "workboard_dispatch", "suggest_task cwd=/",
		"conversations_send", "automations action=list agentId=b",
	} {
		p.want("", calling(line))
	}
}

func TestAScheduleIsJudgedByTheAgentOfItsJob(t *testing.T) {
	p := newTeam(t, `agents: {a: {}}`)
	must(t, sqlite.CreateEmpty(p.state.Path(statedir.SharedDB)))
	p.execute(statedir.SharedDB, `CREATE TABLE cron_jobs (job_id, agent_id); PRAGMA user_version = 18;
		INSERT INTO cron_jobs VALUES ('own', 'a'), ('theirs', 'b')`)
	p.wantAll(map[string]string{
		"automations action=add **.sessionTarget=isolated":             "",
		"automations action=add **.sessionTarget=session:agent:b:main": escalates,
		"automations action=add **.agentId=b **.agentId=a":             escalates,
		"automations action=wake **.sessionKey=agent:b:main":           escalates,
		"automations action=update jobId=own":                          "",
		"automations action=update jobId=theirs":                       escalates,
		"cron action=update id=own **.agentId=b":                       escalates,
	})
}

func TestASubagentsFolderIsAPathThatTheCallOpens(t *testing.T) {
	p := newTeam(t, `agents: {a: {read: "~/site", mayAsk: "b"}, b: {write: "~/prod"}}`)
	p.wantAll(map[string]string{
		"sessions_spawn cwd=~/site":           "",
		"sessions_spawn cwd=~/prod":           outside,
		"sessions_spawn cwd=~/site/../prod":   outside,
		"sessions_spawn cwd=~/prod agentId=b": "",
		"sessions_spawn cwd=~/c agentId=b":    outside,
		"sessions_spawn cwd=site":             "absolute path in cwd",
		"sessions_spawn projectId=p":          "absolute path in cwd",
	})
}

func TestASubagentReportsToItsParent(t *testing.T) {
	p := newTeam(t, `agents: {a: {}}`)
	p.spawned("a", "agent:b:irc:group:x")
	report := calling("sessions_send sessionKey=agent:b:irc:group:x")
	p.want(escalates, report)
	p.session.Key = "agent:a:subagent:1"
	p.want("", report)
	p.want(escalates, calling("sessions_send sessionKey=agent:b:main"))
}

func TestAParentSteersTheSubagentThatItMaySpawn(t *testing.T) {
	p := newTeam(t, `agents: {a: {write: "~/b"}}`)
	p.staff(`sandbox: {mode: "non-main", workspaceAccess: "rw"}, tools: {codeMode: false}`)
	p.spawned("b", "agent:a:main")
	p.wantAll(map[string]string{
		"sessions_spawn agentId=b":                    "",
		"sessions_send sessionKey=agent:b:subagent:1": "",
		"sessions_send sessionKey=agent:b:subagent:2": escalates,
		"sessions_send sessionKey=agent:b:main":       escalates,
	})
}

func TestAMessageMayBeAnsweredInTheTurnThatItBegan(t *testing.T) {
	p := newTeam(t, `agents: {a: {}}`)
	p.session.SentBy = "agent:b:main"
	p.begin()
	p.session.SentBy = ""
	reply := calling("sessions_send sessionKey=agent:b:main")
	p.want("", reply)
	p.want(escalates, calling("sessions_send sessionKey=agent:b:irc:group:x"))
	p.want(escalates, calling("sessions_spawn agentId=b"))
	p.session.RunID = "later"
	p.want(escalates, reply)
}

func TestCardsAreComparedByWhatTheirWorkersReach(t *testing.T) {
	p := newPlugin(t)
	p.staff(`tools: {fs: {workspaceOnly: true}, allow: ["read", "write", "workboard"]}`)
	operators := fmt.Sprintf(`"workspaceAccess":{"roots":[%q,%q],"writable":true}`, p.host("a"), p.host("b"))
	p.addCard("own", "a", "{"+operators+"}")
	p.addCard("open", "a", `{"workspaceAccess":{"unrestricted":true}}`)
	p.addCard("elsewhere", "a", fmt.Sprintf(`{"workspace":{"kind":"dir","path":%q}}`, p.host("site")))
	p.addCard("theirs", "b", "{"+operators+"}")
	p.wantAll(map[string]string{
		"workboard_comment id=own":       "",
		"workboard_comment id=open":      "",
		"workboard_comment id=early":     "",
		"workboard_comment id=elsewhere": "card elsewhere of agent a reaches more",
		"workboard_comment id=theirs":    "card theirs of agent b reaches more",
	})
	if refusal := p.call(calling("workboard_comment id=theirs")); strings.Contains(refusal.Message, "--may-ask") {
		t.Errorf("an agent that is not bound is told: %s", refusal.Message)
	}
	p.write(grants.Path(p.state), `{version: 1, agents: {a: {host: true, mayAsk: "b"}}}`)
	p.want("", calling("workboard_comment id=theirs"))
}

func TestWorkspacesInTheStateDirectoryKeepNoTeamApart(t *testing.T) {
	p := newTeam(t, `never: ["~/.ssh"]`)
	p.write(p.state.ConfigPath, fmt.Sprintf(`{gateway: {port: %d}, agents: {entries: {a: {default: true}, b: {}}}}`,
		testenv.FreePort(t)))
	p.wantAll(map[string]string{"sessions_spawn agentId=b": "", "sessions_send agentId=b": ""})
	p.session.Key = "agent:b:main"
	p.want("", calling("sessions_send agentId=a"))
}
