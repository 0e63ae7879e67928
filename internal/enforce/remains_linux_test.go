package enforce

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func TestWhatAHostCommandDetachesIsFollowedUntilItEnds(t *testing.T) {
	p := newPlugin(t)
	port := fmt.Sprint("OPENCLAW_GATEWAY_PORT=-", os.Getpid()) // so that no other test's command finds the process
	p.where.Environ = append(p.where.Environ, port)
	call := Call{ID: "c", Tool: "exec", Exited: true}
	held, holder, err := os.Pipe()
	must(t, err)
	defer holder.Close()
	p.want("", call)
	cmd := exec.Command("sh", "-c", "(read -r _ <&3; touch late) &")
	cmd.Dir, cmd.Env = p.folder(""), []string{"OPENCLAW_SHELL=exec", port, "PATH=" + os.Getenv("PATH")}
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{held}, &syscall.SysProcAttr{Setsid: true}
	must(t, cmd.Run())
	must(t, held.Close())
	p.called(call)
	p.eventually("the call is settled", func() bool {
		r := p.enforcer.lockRun(p.session)
		defer r.mu.Unlock()
		return !r.anyCall(func(writes *writingCall) bool { return !isClosed(writes.settled) })
	})
	p.end()
	waitForTheFilesClock()
	must(t, holder.Close())
	p.eventually("nothing is watched", func() bool { return !p.enforcer.Watching() })
	p.write(p.folder("later"), "by the operator")
	p.stop()
	p.wantChanged("late added background[]")
}

func TestACommandThatWaitsForApprovalMakesItsRunUncertain(t *testing.T) {
	p := newPlugin(t)
	for _, deferred := range []bool{false, true} {
		p.during(Call{Tool: "exec", Exited: true, Deferred: deferred}, func() {})
		doubts := fmt.Sprint(p.listed()[p.session.RunID].Uncertain)
		if strings.Contains(doubts, "approval") != deferred {
			t.Errorf("deferred is %v, and the doubts are %s", deferred, doubts)
		}
	}
}

func TestWhatASessionWithNoRecordLeavesRunningGivesItNone(t *testing.T) {
	p := newPlugin(t)
	free, call := p.other("agent:a:main", "free"), Call{ID: "c", Tool: "exec"}
	p.configured().Witness(t.Context(), free.session, call)
	background := exec.CommandContext(t.Context(), "sleep", "600")
	must(t, background.Start())
	t.Cleanup(func() { _ = background.Wait() })
	call.PID = background.Process.Pid
	free.called(call)
	p.during(command, func() { p.write(p.folder("both"), "") })
	p.stop()
	p.wantChanged("both added command[session agent:a:main]")
	if run, recorded := p.listed()["free"]; recorded {
		t.Errorf("it has the record %+v", run)
	}
}
