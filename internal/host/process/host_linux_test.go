package process

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// These tests' process stands for a Gateway, whose port no other has.
var (
	port      = "-" + strconv.Itoa(os.Getpid())
	ofGateway = PortVariable + "=" + port
)

// shell starts a script in a session of its own, as OpenClaw does. What it starts lives until stop is called.
type shell struct {
	*exec.Cmd
	stop func()
}

func start(t *testing.T, dir, script string, env ...string) shell {
	t.Helper()
	held, holder, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	cmd := exec.Command("sh", "-c", strings.ReplaceAll(script, "LINGER", "cat <&3"))
	cmd.Dir, cmd.ExtraFiles = dir, []*os.File{held}
	cmd.Env = slices.Concat(env, []string{ofGateway, "PATH=" + os.Getenv("PATH")})
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stop := func() { _ = holder.Close() }
	t.Cleanup(func() {
		stop()
		_ = cmd.Wait()
		time.Sleep(3 * clockTick) // so that the next test can tell its own processes by their age
	})
	return shell{cmd, stop}
}

func run(t *testing.T, dir, script string, env ...string) shell {
	t.Helper()
	sh := start(t, dir, script, env...)
	if err := sh.Wait(); err != nil {
		t.Fatal(err)
	}
	return sh
}

func look(t testing.TB, c *Command) Remains {
	t.Helper()
	table, err := OnHost(Gateway{os.Getpid(), port})
	if err != nil {
		t.Fatal(err)
	}
	return c.Remains(table)
}

func awaitNothingLeft(t *testing.T, c *Command) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); look(t, c).Left; time.Sleep(clockTick) {
		if time.Now().After(deadline) {
			t.Fatal("something is still left")
		}
	}
}

func TestWhatACommandLeavesIsFoundUntilItEnds(t *testing.T) {
	for _, script := range []string{
		"LINGER &", "nohup LINGER >/dev/null 2>&1 &", "setsid LINGER &", "( (setsid LINGER &) & )",
		"(env -i LINGER; true) &",
	} {
		t.Run(script, func(t *testing.T) {
			dir := t.TempDir()
			c := new(Log).Begin(Origin{Folder: dir})
			sh := run(t, dir, script, mark)
			c.End(Ending{Exited: true})
			for range 3 {
				if got := look(t, c); got != (Remains{Left: true}) {
					t.Fatalf("got %+v", got)
				}
				time.Sleep(clockTick)
			}
			sh.stop()
			awaitNothingLeft(t, c)
		})
	}
}

func TestADaemonThatABackgroundCommandStartsLaterIsItsToo(t *testing.T) {
	c := new(Log).Begin(Origin{})
	sh := start(t, "/", "sleep 0.1; setsid LINGER &", mark)
	c.End(Ending{Group: sh.Process.Pid})
	if err := sh.Wait(); err != nil || !look(t, c).Left {
		t.Fatalf("the daemon was not found (%v)", err)
	}
	sh.stop()
	awaitNothingLeft(t, c)
}

func TestOtherProcessesAreNotLeft(t *testing.T) {
	dir, log := t.TempDir(), new(Log)
	run(t, dir, "LINGER &", mark)                                    // an earlier command's
	run(t, dir, "(sleep 0.1; LINGER & setsid LINGER; true) &", mark) // and what that starts during the call
	time.Sleep(3 * clockTick)
	c := log.Begin(Origin{Folder: dir})
	time.Sleep(200 * time.Millisecond)
	start(t, dir, "LINGER")                         // the operator's
	run(t, "/", "LINGER &")                         // the operator's, with no parent
	start(t, dir, "LINGER", mark)                   // another session's, which still runs
	run(t, "/", "("+mark+" setsid LINGER; true) &") // one in a container
	run(t, "/", PortVariable+"=2 LINGER &", mark)   // another Gateway's
	zombie := start(t, dir, "true", mark)
	for stat := []byte(nil); !strings.Contains(string(stat), ") Z "); time.Sleep(clockTick) {
		stat, _ = os.ReadFile("/proc/" + strconv.Itoa(zombie.Process.Pid) + "/stat")
	}
	time.Sleep(5 * clockTick)
	c.End(Ending{Exited: true, Group: zombie.Process.Pid})
	if got := look(t, c); got != (Remains{}) {
		t.Errorf("got %+v", got)
	}
}

func TestACommandWhoseEndWasNotToldIsLookedFor(t *testing.T) {
	c := new(Log).Begin(Origin{})
	sh := start(t, "/", "LINGER", mark)
	c.End(Ending{})
	if !look(t, c).Left {
		t.Fatal("it was not found")
	}
	sh.stop()
	awaitNothingLeft(t, c)
}

func TestAnOrphanWithNoMarkInTheFolderIsOnlyADoubt(t *testing.T) {
	dir := t.TempDir()
	c := new(Log).Begin(Origin{Folder: dir})
	run(t, dir, "LINGER &")
	c.End(Ending{Exited: true})
	if got := look(t, c); got != (Remains{Stray: true}) {
		t.Errorf("got %+v", got)
	}
}

func TestOfTwoCommandsAtOnceTheFolderDecides(t *testing.T) {
	a, b := t.TempDir(), t.TempDir()
	for dir, want := range map[string][2]Remains{
		a:   {{Left: true}, {}},
		b:   {{}, {Left: true}},
		"/": {{Left: true, Shared: true}, {Left: true, Shared: true}},
	} {
		t.Run("", func(t *testing.T) {
			var log Log
			first, second := log.Begin(Origin{Owner: "a", Folder: a}), log.Begin(Origin{Owner: "b", Folder: b})
			run(t, dir, "LINGER &", mark)
			first.End(Ending{Exited: true})
			second.End(Ending{Exited: true})
			if got := [2]Remains{look(t, first), look(t, second)}; got != want {
				t.Errorf("in %s: got %+v, want %+v", dir, got, want)
			}
		})
	}
}

func TestALaterCallsDaemonIsNotTakenByOneThatLingers(t *testing.T) {
	var log Log
	early := log.Begin(Origin{})
	sh := start(t, "/", "LINGER", mark)
	early.End(Ending{Group: sh.Process.Pid})
	time.Sleep(3 * clockTick)
	late := log.Begin(Origin{})
	run(t, "/", "LINGER &", mark)
	late.End(Ending{Exited: true})
	sh.stop()
	awaitNothingLeft(t, early)
	if !look(t, late).Left {
		t.Error("the later call has lost its daemon")
	}
}

func TestCommandsInTheGatewaysOwnGroupAreToldApart(t *testing.T) {
	c := new(Log).Begin(Origin{})
	cmd := exec.Command("sleep", "60")
	cmd.Env = []string{mark, ofGateway}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	c.End(Ending{Group: cmd.Process.Pid})
	if !look(t, c).Left {
		t.Error("it was not found")
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	awaitNothingLeft(t, c)
}

func BenchmarkLookOnTheHost(b *testing.B) {
	c := new(Log).Begin(Origin{})
	c.End(Ending{Exited: true})
	for b.Loop() {
		look(b, c)
	}
}
