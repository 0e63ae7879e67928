package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/remit/remit/internal/term"
)

// hangUpWait is how long a shell gets to end its commands.
const hangUpWait = 3 * time.Second

// Shell builds the example in root with all still to do, and gives a shell whose home is the example's. The shell
// takes none of the user's settings for OpenClaw or Docker. The engine runs until stop is called.
func Shell(ctx context.Context, root string) (shell *exec.Cmd, stop func(), err error) {
	shell, err = plainShell(ctx)
	if err != nil {
		return nil, nil, err
	}
	example, err := start(ctx, root, legacyCards)
	if err != nil {
		return nil, nil, err
	}
	if err := example.furnishForShell(ctx); err != nil {
		example.engine.close()
		return nil, nil, err
	}
	shell.Dir, shell.Env = example.root, example.home().Environ
	shell.Env = append(shell.Env,
		"PATH="+example.path("bin")+string(filepath.ListSeparator)+os.Getenv("PATH"),
		"PS1=(example) $ ", "BASH_SILENCE_DEPRECATION_WARNING=1")
	for _, name := range []string{"TERM", "LANG", "LC_ALL", "NO_COLOR", "TZ"} {
		if value, set := os.LookupEnv(name); set {
			shell.Env = append(shell.Env, name+"="+value)
		}
	}
	return shell, example.engine.close, nil
}

// plainShell reads no startup file, which could name the user's own installation.
func plainShell(ctx context.Context) (*exec.Cmd, error) {
	shell := exec.CommandContext(ctx, "bash", "--norc")
	if shell.Err != nil {
		shell = exec.CommandContext(ctx, "sh")
	}
	if shell.Err != nil {
		return nil, errors.New("PATH has neither bash nor sh; on Windows, run this in WSL")
	}
	shell.Cancel, shell.WaitDelay = func() error { return shell.Process.Signal(syscall.SIGHUP) }, hangUpWait
	return shell, nil
}

// furnishForShell adds the single agent, a link to this remit, and a script that turns the shell to the board.
func (e *example) furnishForShell(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	board := fmt.Sprintf("export OPENCLAW_STATE_DIR=%s DOCKER_HOST=%s\n", term.ShellWord(e.boardState()), e.engine.host())
	err = errors.Join(e.buildHome(), e.write(map[string]string{"board.sh": board}),
		os.Mkdir(e.path("bin"), 0o700), os.Symlink(self, e.path("bin/remit")))
	if err != nil {
		return err
	}
	return e.recordTidying(ctx)
}

// recordTidying leaves a run to look at and to undo. Only a bound agent's runs are recorded, so the agent is bound
// for that one turn.
func (e *example) recordTidying(ctx context.Context) error {
	const file = agentState + "/" + grantsFile
	if err := e.write(map[string]string{file: "{version: 1, agents: {" + agentID + ": {}}}\n"}); err != nil {
		return err
	}
	_, err := play(ctx, e.home(), e.tidying(false))
	return errors.Join(err, os.Remove(e.path(file)))
}
