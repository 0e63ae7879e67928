//go:build e2e && unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/damage"
	"github.com/remit/remit/internal/testenv/livegateway"
	"github.com/remit/remit/internal/testenv/recorded"
)

// Each script in testdata/fixes causes findings, pastes the commands that remit prints for them into a
// shell, and sees them go. Then every command that the sources advise must have been among those.
func TestEveryAdvisedCommandCuresItsFinding(t *testing.T) {
	t.Parallel()
	scripts, err := filepath.Glob(filepath.Join("testdata", "fixes", "*.txtar"))
	check(t, err)
	all := &cures{}
	t.Cleanup(func() { // the scripts run in parallel, and have ended by now
		if all.finished == len(scripts) {
			wantAllFollowed(t, all.proven)
		}
	})
	commands := map[string]func(*testscript.TestScript, bool, []string){}
	for name, command := range map[string]func(*operator, []string){
		"sees": (*operator).sees, "reads": (*operator).reads, "follow": (*operator).follow, "gone": (*operator).gone,
		"config": (*operator).config, "sql": (*operator).sql, "sound": (*operator).sound, "repairs": (*operator).repairs,
		"legacy": (*operator).legacy, "keep": (*operator).keep, "engine": (*operator).engine,
		"container": (*operator).container, "gateway": (*operator).gateway, "recorded": (*operator).recorded,
	} {
		commands[name] = func(ts *testscript.TestScript, _ bool, args []string) {
			o := ts.Value(operatorKey{}).(*operator)
			o.TestScript = ts
			command(o, args)
		}
	}
	testscript.Run(t, testscript.Params{
		Files: scripts, Cmds: commands, WorkdirRoot: testenv.Root(t),
		Setup: func(env *testscript.Env) error { return newOperator(env, all) },
	})
}

type operatorKey struct{}

// soundConfig has two agents that are fit for confined work.
const soundConfig = `{
	"plugins": {"entries": {"workboard": {"enabled": true}}},
	"agents": {
		"ownership": "explicit", "entries": {"a": {"workspace": "$WORK/ws/a"}, "b": {"workspace": "$WORK/ws/b"}},
		"defaults": {"sandbox": {"mode": "all", "scope": "session", "workspaceAccess": "rw"}}
	},
	"tools": {
		"codeMode": {"executor": "quickjs"},
		"sandbox": {"tools": {"allow": ["read", "workboard_heartbeat", "workboard_complete", "workboard_block"]}}
	}
}`

// newOperator gives a script its own installation, with no Gateway and no engine.
func newOperator(env *testscript.Env, all *cures) error {
	t := env.T().(testing.TB)
	t.Cleanup(func() {
		all.Lock()
		defer all.Unlock()
		if !t.Failed() && !t.Skipped() {
			all.finished++
		}
	})
	state := filepath.Join(env.WorkDir, "state")
	env.Values[operatorKey{}] = &operator{t: t, all: all, state: state}
	env.Setenv("PATH", filepath.Dir(testenv.Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	env.Setenv("HOME", testenv.Home(t, state))
	env.Setenv("OPENCLAW_STATE_DIR", state)
	env.Setenv("OPENCLAW_GATEWAY_PORT", strconv.Itoa(testenv.FreePort(t)))
	env.Setenv("DOCKER_HOST", "unix://"+filepath.Join(env.WorkDir, "no-engine.sock"))
	env.Setenv("BOARD_DB", filepath.Join(state, "plugins", "workboard", "workboard.sqlite"))
	for _, folder := range []string{"state", "ws/a", "ws/b"} {
		if err := os.MkdirAll(filepath.Join(env.WorkDir, folder), 0o700); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(state, "openclaw.json"), []byte(os.Expand(soundConfig, env.Getenv)), 0o600)
}

// config FILE makes that the config, with its variables filled in.
func (o *operator) config(args []string) {
	text := os.Expand(o.ReadFile(args[0]), o.Getenv)
	o.Check(os.WriteFile(filepath.Join(o.state, "openclaw.json"), []byte(text), 0o600))
}

// sql DATABASE STATEMENT... writes as another program would. Its parts are joined, so that some can be variables.
func (o *operator) sql(args []string) {
	damage.ExecSQL(o.t, o.MkAbs(args[0]), strings.Join(args[1:], " "))
}

// sound writes the sound state to which the known damage is done.
func (o *operator) sound([]string) { damage.SoundState(o.t, o.state, "2026.6.1") }

// repairs CODE does all known damage of that kind, and follows doctor's advice on it.
func (o *operator) repairs(args []string) {
	for _, c := range damage.Cases {
		if c.Code == args[0] {
			damage.ExecSQL(o.t, filepath.Join(o.state, c.Database()), c.Harm)
		}
	}
	o.sees([]string{args[0], "doctor"})
	o.follow([]string{"remit doctor --repair " + args[0] + "$"})
	o.gone(nil)
}

// legacy NAME replaces the state directory by one of those from which the migration is tested.
func (o *operator) legacy(args []string) {
	o.Check(os.RemoveAll(o.state))
	testenv.CopyDir(o.t, testenv.Testdata("migrate", args[0], "state"), o.state)
}

// recorded ID SCRIPT records a run of agent a, whose one command is that.
func (o *operator) recorded(args []string) {
	run := record.Run{RunID: args[0], Agent: "a", Workspace: o.MkAbs("ws/a")}
	recorded.Run(o.t, statedir.State{Dir: o.state}, run, func() { o.Check(o.Exec("sh", "-ec", "cd ws/a; "+args[1])) })
}

// keep NAME PATTERN puts the first group of a match in stdout into a variable.
func (o *operator) keep(args []string) {
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(o.ReadFile("stdout"))
	if match == nil {
		o.Fatalf("stdout has no %s", args[1])
	}
	o.Setenv(args[0], match[1])
}

// engine gives the installation the test engine.
func (o *operator) engine([]string) { o.Setenv("DOCKER_HOST", testenv.Engine(o.t)) }

// container NAME FLAG... runs one until the end of the script, and narrows later findings to those about it.
func (o *operator) container(args []string) {
	name := args[0]
	o.t.Cleanup(func() { testenv.Docker(o.t, "rm", "--force", name) })
	testenv.Docker(o.t, slices.Concat([]string{"run", "--detach", "--pull=never", "--network=none", "--name"}, args,
		[]string{"openclaw-sandbox:bookworm-slim", "sleep", "600"})...)
	o.about = name
}

// gateway new moves to the installation of a real Gateway, and gateway start starts that.
func (o *operator) gateway(args []string) {
	if args[0] == "start" {
		o.live.Start(o.t)
		return
	}
	o.live = livegateway.New(o.t, livegateway.Options{})
	o.live.Remit(o.t, "version") // puts the binary where the Gateway can run it
	o.state = o.live.State
	for _, variable := range o.live.Environ(o.t) {
		name, value, _ := strings.Cut(variable, "=")
		o.Setenv(name, value)
	}
	o.Setenv("PATH", filepath.Dir(o.live.Binary)+":"+o.Getenv("PATH"))
}
