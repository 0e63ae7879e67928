//go:build slow

package cli

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/remit/remit/internal/store"
)

func TestConfineInEveryCase(t *testing.T) {
	commands := confineCommands(t)
	commands["killed"] = killed
	runScripts(t, "confine/slow", commands)
}

// killed LOCK FILE TEXT ARGS runs remit while a lock is held, and kills it once the file has the text.
func killed(ts *testscript.TestScript, _ bool, args []string) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	unlock, err := store.Lock(ctx, ts.MkAbs(args[0]), time.Second)
	ts.Check(err)
	defer unlock()
	cmd := exec.CommandContext(ctx, "remit", args[3:]...)
	for _, name := range []string{"HOME", "PATH", "OPENCLAW_STATE_DIR", "OPENCLAW_GATEWAY_PORT", "DOCKER_HOST"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	ts.Check(cmd.Start())
	for ctx.Err() == nil {
		if text, _ := os.ReadFile(ts.MkAbs(args[1])); strings.Contains(string(text), args[2]) {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	ts.Check(ctx.Err())
	ts.Check(cmd.Process.Kill())
	_ = cmd.Wait() // it was killed
}
