//go:build slow

package enforce

import (
	"bufio"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/remit/remit/internal/testenv"
)

// startBinary replaces the enforcer with a process, which stop kills. It gives a function that asks the process.
func (p *plugin) startBinary() (ask func(what string)) {
	p.stop()
	cmd := exec.Command(testenv.Binary(p.t), "--state-dir", p.state.Dir, "plugin", "hook", "--stay")
	cmd.Env, cmd.Dir = p.where.Environ, p.where.WorkDir
	in, err := cmd.StdinPipe()
	must(p.t, err)
	out, err := cmd.StdoutPipe()
	must(p.t, err)
	must(p.t, cmd.Start())
	p.stop = sync.OnceFunc(func() {
		must(p.t, cmd.Process.Kill())
		_ = cmd.Wait()
	})
	p.t.Cleanup(p.stop)
	replies := bufio.NewScanner(out)
	return func(what string) {
		_, err := fmt.Fprintf(in, `{"version":1,"id":1,"ask":%q,"gateway":%q,"call":{"tool":"exec"},"run":{`+
			`"sessionKey":%q,"runId":%q,"senderIsOwner":true,"connection":{"scopes":["operator.admin"]}}}`+"\n",
			what, p.gateway, p.session.Key, p.session.RunID)
		must(p.t, err)
		for replies.Scan() {
			if strings.Contains(replies.Text(), `"id":1`) {
				return
			}
		}
		p.t.Fatal("the process has ended")
	}
}

func TestNoKillLosesAFinding(t *testing.T) {
	for _, last := range []string{"", "called", "call", "end"} {
		for _, delay := range []time.Duration{0, 5 * time.Millisecond, 40 * time.Millisecond} {
			t.Run(fmt.Sprint(last, delay), func(t *testing.T) {
				p := newPlugin(t)
				for i := range 1000 {
					p.write(p.folder(fmt.Sprint("files/", i%50, "/", i)), "x")
				}
				p.write(p.folder("z/.git/hooks/pre-push"), "old")
				ask := p.startBinary()
				ask("run")
				ask("call")
				p.write(p.folder(plantedHook), "new")
				if last != "" {
					ask(last)
				}
				time.Sleep(delay)
				p.gateway = "next"
				ask = p.startBinary() // the one that takes over is killed too
				ask("status")
				time.Sleep(delay)
				p.stop()
				p.restart("last")
				p.wantPlanted(plantedHook)
			})
		}
	}
}
