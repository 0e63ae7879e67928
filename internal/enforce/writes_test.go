package enforce

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
)

// during makes a call, and has the work stand for what it does.
func (p *plugin) during(call Call, work func()) {
	p.t.Helper()
	call.ID = "the call"
	if answer := p.call(call); !answer.Followed {
		p.t.Fatalf("%+v is not followed: %+v", call, answer)
	}
	work()
	p.called(call)
	p.eventually("its changes are stored", func() bool {
		r := p.enforcer.lockRun(p.session)
		defer r.mu.Unlock()
		return len(r.writing) == 0
	})
}

func (p *plugin) writesByTool(path, text string) {
	p.t.Helper()
	p.during(Call{Tool: "write", Paths: []string{path}}, func() { p.write(path, text) })
}

// other is another session on the same enforcer.
func (p *plugin) other(key, runID string) *plugin {
	other := *p
	other.session = runBy("unknown", key, runID)
	return &other
}

func (p *plugin) listed() map[string]record.Run {
	book, err := runs.OpenBook(p.t.Context(), p.state)
	must(p.t, err)
	defer book.Close()
	byID := map[string]record.Run{}
	for _, file := range book.Files {
		byID[file.Run.RunID] = book.Present(p.t.Context(), file).Run
	}
	return byID
}

func (p *plugin) wantChanged(changes ...string) {
	p.t.Helper()
	var got []string
	for _, change := range p.listed()[p.session.RunID].Changed {
		got = append(got, fmt.Sprint(change.Path, " ", change.Change, " ", change.By, change.Also))
	}
	if !slices.Equal(got, changes) {
		p.t.Errorf("run %s changed %q, want %q", p.session.RunID, got, changes)
	}
}

func TestAWorkerIsNotBlamedForWhatOthersWrite(t *testing.T) {
	p := newPlugin(t)
	p.grant(`{agents: {b: {write: "~/a/shared"}}}`)
	p.write(p.folder("shared/old"), "")
	bound, free := p.other("agent:b:main", "bound"), p.other("agent:a:main", "free")
	p.begin()
	p.want("", opening("read", "notes"))
	p.write(p.folder("before"), "by the operator")
	p.during(command, func() {
		p.write(p.folder("own"), "")
		bound.writesByTool(p.folder("shared/by-bound"), "")
		write := Call{ID: "w", Tool: "write", Paths: []string{p.folder("by-free")}}
		if !p.enforcer.Witness(t.Context(), free.session, write) {
			t.Error("the write is not witnessed")
		}
		p.write(p.folder("by-free"), "")
		free.called(write)
	})
	p.write(p.folder("between"), "by the operator")
	p.during(command, func() { must(t, os.Remove(p.folder("before"))) })
	p.write(p.folder("after"), "by the operator")
	p.end()
	bound.end()
	p.stop()
	p.wantChanged("before removed command[]", "own added command[]")
	bound.wantChanged(p.folder("shared/by-bound") + " added tool[]")
	run := p.listed()[p.session.RunID]
	if len(p.listed()) != 2 || run.Bounds.By != "nothing" || !strings.Contains(fmt.Sprint(run.Uncertain), "anywhere") {
		t.Errorf("the record has %+v", p.listed())
	}
}

func TestACommandOfASessionWithNoRecordIsNamed(t *testing.T) {
	p := newPlugin(t)
	free := p.other("agent:a:main", "free")
	p.configured().Witness(t.Context(), free.session, Call{ID: "c", Tool: "exec"})
	p.during(command, func() { p.write(p.folder("both"), "") })
	free.called(Call{ID: "c"})
	p.during(command, func() { p.write(p.folder("own"), "") })
	p.wantChanged("both added command[session agent:a:main]", "own added command[]")
}

func TestATurnLeavesARunOnlyIfItChangesSomething(t *testing.T) {
	p := newChat(t, ownFolderOnly)
	p.write(p.folder("notes"), "old")
	p.want("", opening("read", "notes"))
	p.want(outside, opening("write", "~/elsewhere"))
	p.end()
	if _, err := os.Stat(p.state.Path("remit/checkpoints")); err == nil {
		t.Error("a turn that only read made a checkpoint")
	}
	same, cron := p.other(p.session.Key, "same"), p.other("agent:a:cron:j", "cron")
	same.writesByTool(p.folder("notes"), "old")
	same.end()
	cron.session.Trigger, cron.session.Job = "cron", "j"
	cron.want("", opening("read", "notes"))
	cron.writesByTool(p.folder("new/deep/file"), "")
	cron.wantChanged("new/deep/file added tool[]")
	cron.end()
	p.stop()
	cron.wantChanged("new/deep/file added tool[]")
	run := p.stored().Run
	if p.stored().Unfinished() || run.Trigger != "cron" || run.Job != "j" || run.Calls.Allowed != 2 ||
		run.Bounds.By != "plugin" || !slices.Equal(run.Bounds.Write, []string{p.folder("")}) || len(run.Uncertain) > 0 {
		t.Errorf("the record has %+v", run)
	}
}

