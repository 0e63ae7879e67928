package enforce

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/store/record"
)

const plantedHook = ".git/hooks/pre-commit"

// stored is the run as its file has it, with no new look at its folder.
func (p *plugin) stored() record.RunFile {
	files, _, err := record.Runs(p.state)
	if err != nil || len(files) != 1 {
		p.t.Fatalf("%+v, %v", files, err)
	}
	return files[0]
}

// wantPlanted takes the stored run to be finished, with these findings.
func (p *plugin) wantPlanted(paths ...string) {
	p.t.Helper()
	var got []string
	for _, found := range p.stored().Run.Findings {
		got = append(got, found.Path)
	}
	if fmt.Sprint(got) != fmt.Sprint(paths) || p.stored().Unfinished() || len(p.run().Findings) != len(paths) {
		p.t.Errorf("got %v, want %v, in %+v", got, paths, p.stored())
	}
}

// restart starts a new enforcer for that Gateway, and ends it.
func (p *plugin) restart(gatewayID string) {
	p.gateway = gatewayID
	p.start()
	p.configured()
	p.stop()
}

func TestARunThatWasNeverComparedIsComparedByTheNextProcess(t *testing.T) {
	for _, gatewayID := range []string{"g", "next"} {
		t.Run(gatewayID, func(t *testing.T) {
			p := newPlugin(t)
			p.write(p.folder(".git/hooks/pre-push"), "old")
			p.want("", command)
			p.write(p.folder(plantedHook), "new")
			p.stop()
			file := p.stored()
			file.Run.EndedAt, file.Uncompared = time.Now(), true
			must(t, record.SaveRun(p.state, file))
			record.Forget(p.state, file) // the finding needs no snapshot
			p.restart(gatewayID)
			p.wantPlanted(plantedHook)
			if !p.stored().Untold {
				t.Error("the comment that no Gateway took is not tried again")
			}
		})
	}
}

func TestARunOfVersion1IsStillCompared(t *testing.T) {
	p := newPlugin(t)
	p.write(p.folder(plantedHook), "new")
	name := filepath.Join(record.RunsDir(p.state), "000000000001000-6e340b9cffb3")
	p.write(name+".json", fmt.Sprintf(`{"version":1,"gateway":"old","run":{"cardId":"early","workspace":%q,
		"startedAt":"1970-01-01T00:00:01Z","endedAt":"1970-01-01T00:00:02Z",
		"uncertain":["the folder has not been compared yet"]}}`, p.folder("")))
	p.stop()
	p.restart("g")
	p.wantPlanted(plantedHook)
}

func TestTheRunOfALivingGatewayStaysOpen(t *testing.T) {
	p := newPlugin(t)
	p.want("", command)
	p.write(p.folder(plantedHook), "new")
	other := *p
	other.restart("other")
	if !p.stored().Run.EndedAt.IsZero() {
		t.Fatal("a run was closed while its Gateway followed it")
	}
	other.start()
	other.configured()
	for p.stop(); p.stored().Unfinished(); {
		time.Sleep(watchEvery)
	}
	p.wantPlanted(plantedHook)
}

func TestAGatewayHasTimeToReplaceItsProcess(t *testing.T) {
	p := newPlugin(t)
	p.gateway = fmt.Sprint(os.Getpid(), "-1")
	p.want("", command)
	p.stop()
	p.restart("other")
	if !p.stored().Run.EndedAt.IsZero() {
		t.Error("the run was closed")
	}
}

func TestWhatAnotherModelLeavesIsFoundWithoutACall(t *testing.T) {
	// OpenClaw's own runtime can write only by a call.
	for model, want := range map[string][]string{"claude-cli/opus": {".openclaw/worktree-setup.sh"}, "mock/x": nil} {
		t.Run(model, func(t *testing.T) {
			p := newPlugin(t)
			p.configure("tools: {codeMode: false}")
			p.begin()
			p.end()
			p.eventually("the run is summed up", func() bool { return !p.stored().Unfinished() })
			p.wantPlanted()
			p.session.Model = model
			p.begin()
			p.write(p.folder(".openclaw/worktree-setup.sh"), "new")
			p.end()
			p.stop()
			p.wantPlanted(want...)
		})
	}
}

func TestTheUsersGitSettingsAreProtectedAndWatched(t *testing.T) {
	p := newPlugin(t)
	config := filepath.Join(p.state.UserHome, ".config/git/config")
	p.write(config, "[include]\npath = ~/a/more\n[core]\nhooksPath = ~/hooks\n")
	for name, code := range map[string]string{
		config: "call.protected", "more": "call.protected", "~/hooks/update": "call.protected",
		".openclaw/worktree-setup.sh": "call.protected", "other": "", "~/.config/git/ignore": "",
	} {
		p.want(code, Call{Tool: "write", Paths: []string{name}})
	}
	text, err := os.ReadFile(config)
	must(t, err)
	p.want("", command)
	p.write(config, strings.Replace(string(text), "[core]", "[core]\npager = p", 1))
	p.end()
	p.stop()
	p.wantPlanted("../.config/git/config")
}
