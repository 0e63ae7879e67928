package enforce

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// commands runs a script as the Gateway does, through a call of exec.
func (p *plugin) commands(script string) {
	p.t.Helper()
	p.during(command, func() {
		defer p.enforcer.ExpectCommand(p.sandboxed())()
		p.succeeds(p.sandboxed(), script, true)
	})
}

func TestAConfinedTurnIsFollowedInEveryFolderThatItMayWrite(t *testing.T) {
	p := newConfinedChat(t)
	p.grant(`{never: "~/more/private", agents: {a: {read: "~/docs", write: "~/more"}}}`)
	p.write(p.inHome("more/private/key"), "old")
	must(t, exec.Command("git", "init", "-q", p.folder("")).Run())
	idle := p.other(p.session.Key, "idle")
	idle.commands("ls")
	idle.end()
	p.during(command, func() {
		p.succeeds(p.sandboxed(), "touch own ../more/other", true)
		p.write(p.inHome("docs/guide"), "by the operator")
		p.write(p.inHome("more/private/key"), "by the operator")
		p.write(p.folder(plantedHook), "by the operator")
	})
	p.end()
	p.stop()
	p.wantChanged("own added command[]", p.inHome("more/other")+" added command[]")
	if run := p.stored().Run; run.Bounds.By != "kernel" || len(run.Uncertain)+len(run.Findings) > 0 {
		t.Errorf("the record has %+v", run)
	}
}

func TestABackgroundCommandIsFollowedAfterItsTurn(t *testing.T) {
	p := newConfinedChat(t)
	call := Call{ID: "c", Tool: "exec"}
	p.want("", call)
	over := p.enforcer.ExpectCommand(p.sandboxed())
	p.called(call)
	p.end()
	waitForTheFilesClock()
	p.succeeds(p.sandboxed(), "touch late", true)
	p.wantChanged("late added background[]")
	over()
	p.eventually("its record is finished", func() bool { return !p.stored().Unfinished() })
	must(t, os.WriteFile(p.folder("later"), nil, 0o600))
	p.wantChanged("late added background[]")
}

func TestAConfinedCommandWaitsForALateCheckpoint(t *testing.T) {
	p := newConfinedChat(t)
	for i := range 300 {
		p.write(p.folder(fmt.Sprint("many/", i)), "old")
	}
	r := p.configured().lockRun(p.session)
	_, writes, err := r.judge(t.Context(), p.session, command)
	r.mu.Unlock()
	must(t, err)
	writes.open(0)
	p.succeeds(p.sandboxed(), "rm -r many", true)
	p.end()
	p.stop()
	if run := p.stored().Run; len(run.Changed) != 300 || len(run.Uncertain) > 0 {
		t.Errorf("it has %d changes, and the doubts %v", len(run.Changed), run.Uncertain)
	}
}
