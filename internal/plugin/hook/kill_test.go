//go:build slow

package hook

import (
	"bufio"
	"fmt"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/remit/remit/internal/testenv"
)

// startBinary replaces the server with a process, which stop kills.
func (p *plugin) startBinary() {
	p.stop()
	cmd := exec.Command(testenv.Binary(p.t), "--state-dir", p.state.Dir, "plugin", "hook", "--stay")
	cmd.Env, cmd.Dir = p.where.Environ, p.where.WorkDir
	in, err := cmd.StdinPipe()
	must(p.t, err)
	out, err := cmd.StdoutPipe()
	must(p.t, err)
	must(p.t, cmd.Start())
	p.in, p.out, p.stop = in, bufio.NewScanner(out), sync.OnceFunc(func() {
		must(p.t, cmd.Process.Kill())
		_ = cmd.Wait()
	})
	p.t.Cleanup(p.stop)
}

func TestNoKillLosesAFinding(t *testing.T) {
	for _, last := range []string{askRun, askCall, askEnd} {
		for _, delay := range []time.Duration{0, 5 * time.Millisecond, 40 * time.Millisecond} {
			t.Run(fmt.Sprint(last, delay), func(t *testing.T) {
				p := newPlugin(t)
				for i := range 1000 {
					p.write(p.folder(fmt.Sprint("files/", i%50, "/", i)), "x")
				}
				p.write(p.folder("z/.git/hooks/pre-push"), "old")
				p.startBinary()
				p.ask(askRun, hookCall{})
				p.write(p.folder(plantedHook), "new")
				if last != askRun {
					p.ask(last, command)
				}
				time.Sleep(delay)
				p.request.Gateway = "next"
				p.startBinary() // the one that takes over is killed too
				p.ask(askStatus, hookCall{})
				time.Sleep(delay)
				p.stop()
				p.restart("last")
				p.wantPlanted(plantedHook)
			})
		}
	}
}