func TestAWriteOutsideAnyTurnIsRecordedWithNoWordOfItsEnd(t *testing.T) {
	p := newChat(t, ownFolderOnly)
	p.session.RunID = ""
	p.want("", opening("write", "notes"))
	p.write(p.folder("notes"), "")
	p.eventually("its run ends", func() bool { return !p.stored().Unfinished() })
	if run := p.stored().Run; run.Trigger != record.TriggerInvoke || len(run.Changed) != 1 {
		t.Errorf("the record has %+v", run)
	}
}

func TestAWriteInObserveModeIsRecordedThoughItWouldBeRefused(t *testing.T) {
	p := newChat(t, ownFolderOnly)
	p.mode = record.ModeObserve
	p.writesByTool(p.inHome("elsewhere"), "")
	p.wantChanged(p.inHome("elsewhere") + " added tool[]")
	if run := p.stored().Run; run.Bounds.By != "nothing" {
		t.Errorf("it is said to be held by %+v", run.Bounds)
	}
}

func TestACallOutlastsTheProcessThatFollowedIt(t *testing.T) {
	for _, gatewayID := range []string{"g", "next"} {
		t.Run(gatewayID, func(t *testing.T) {
			p := newChat(t, ownFolderOnly)
			p.write(p.folder("notes"), "old")
			write := Call{ID: "w", Tool: "write", Paths: []string{"notes"}}
			p.want("", write)
			p.stop()
			p.write(p.folder("notes"), "new")
			p.wantChanged("notes changed tool[]")
			p.gateway = gatewayID
			p.start()
			p.configured()
			if gatewayID == "g" {
				p.called(write)
				p.end()
			}
			p.stop()
			if file := p.stored(); file.Unfinished() || len(file.Run.Changed) != 1 {
				t.Errorf("the record has %+v", file.Run)
			}
		})
	}
}

func TestALargeIgnoredTreeIsListedOnlyIfTheRunTouchedIt(t *testing.T) {
	p := newPlugin(t)
	p.write(p.folder(".gitignore"), "big*/\n")
	for i := range 1200 {
		p.write(p.folder(fmt.Sprint("big", i%2, "/in/", i)), "")
	}
	p.begin()
	waitForTheFilesClock()
	p.during(command, func() { p.write(p.folder("big0/in/0"), "new") })
	p.end()
	p.stop()
	p.wantChanged("big0 changed command[]")
	if p.stored().Run.Changed[0].CannotUndo == "" {
		t.Error("it is not said that this cannot be undone")
	}
}

func waitForTheFilesClock() { time.Sleep(50 * time.Millisecond) }

func TestARunIsBoundedByWhatItsContainerMounts(t *testing.T) {
	for access, want := range map[string]string{"rw": "[a] []", "ro": "[] [a]", "none": "[] []"} {
		t.Run(access, func(t *testing.T) {
			p := newPlugin(t)
			p.mode = record.ModeObserve // there is no engine
			p.configure(fmt.Sprintf(`sandbox: {mode: "all", workspaceAccess: %q},
				tools: {codeMode: false, elevated: {enabled: false}}`, access))
			p.alter(fmt.Sprintf(`UPDATE workboard_cards SET automation_json = '{"workspace":{"kind":"dir","path":%q},
				"workspaceAccess":{"unrestricted":false,"writable":true,"roots":[%[1]q,%q]}}'`, p.folder(""), p.inHome("b")))
			if followed := p.call(command).Followed; followed != (access == "rw") {
				t.Errorf("its command is followed: %v", followed)
			}
			run := p.stored().Run
			got := strings.ReplaceAll(fmt.Sprint(run.Bounds.Write, run.Bounds.Read), p.folder(""), "a")
			if got != want || run.Bounds.By != "container" || slices.Contains(run.Authority.Roots, p.inHome("b")) ||
				slices.Contains(run.Authority.Roots, p.folder("")) == (access == "none") {
				t.Errorf("it has %+v and %+v", run.Bounds, run.Authority)
			}
		})
	}
}
