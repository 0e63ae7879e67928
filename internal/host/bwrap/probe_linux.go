package bwrap

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/remit/remit/internal/host/bwrap/step"
	"github.com/remit/remit/internal/input"
)

const probeTimeout = 20 * time.Second

// Probe starts a sandbox and runs a command in it. It returns nil if that works.
func Probe(ctx context.Context) *Obstacle {
	return probe(ctx, options{landlock: step.KernelLandlock()})
}

// ProbeAs is [Probe] as another user, which only root can be.
func ProbeAs(ctx context.Context, uid, gid int) *Obstacle {
	if uid == os.Getuid() {
		return Probe(ctx)
	}
	if os.Getuid() != 0 {
		return &Obstacle{
			Cause:   UnknownFailure,
			Message: fmt.Sprintf("only root can try a sandbox as user %d", uid),
			Fix:     "Run remit as that user, or as root.",
		}
	}
	return probe(ctx, options{
		landlock: step.KernelLandlock(), user: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)},
	})
}

func probe(ctx context.Context, how options) *Obstacle {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	err := tryCommand(ctx, how)
	if err == nil {
		return nil
	}
	if obstacle, ok := errors.AsType[*Obstacle](err); ok {
		return obstacle
	}
	return unknownFailure(err.Error())
}

func tryCommand(ctx context.Context, how options) error {
	layout, err := Lay(shellWalls())
	if err != nil {
		return err
	}
	s, err := start(ctx, layout, how)
	if err != nil {
		return err
	}
	defer s.Close()
	exit, err := s.Run(ctx, Command{Argv: []string{"/bin/sh", "-c", "exit 0"}})
	if err == nil && exit != 0 {
		return fmt.Errorf("/bin/sh ended with code %d", exit)
	}
	return err
}

// shellWalls give what the system's shell needs.
func shellWalls() (walls input.Walls) {
	for _, path := range []string{"/bin", "/etc", "/gnu", "/lib", "/lib64", "/nix", "/usr"} {
		target, err := filepath.EvalSymlinks(path)
		switch {
		case err != nil:
		case target != path:
			walls.Links = append(walls.Links, input.Alias{Path: path, Target: target})
		default:
			mount := input.Mount{Path: path, Source: path, Access: input.MountRead, Kind: input.MountSystem}
			walls.Mounts = append(walls.Mounts, mount)
		}
	}
	return walls
}

// explain tells whether the machine or the layout kept a sandbox from starting, by trying the plainest one.
func explain(ctx context.Context, bubblewrap string, how options, words string) error {
	run := func(args ...string) ([]byte, error) {
		cmd := exec.CommandContext(ctx, bubblewrap, args...)
		cmd.Env, cmd.Dir, cmd.SysProcAttr = []string{}, "/", &syscall.SysProcAttr{Credential: how.user}
		return cmd.Output()
	}
	version, _ := run("--version")
	if old := thisMachine(how).tooOld(strings.TrimSpace(strings.TrimPrefix(string(version), "bubblewrap"))); old != nil {
		return old
	}
	_, err := run("--unshare-all", "--unshare-user", "--as-pid-1", "--ro-bind", "/", "/", "--proc", "/proc",
		"--dev", "/dev", bubblewrap, "--version")
	if err == nil || ctx.Err() != nil {
		return fmt.Errorf("start the sandbox: %s", words)
	}
	return thisMachine(how).obstacle(bubblewrap, words)
}
